import type { DocumentPath } from "../document.ts";

/** A board inside a chat has no socket. These tool calls stand in for one, and carry the same messages. */
export const VIEW_TOOL = "canvas_view";

/** Where `canvas_show` puts a `ViewGrant` in its result's `_meta`, which the host gives to the view and to no model. */
export const VIEW_GRANT = "onlythis/view";

export interface ViewGrant {
  key: string;
  board: DocumentPath;
}

/** Hosts close the connection on a message of 10 MB, and JSON inside JSON grows. */
export const VIEW_MESSAGE_BYTES = 4 * 1024 * 1024;

/** How many of `messages` go in one call: the first, and as many more as fit. */
export function batchLength(messages: string[]): number {
  let room = VIEW_MESSAGE_BYTES;
  const end = messages.findIndex((message, index) => {
    room -= new Blob([message]).size;
    return index > 0 && room < 0;
  });
  return end < 0 ? messages.length : end;
}
