import { usePointing } from "../pointing/store.ts";
import { queueChips, sendMessage } from "./actions.ts";
import { followDrawer, openChatOf, useDrawer } from "./store.ts";

/** A chat counts once it has a message, so that Send never starts one with a model that the person has not chosen. */
export async function hasOpenChat(): Promise<boolean> {
  await followDrawer();
  return openChatOf(useDrawer.getState()) !== undefined;
}

/** As a message of its own, which leaves the draft alone. */
export async function sendQueue(): Promise<void> {
  const chips = queueChips(usePointing.getState().queue.items);
  if (chips.length > 0) await sendMessage("Deal with what I have attached, and answer each remark.", chips);
}
