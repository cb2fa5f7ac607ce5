import { fileName } from "../../model/document.ts";
import type { Conversation } from "../../model/receipt.ts";
import { useProject } from "../connection/project.ts";
import { tell } from "../connection/transport.ts";
import { Code } from "../ui/Banner.tsx";
import { Button } from "../ui/Button.tsx";
import { copyText } from "../ui/toast.ts";
import { printTime } from "../ui/wording.ts";
import { Protections } from "./Protections.tsx";
import { usePointing } from "./store.ts";

/** The conversations that are connected, and which of them the queue is for. */
export function Recipients() {
  const { conversations, absent } = usePointing((pointing) => pointing.queue);
  if (conversations.length === 0 && !absent) return <NoAgent />;
  return (
    <div role="radiogroup" aria-label="The queue is for" className="shrink-0 border-t px-1.5 py-2">
      <h2 className="px-2 pb-1 font-medium text-faint text-xs">The queue is for</h2>
      <div className="max-h-64 overflow-y-auto">
        <Recipient />
        {conversations.map((conversation) => (
          <div key={conversation.id}>
            <Recipient conversation={conversation} activity={`active ${printTime(conversation.lastActiveAt)}`} />
            <div className="pl-7">
              <Protections conversation={conversation} />
            </div>
          </div>
        ))}
        {absent && <Recipient conversation={absent} activity="not connected" />}
      </div>
      {absent && (
        <p className="px-2 pt-1 text-muted text-xs">The queue waits for it. Choose another to send it elsewhere.</p>
      )}
    </div>
  );
}

function NoAgent() {
  const hasDrawer = useProject((project) => project.drawer);
  const install = useProject(({ command }) => `${command} install`);
  return (
    <div className="shrink-0 border-t px-3.5 py-2.5 text-faint text-xs">
      <p>
        No agent is connected. Run <Code>{install}</Code> once, then start Claude Code or Codex in this project.
        {hasDrawer && " Or chat here, under Agent."}
      </p>
      <Button size="sm" className="mt-1.5" onClick={() => copyText(install, "Command copied")}>
        Copy the command
      </Button>
    </div>
  );
}

/** With no conversation, it stands for all of them. */
function Recipient({ conversation, activity }: { conversation?: Conversation; activity?: string }) {
  const { id = null, client, title, folder = "" } = conversation ?? {};
  const isChosen = usePointing(({ queue }) => queue.recipient === id);
  const choose = () => tell("queue.address", { recipient: id });
  const about = conversation && [
    title && client,
    fileName(folder.replaceAll("\\", "/")),
    `since ${printTime(conversation.startedAt)}`,
  ];
  return (
    <label
      title={[title, folder].filter(Boolean).join("\n")}
      className="flex gap-2 rounded-md px-2 py-1 hover:bg-hover"
    >
      <input type="radio" name="recipient" checked={isChosen} onChange={choose} className="mt-1 shrink-0 self-start" />
      <span className="min-w-0 flex-1">
        <span className="flex items-baseline justify-between gap-2">
          <span className="truncate">{title ?? client ?? "Whichever agent asks"}</span>{" "}
          <span className="shrink-0 text-faint text-xs">{activity}</span>
        </span>{" "}
        <span className="block truncate text-faint text-xs">{about?.filter(Boolean).join(" · ")}</span>
      </span>
    </label>
  );
}
