import { printLink } from "../../model/link.ts";
import type { Pointer } from "../../model/pointer.ts";
import { useProject } from "../shell/project.ts";
import { transport } from "../transport.ts";
import { copyText } from "../ui/clipboard.ts";
import { showFailure, toast } from "../ui/toast.ts";

export { reportSelection } from "./panes.ts";

/** Each action shows its own outcome, and never rejects. */
async function act(pointers: Pointer[], action: () => Promise<void>): Promise<void> {
  if (pointers.length === 0) toast("Select a passage or some cards first.");
  else await action().catch(showFailure);
}

export const copyLink = (pointers: Pointer[]): Promise<void> =>
  act(pointers, async () => {
    const links = pointers.map((pointer) => printLink(pointer, useProject.getState().roots));
    // Together, because a browser lets a page copy only straight after a click.
    await Promise.all([
      transport.request("pointer.offer", { pointers }),
      copyText(links.join("\n"), links.length === 1 ? "Link copied" : "Links copied"),
    ]);
  });

export const addToChat = (pointers: Pointer[], note?: string): Promise<void> =>
  act(pointers, async () => {
    await transport.request("queue.add", { pointers, note: note?.trim() || undefined, callId: crypto.randomUUID() });
    toast("Added to the queue");
  });

export const fenceTo = (pointers: Pointer[]): Promise<void> =>
  act(pointers, () => transport.request("fence.set", { pointers }));

export const liftFence = (): Promise<void> => transport.request("fence.lift", {}).catch(showFailure);
