import { transport } from "../../transport.ts";
import { Button } from "../../ui/Button.tsx";
import { Code } from "../../ui/Code.tsx";
import { showFailure } from "../../ui/toast.ts";
import { count } from "../../ui/wording.ts";
import { useDrawer } from "../store.ts";
import { ReviewButton } from "./ReviewButton.tsx";

export function TrustSettings() {
  const files = useDrawer((state) => state.extensions?.trust.files) ?? [];
  const trusted = files.filter(({ state }) => state === "trusted").length;
  if (files.length === 0) {
    return (
      <p className="text-faint text-xs">
        None. Add commands and tools in <Code>.pi/extensions</Code>, and agents in <Code>.onlythis/agents</Code>.
      </p>
    );
  }
  return (
    <div className="flex items-center gap-1.5">
      <p className="flex-1 text-faint">
        {trusted} of {count(files.length, "file")} trusted
      </p>
      <ReviewButton />
      {trusted > 0 && (
        <Button size="sm" onClick={() => transport.request("trust.set", { trusted: false }).catch(showFailure)}>
          Revoke trust
        </Button>
      )}
    </div>
  );
}
