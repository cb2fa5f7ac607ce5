import { X } from "lucide-react";
import { useAnswer } from "../connection/answer.ts";
import { transport } from "../transport.ts";
import { FailureText } from "../ui/FailureText.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { showFailure } from "../ui/toast.ts";
import { Rows, Section } from "./Section.tsx";

export function HostSettings() {
  const { value: hosts, failure } = useAnswer("hosts.list", {}, ["hosts.changed"]);
  return (
    <Section
      title="Accepted hosts"
      about={`Remote images load only from hosts that you accept, with “Load from” on the image. ${hosts?.length === 0 ? "There are none yet." : ""}`}
    >
      <Rows>
        {hosts?.map((host) => (
          <li key={host}>
            <span className="flex-1 truncate">{host}</span>
            <IconButton
              label={`Stop loading from ${host}`}
              icon={X}
              onClick={() => transport.request("hosts.set", { host, accepted: false }).catch(showFailure)}
            />
          </li>
        ))}
      </Rows>
      <FailureText failure={failure} />
    </Section>
  );
}
