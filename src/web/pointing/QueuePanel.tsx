import { ArrowDown, Copy, Inbox, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import type { QueueItem } from "../../model/wire/attention.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { tell } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { runCommand } from "../ui/commands.ts";
import { Boundary, EmptyState } from "../ui/EmptyState.tsx";
import { count, printTime } from "../ui/wording.ts";
import { clearQueue, fenceToQueue, STRENGTHS } from "./actions.ts";
import { useDrafts, useHeldDrafts } from "./drafts.ts";
import { LongList } from "./LongList.tsx";
import { hintOf, QueuedItem } from "./QueuedItem.tsx";
import { Recipients } from "./Recipients.tsx";
import { REMARK_COMMANDS } from "./remark-commands.ts";
import { useLighting, usePointing } from "./store.ts";
import { openThreads } from "./threads.ts";

const Drafts = onDemand(() => import("./Drafts.tsx"));
const Threads = onDemand(() => import("./Threads.tsx"));

/** `send` goes under the list. It comes from the shell, which knows of the drawer too. */
export function QueuePanel({ send }: { send: ReactNode }) {
  const queue = usePointing((pointing) => pointing.queue);
  const held = useHeldDrafts();
  const drafts = useDrafts(
    useShallow((all) => Object.keys(all).filter((key) => all[key]?.pointers && !held.includes(key))),
  );
  const { items } = queue;
  const pulled = queue.pulled.filter(({ state }) => state === "done");
  const threads = queue.pulled.filter(({ state }) => state !== "done");
  return (
    <div className="flex h-full flex-col">
      <Tally open={openThreads(queue)} closed={threads.filter(({ state }) => state === "closed").length} />
      {items.length + threads.length + drafts.length === 0 ? (
        <EmptyState icon={Inbox} title="Nothing is queued">
          Select a passage or some cards and choose Add to chat. Your agent gets those, and nothing else.
        </EmptyState>
      ) : (
        // In a layer of its own, or each keystroke in a page would pay for painting a long list of threads.
        <div className="min-h-0 flex-1 overflow-y-auto contain-strict will-change-transform">
          <Boundary>{drafts.length > 0 && <Drafts keys={drafts} />}</Boundary>
          {items.length > 0 ? (
            <Queued items={items} />
          ) : (
            <p className="px-3.5 py-2.5 text-faint text-xs">Nothing is queued.</p>
          )}
          <Boundary>{threads.length > 0 && <Threads threads={threads} />}</Boundary>
        </div>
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
      {send}
      <Recipients />
    </div>
  );
}

function Tally({ open, closed }: { open: QueueItem[]; closed: number }) {
  const { next, copy } = REMARK_COMMANDS;
  const untouched = open.filter(({ isUntouched }) => isUntouched).length;
  if (open.length + closed === 0) return null;
  return (
    <div className="flex h-9 shrink-0 items-center gap-0.5 border-b pr-2 pl-3.5 text-xs">
      <span className="shrink-0 font-medium">
        {open.length} of {open.length + closed} open
      </span>
      <span className="mr-auto ml-1.5 truncate text-warning">
        {untouched > 0 && `${untouched} with no reply or change`}
      </span>
      {open.length > 0 && (
        <>
          <IconButton size="sm" icon={ArrowDown} label={next.title} shortcut={next.shortcut} onClick={next.run} />
          <IconButton size="sm" icon={Copy} label={copy.title} onClick={() => runCommand(copy)} />
        </>
      )}
    </div>
  );
}

function Queued({ items }: { items: QueueItem[] }) {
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
