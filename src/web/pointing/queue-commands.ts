import { useCommands } from "../shell/commands.ts";
import { transport } from "../transport.ts";
import { showFailure } from "../ui/toast.ts";
import { fenceTo, liftFence } from "./actions.ts";
import { usePointing } from "./store.ts";

const queued = () => usePointing.getState().queue.items;

export const removeFromQueue = (ids: number[]): Promise<void> =>
  transport.request("queue.remove", { ids }).catch(showFailure);

export const clearQueue = (): Promise<void> => removeFromQueue(queued().map(({ id }) => id));

export const fenceToQueue = (): Promise<void> =>
  fenceTo(queued().flatMap(({ pointer, failure }) => (failure ? [] : [pointer])));

export function useQueueCommands(): void {
  const hasQueue = usePointing(({ queue }) => queue.items.length > 0);
  const hasFence = usePointing(({ fence }) => fence.lost || fence.pointers.length > 0);
  useCommands(
    [
      { id: "queue.fence", title: "Only this: fence agents to the queue", run: fenceToQueue },
      { id: "queue.clear", title: "Clear the queue", run: clearQueue },
    ],
    hasQueue,
  );
  useCommands([{ id: "fence.lift", title: "Lift the fence", run: liftFence }], hasFence);
}
