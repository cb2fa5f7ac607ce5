import { Copy } from "lucide-react";
import { useEffect, useState } from "react";
import type { Diagnostics as Report } from "../../../model/wire/drawer.ts";
import { transport } from "../../transport.ts";
import { Button } from "../../ui/Button.tsx";
import { copyText } from "../../ui/clipboard.ts";
import { showFailure } from "../../ui/toast.ts";
import { Excerpt } from "../Excerpt.tsx";
import { openChatOf, useDrawer } from "../store.ts";

export function Diagnostics() {
  const chat = useDrawer((state) => state.chat);
  const status = useDrawer((state) => openChatOf(state)?.status);
  const [report, setReport] = useState<Report>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of status means a newer request
  useEffect(() => void transport.request("drawer.diagnostics", { chat }).then(setReport, showFailure), [chat, status]);
  if (!report) return null;
  const { pid, lastCrash, request } = report;
  return (
    <div className="flex flex-col gap-2 text-muted text-xs">
      <p>{pid ? `The agent runs in process ${pid}.` : "The agent is not running. Your next message starts it."}</p>
      {lastCrash && <p className="text-danger">{lastCrash} The daemon's log has what it printed.</p>}
      {request ? (
        <details>
          <summary className="cursor-default">Last request to the provider, less its keys</summary>
          <Button size="sm" icon={Copy} className="my-2" onClick={() => copyText(request.body, "Request copied")}>
            Copy
          </Button>
          <Excerpt label={request.url} text={request.body} />
        </details>
      ) : (
        <p className="text-faint">Once this chat sends a request to a provider, it can be read here.</p>
      )}
    </div>
  );
}
