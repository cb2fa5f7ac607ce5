import { Copy } from "lucide-react";
import { useAnswer } from "../../connection/answer.ts";
import { Button } from "../../ui/Button.tsx";
import { copyText } from "../../ui/clipboard.ts";
import { FailureText } from "../../ui/FailureText.tsx";
import { LongText } from "../../ui/LongText.tsx";
import { useDrawer } from "../store.ts";

export function Diagnostics() {
  const chat = useDrawer((state) => state.chat);
  const { value, failure } = useAnswer("drawer.diagnostics", { chat }, ["drawer.chat"]);
  if (!value) return <FailureText failure={failure} />;
  const { pid, lastCrash, request } = value;
  return (
    <div className="flex flex-col gap-2 text-muted text-xs">
      <p>{pid ? `The agent runs in process ${pid}.` : "The agent is not running. Your next message starts it."}</p>
      {lastCrash && <p className="text-danger">{lastCrash} The daemon's log has what it printed.</p>}
      {request ? (
        <details>
          <summary className="cursor-default">Last request to the provider, less its keys</summary>
          <div className="my-1.5 flex items-center gap-2">
            <p className="wrap-anywhere flex-1 text-faint">{request.url}</p>
            <Button size="sm" icon={Copy} onClick={() => copyText(request.body, "Request copied")}>
              Copy
            </Button>
          </div>
          <LongText label="Request" text={request.body} />
        </details>
      ) : (
        <p className="text-faint">Once this chat sends a request to a provider, it can be read here.</p>
      )}
    </div>
  );
}
