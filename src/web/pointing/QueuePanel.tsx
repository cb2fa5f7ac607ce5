import { Inbox, RotateCcw } from "lucide-react";
import type { QueueItem } from "../../model/wire/attention.ts";
import { tell } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { count, printTime } from "../ui/wording.ts";
import { clearQueue, fenceToQueue, STRENGTHS } from "./actions.ts";
import { hintOf, QueuedItem } from "./QueuedItem.tsx";
import { Recipients } from "./Recipients.tsx";
import { useLighting, usePointing } from "./store.ts";

export function QueuePanel() {
  const { items, pulled } = usePointing((pointing) => pointing.queue);
  return (
    <div className="flex h-full flex-col">
      {items.length === 0 ? (
        <EmptyState icon={Inbox} title="Nothing is queued">
          Select a passage or some cards and choose Add to chat. Your agent gets those, and nothing else.
        </EmptyState>
      ) : (
        <Queued items={items} />
      )}
      {pulled.length > 0 && (
        <section aria-label="Sent" className="shrink-0 border-t px-1.5 py-2">
          <h2 className="px-2 pb-1 font-medium text-faint text-xs">Sent</h2>
          <ul className="max-h-36 overflow-y-auto">
            {pulled.map((item) => (
              <SentItem key={item.id} {...item} />
            ))}
          </ul>
        </section>
      )}
      <Recipients />
    </div>
  );
}

function Queued({ items }: { items: QueueItem[] }) {
  const size = items.reduce((sum, item) => sum + item.size, 0);
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-1 pr-2 pl-3.5">
        <span className="mr-auto truncate text-faint text-xs">
          {count(items.length, "item")} · {count(size, "character")}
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
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <ul aria-label="Queue" className="space-y-1.5">
          {items.map((item) => (
            <QueuedItem key={item.id} item={item} />
          ))}
        </ul>
        <p className="px-1.5 pt-2.5 text-faint text-xs">Now write to your agent, or tell it to “pull the queue”.</p>
      </div>
    </>
  );
}

function SentItem(item: QueueItem) {
  const { id, pointer, label, pulledAt } = item;
  return (
    <li {...useLighting([pointer])} className="flex h-7 items-center gap-1 rounded-md pr-0.5 pl-2 hover:bg-hover">
      <button
        type="button"
        onClick={() => openPointer(pointer)}
        className="min-w-0 flex-1 truncate text-left text-muted"
      >
        {label} <span className="ml-1 text-faint text-xs">{hintOf(item)}</span>
      </button>
      {pulledAt && <span className="shrink-0 text-faint text-xs">{printTime(pulledAt)}</span>}
      <IconButton
        size="sm"
        side="left"
        label="Send again"
        icon={RotateCcw}
        onClick={() => tell("queue.resend", { id })}
      />
    </li>
  );
}
