import { ArrowDown, Copy, Inbox } from "lucide-react";
import type { ReactNode } from "preact/compat";
import { useShallow } from "zustand/react/shallow";
import type { QueueItem } from "../../model/wire/attention.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { IconButton } from "../ui/Button.tsx";
import { runCommand } from "../ui/commands.ts";
import { Boundary, EmptyState } from "../ui/EmptyState.tsx";
import { useDrafts, useHeldDrafts } from "./drafts.ts";
import { Recipients } from "./Recipients.tsx";
import { REMARK_COMMANDS } from "./remark-commands.ts";
import { usePointing } from "./store.ts";
import { openThreads } from "./threads.ts";

const Drafts = onDemand(() => import("./Drafts.tsx"));
const Queued = onDemand(() => import("./Queued.tsx"), { early: true });
const Sent = onDemand(() => import("./Sent.tsx"), { early: true });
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
            <Boundary>
              <Queued items={items} />
            </Boundary>
          ) : (
            <p className="px-3.5 py-2.5 text-faint text-xs">Nothing is queued.</p>
          )}
          <Boundary>{threads.length > 0 && <Threads threads={threads} />}</Boundary>
        </div>
      )}
      <Boundary>{pulled.length > 0 && <Sent items={pulled} />}</Boundary>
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
