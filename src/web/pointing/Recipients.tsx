import { fileName } from "../../model/document.ts";
import { tell } from "../connection/transport.ts";
import { printTime } from "../ui/wording.ts";
import { usePointing } from "./store.ts";

/** The conversations that are connected, and which of them the queue is for. */
export function Recipients() {
  const { conversations, absent } = usePointing((pointing) => pointing.queue);
  if (conversations.length === 0 && !absent) {
    return <p className="flex h-10 shrink-0 items-center border-t px-3.5 text-faint text-xs">No agent is connected.</p>;
  }
  return (
    <div role="radiogroup" aria-label="The queue is for" className="shrink-0 border-t px-1.5 py-2">
      <h2 className="px-2 pb-1 font-medium text-faint text-xs">The queue is for</h2>
      <div className="max-h-40 overflow-y-auto">
        <Recipient id={null} name="Whichever agent asks" />
        {conversations.map(({ id, client, folder = "", startedAt, lastActiveAt }) => (
          <Recipient
            key={id}
            id={id}
            name={client}
            folder={fileName(folder.replaceAll("\\", "/"))}
            activity={`active ${printTime(lastActiveAt)}`}
            title={`${folder}\nStarted ${printTime(startedAt)}`}
          />
        ))}
        {absent && <Recipient id={absent.id} name={absent.client} activity="not connected" />}
      </div>
      {absent && (
        <p className="px-2 pt-1 text-muted text-xs">The queue waits for it. Choose another to send it elsewhere.</p>
      )}
    </div>
  );
}

interface RecipientProps {
  id: string | null;
  name: string;
  folder?: string;
  activity?: string;
  title?: string;
}

function Recipient({ id, name, folder, activity, title }: RecipientProps) {
  const isChosen = usePointing(({ queue }) => queue.recipient === id);
  const choose = () => tell("queue.address", { recipient: id });
  return (
    <label title={title} className="flex h-7 items-center gap-2 rounded-md px-2 hover:bg-hover">
      <input type="radio" name="recipient" checked={isChosen} onChange={choose} className="shrink-0" />
      <span className="min-w-0 flex-1 truncate">
        {name} <span className="ml-1 text-faint text-xs">{folder}</span>
      </span>
      <span className="shrink-0 text-faint text-xs">{activity}</span>
    </label>
  );
}
