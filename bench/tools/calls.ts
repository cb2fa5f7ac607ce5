import { basename } from "node:path";
import { timed } from "../timing.ts";
import { cardText } from "./inputs.ts";
import type { Server } from "./servers.ts";

/** A call, given the link prefix of its project and the number of the round. */
export type Call = (root: string, round: number) => [tool: string, input: Record<string, unknown>];

export const BOARD_CALLS: Record<string, Call> = {
  "Add a card": () => ["canvas_add_text", { content: cardText(0) }],
  "Move a card": (_, round) => ["canvas_edit", { ops: [{ op: "update", id: "card5", x: -1000 - round }] }],
  "List the board": () => ["canvas_list", {}],
  "Read two cards": (root) => ["link_read", { link: `${root}/board.canvas#card1,card2` }],
  "Draw two cards": (root) => ["link_read", { link: `${root}/board.canvas#card1,card2`, image: true }],
};

export const PAGE_CALLS: Record<string, Call> = {
  "Read the page's start": () => ["file_read", { path: "page.md" }],
  "Read a section": (root) => ["link_read", { link: `${root}/page.md#heading=Section%207` }],
  "Patch a word": (_, round) => [
    "file_patch",
    { path: "page.md", edits: [{ old: `Edit number ${round}.`, new: `Edit number ${round + 1}.` }] },
  ],
};

export const HISTORY_CALLS: Record<string, Call> = {
  "List receipts": () => ["receipt_list", {}],
  "List one page's receipts": () => ["receipt_list", { path: "page.md" }],
  "Read a page": () => ["file_read", { path: "page.md" }],
};

/** Times the call's next round each time. */
export function sampler(server: Server, call: Call): () => Promise<number> {
  let round = 0;
  return () => timed(() => server.call(...call(`onlythis://${basename(server.project)}`, round++)));
}
