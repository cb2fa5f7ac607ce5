import type { QueueItem } from "../../model/wire/attention.ts";
import { Button } from "../ui/Button.tsx";
import { count } from "../ui/wording.ts";
import { clearQueue, fenceToQueue, STRENGTHS } from "./actions.ts";
import { LongList } from "./LongList.tsx";
import { QueuedItem } from "./QueuedItem.tsx";

/** What the agent will get next. */
export default function Queued({ items }: { items: QueueItem[] }) {
  const size = items.reduce((sum, item) => sum + item.size, 0);
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-1 pr-2 pl-3.5">
        <span className="mr-auto truncate text-faint text-xs">
          {count(items.length, "item")} to send · {count(size, "character")}
        </span>
        <Button hint="Remove everything from the queue" size="sm" variant="ghost" onClick={clearQueue}>
          Clear
        </Button>
      </div>
      <div className="flex shrink-0 gap-1 px-2 pb-2">
        {STRENGTHS.map(({ label, icon, means, writesOnly }) => (
          <Button
            key={label}
            hint={`Fence agents to what is queued: they ${means}`}
            size="sm"
            icon={icon}
            onClick={() => fenceToQueue(writesOnly)}
          >
            {label}
          </Button>
        ))}
      </div>
      <div className="px-2 pb-2">
        <LongList label="Queue" items={items} draw={(item) => <QueuedItem key={item.id} item={item} />} />
      </div>
    </>
  );
}
