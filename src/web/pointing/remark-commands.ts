import { useEffect } from "preact/compat";
import { isThread } from "../../model/remark.ts";
import type { QueueItem } from "../../model/wire/attention.ts";
import { transport } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { useCommands } from "../ui/commands.ts";
import { copyText } from "../ui/toast.ts";
import { usePointing } from "./store.ts";
import { openThreads, showInPanel } from "./threads.ts";

const lineOf = ({ pointer }: QueueItem) => (pointer.kind === "passage" ? pointer.from.line : 0);

/** Document by document, from the top. The one last remarked on comes first, or old answers would bury today's. */
export function inReadingOrder(threads: QueueItem[]): QueueItem[] {
  const { items, pulled } = usePointing.getState().queue;
  // Closed ones count, so that closing a thread moves no other.
  const all = [...items, ...pulled].filter(isThread).sort((a, b) => a.id - b.id);
  const latest = new Map(all.map(({ pointer, id }) => [pointer.path, id]));
  const rankOf = ({ pointer }: QueueItem) => latest.get(pointer.path) ?? 0;
  return threads.toSorted((a, b) => rankOf(b) - rankOf(a) || lineOf(a) - lineOf(b) || a.id - b.id);
}

function goToNext(): void {
  const { queue, shown } = usePointing.getState();
  const open = openThreads(queue);
  // The last one shown may just have been closed, and the next is still the one after it.
  const all = inReadingOrder([...new Set([...open, ...queue.pulled.filter(({ id }) => id === shown?.id)])]);
  const after = all.findIndex(({ id }) => id === shown?.id) + 1;
  const next = all[after] ?? all.find((thread) => open.includes(thread));
  if (!next) return;
  if (!next.failure && next.pointer.kind !== "removed") openPointer(next.pointer, { focus: false });
  showInPanel(next.id);
}

export const copyThreads = async (threads: QueueItem[]): Promise<void> =>
  copyText(await transport.request("remark.text", { ids: threads.map(({ id }) => id) }), "Copied as text");

export const REMARK_COMMANDS = {
  next: { id: "remark.next", title: "Go to the next remark", shortcut: "Mod+Alt+J", run: goToNext },
  copy: {
    id: "remark.copy",
    title: "Copy the open remarks as text",
    run: () => copyThreads(inReadingOrder(openThreads(usePointing.getState().queue))),
  },
};

export function useRemarkCommands(showPanel: () => void): void {
  useCommands(
    Object.values(REMARK_COMMANDS),
    usePointing(({ queue }) => openThreads(queue).length > 0),
  );
  useEffect(() => usePointing.subscribe((now, before) => now.shown !== before.shown && showPanel()), [showPanel]);
}
