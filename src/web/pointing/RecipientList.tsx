import { clsx } from "clsx";
import { fileName } from "../../model/document.ts";
import type { Conversation } from "../../model/receipt.ts";
import { tell } from "../connection/transport.ts";
import { printTime } from "../ui/wording.ts";
import { Protections } from "./Protections.tsx";
import { usePointing } from "./store.ts";

/** The conversations that are connected, and which of them the queue is for. */
export default function RecipientList() {
  const { conversations, absent, recipient } = usePointing((pointing) => pointing.queue);
  // A choice that was made among several must stay open to change.
  const isChoice = conversations.length > 1 || recipient !== null;
  const title = isChoice ? "The queue is for" : "Connected";
  return (
    <div
      {...{ role: isChoice ? "radiogroup" : "group", "aria-label": title }}
      className="shrink-0 border-t px-1.5 py-2"
    >
      <h2 className="px-2 pb-1 font-medium text-faint text-xs">{title}</h2>
      <div className="max-h-64 overflow-y-auto">
        {isChoice && <Recipient isChoice />}
        {conversations.map((conversation) => (
          <div key={conversation.id}>
            <Recipient {...{ conversation, isChoice }} activity={`active ${printTime(conversation.lastActiveAt)}`} />
            <div className={isChoice ? "pl-7" : "pl-2"}>
              <Protections conversation={conversation} />
            </div>
          </div>
        ))}
        {absent && <Recipient conversation={absent} isChoice activity="not connected" />}
      </div>
      {absent && (
        <p className="px-2 pt-1 text-muted text-xs">The queue waits for it. Choose another to send it elsewhere.</p>
      )}
    </div>
  );
}

interface RecipientProps {
  conversation?: Conversation;
  activity?: string;
  isChoice: boolean;
}

/** With no conversation, it stands for all of them. */
function Recipient({ conversation, activity, isChoice }: RecipientProps) {
  const { id = null, client, title, folder = "" } = conversation ?? {};
  const isChosen = usePointing(({ queue }) => queue.recipient === id);
  const about = conversation && [
    title && client,
    fileName(folder.replaceAll("\\", "/")),
    `since ${printTime(conversation.startedAt)}`,
  ];
  const Row = isChoice ? "label" : "div";
  return (
    <Row
      title={[title, folder].filter(Boolean).join("\n")}
      className={clsx("flex gap-2 rounded-md px-2 py-1", isChoice && "hover:bg-hover")}
    >
      {isChoice && (
        <input
          type="radio"
          name="recipient"
          checked={isChosen}
          // It is ticked once the daemon has taken the choice.
          onClick={(event) => {
            event.preventDefault();
            tell("queue.address", { recipient: id });
          }}
          className="mt-1 shrink-0 self-start"
        />
      )}
      <span className="min-w-0 flex-1">
        <span className="flex items-baseline justify-between gap-2">
          <span className="truncate">{title ?? client ?? "Whichever agent asks"}</span>{" "}
          <span className="shrink-0 text-faint text-xs">{activity}</span>
        </span>{" "}
        <span className="block truncate text-faint text-xs">{about?.filter(Boolean).join(" · ")}</span>
      </span>
    </Row>
  );
}
