import { RotateCcw } from "lucide-react";
import type { QueueItem } from "../../model/wire/attention.ts";
import { tell } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { IconButton } from "../ui/Button.tsx";
import { printTime } from "../ui/wording.ts";
import { hintOf } from "./pointer-look.ts";
import { useLighting } from "./store.ts";

/** Items with no note that have been delivered. */
export default function Sent({ items }: { items: QueueItem[] }) {
  return (
    <section aria-label="Sent" className="shrink-0 border-t px-1.5 py-2">
      <h2 className="px-2 pb-1 font-medium text-faint text-xs">Sent</h2>
      <ul className="max-h-36 overflow-y-auto">
        {items.map((item) => (
          <SentItem key={item.id} {...item} />
        ))}
      </ul>
    </section>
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
