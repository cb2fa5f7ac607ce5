import { create } from "zustand";
import type { DocumentPath } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { FenceState, QueueState } from "../../model/wire/attention.ts";
import { whenOnline } from "../connection/online.ts";
import { transport } from "../transport.ts";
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
}

export const usePointing = create<Pointing>(() => ({
  queue: { items: [], pulled: [], conversations: [], recipient: null },
  fence: { pointers: [], lost: false },
  lit: [],
  activePane: null,
}));

/** Keeps the queue and the fence up to date. Called once, after the transport is set. */
export function followPointing(): void {
  const setQueue = (queue: QueueState) => usePointing.setState({ queue });
  const setFence = (fence: FenceState) => usePointing.setState({ fence });
  transport.on("queue.changed", setQueue);
  transport.on("fence.changed", setFence);
  whenOnline(() => {
    transport.request("queue.get", {}).then(setQueue, showFailure);
    transport.request("fence.get", {}).then(setFence, showFailure);
  });
}
