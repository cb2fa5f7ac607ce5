import type { DocumentPath } from "../../model/document.ts";
import { isThread } from "../../model/remark.ts";
import type { QueueItem, QueueState } from "../../model/wire/attention.ts";
import { usePointing } from "./store.ts";

const found = new WeakMap<QueueState, QueueItem[]>();

/** Oldest first, whether sent or not. */
export function openThreads(queue: QueueState): QueueItem[] {
  const threads =
    found.get(queue) ??
    [...queue.items, ...queue.pulled]
      .filter((item) => isThread(item) && item.state !== "closed")
      .sort((a, b) => a.id - b.id);
  found.set(queue, threads);
  return threads;
}

/** Those that still have a place in the document. */
export const threadsOn = (queue: QueueState, path: DocumentPath): QueueItem[] =>
  openThreads(queue).filter(({ pointer, failure }) => pointer.path === path && !failure);

/** Brings a thread, or a draft, into view in the panel. */
export const showInPanel = (id: number | string): void => usePointing.setState({ shown: { id } });

export function standingOf({ state, isUntouched, agent, replies }: QueueItem): string {
  if (state === "queued") return "To send";
  if (state === "waiting") return isUntouched ? "No reply, no change" : "Waiting";
  if (state !== "answered") return "Closed";
  return agent && replies.length === 0 ? "Asks you" : "Answered";
}

export function toneOf({ state, isUntouched }: QueueItem): string {
  if (state === "queued") return "text-accent";
  return isUntouched ? "text-warning" : state === "answered" ? "text-selected" : "text-faint";
}
