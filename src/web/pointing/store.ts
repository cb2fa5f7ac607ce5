import { useEffect, useState } from "preact/compat";
import { create } from "zustand";
import type { DocumentPath } from "../../model/document.ts";
import { describeLines, type Pointer } from "../../model/pointer.ts";
import { Signal } from "../../model/signal.ts";
import type { DescribedPointer, FenceState, QueueItem, QueueState } from "../../model/wire/attention.ts";
import type { Events } from "../../model/wire/index.ts";
import { transport, whenOnline } from "../connection/transport.ts";
import { showFailure } from "../ui/toast.ts";

export interface PaneState {
  pane: string;
  path: DocumentPath;
  selection: Pointer | null;
}

interface Pointing {
  queue: QueueState;
  fence: FenceState;
  /** What views light up, because the person is hovering over something that names it. */
  lit: Pointer[];
  activePane: PaneState | null;
  /** The thread or the draft that was last asked for. Each request is a new object. */
  shown?: { id: number | string };
}

/** The person has lifted the fence in this tab. */
export const liftedHere = new Signal<[]>();

export const usePointing = create<Pointing>(() => ({
  queue: { items: [], pulled: [], conversations: [], recipient: null },
  fence: { pointers: [], lost: false },
  lit: [],
  activePane: null,
}));

/** A list that nothing has changed in stays the same array, so that its views rest. */
function withChanges(
  { items, pulled }: QueueState,
  { changed, moved, removed, ...recipients }: Events["queue.changed"],
): QueueState {
  const gone = new Set([...removed, ...changed.map(({ id }) => id)]);
  const places = new Map(moved);
  const placed = (item: QueueItem) => {
    const pointer = places.get(item.id);
    return pointer ? { ...item, pointer, label: describeLines(pointer) } : item;
  };
  const next = (list: QueueItem[], isQueued: boolean, rank: (item: QueueItem) => number) => {
    const added = changed.filter(({ state }) => (state === "queued") === isQueued);
    if (added.length === 0 && !list.some(({ id }) => gone.has(id) || places.has(id))) return list;
    return [...list.filter(({ id }) => !gone.has(id)).map(placed), ...added].sort((a, b) => rank(a) - rank(b));
  };
  return {
    ...recipients,
    items: next(items, true, ({ id }) => id),
    pulled: next(pulled, false, ({ pulledAt = 0 }) => -pulledAt),
  };
}

/** Keeps the queue and the fence up to date. Called once, after the transport is set. */
export function followPointing(): void {
  const setQueue = (queue: QueueState) => usePointing.setState({ queue });
  const setFence = (fence: FenceState) => usePointing.setState({ fence });
  transport.on("queue.changed", (changes) => setQueue(withChanges(usePointing.getState().queue, changes)));
  transport.on("fence.changed", setFence);
  whenOnline(() => {
    transport.request("queue.get", {}).then(setQueue, showFailure);
    transport.request("fence.get", {}).then(setFence, showFailure);
  });
}

/** Only the newest shows, so that what is lit is exactly one thing. The one before it comes back afterwards. */
const requests = new Set<Pointer[]>();

const showNewest = () => usePointing.setState({ lit: [...requests].at(-1) ?? [] });

/** Lights up `pointers` in the open documents, for as long as it is given any. */
export function useLit(pointers: Pointer[]): void {
  const wanted = JSON.stringify(pointers);
  useEffect(() => {
    const request: Pointer[] = JSON.parse(wanted);
    if (request.length === 0) return;
    requests.add(request);
    showNewest();
    return () => {
      requests.delete(request);
      showNewest();
    };
  }, [wanted]);
}

/** Handlers for an element that lights up `pointers` while it is under the mouse, or the keyboard is on it. */
export function useLighting(pointers: Pointer[]) {
  const [isHovered, setHovered] = useState(false);
  const [isFocused, setFocused] = useState(false);
  useLit(isHovered || isFocused ? pointers : []);
  return {
    onPointerEnter: () => setHovered(true),
    onPointerLeave: () => setHovered(false),
    onFocus: ({ target }: FocusEvent) => setFocused((target as Element).matches(":focus-visible")),
    onBlur: () => setFocused(false),
  };
}

/** A lost one still has its old name, which may be something else's by now. */
export const foundOf = (described: DescribedPointer[]): Pointer[] =>
  described.flatMap(({ pointer, failure }) => (failure ? [] : pointer));

/** What views mark: all that an agent will get, and what the mouse is over. */
export const markedPointers = ({ fence, queue, lit } = usePointing.getState()) => ({
  fenced: foundOf(fence.pointers),
  queued: foundOf(queue.items),
  lit,
});

/** The ids of each pointer that names cards in `path`. */
export const cardIdsIn = (path: DocumentPath, pointers: Pointer[]): string[][] =>
  pointers.flatMap((pointer) => (pointer.kind === "cards" && pointer.path === path ? [pointer.ids] : []));
