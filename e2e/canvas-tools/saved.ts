import type { Card, Edge } from "../../src/model/board/types.ts";
import { type Desk, expect } from "../harness/index.ts";

/** A board as it is on disk. */
export const savedBoard = (desk: Desk, path = "board.canvas"): { nodes: Card[]; edges: Edge[] } =>
  JSON.parse(desk.read(path));

/** Calls a tool that must succeed, and gives the newest card on disk. */
export async function addCard(desk: Desk, tool: string, args: Record<string, unknown>): Promise<Card> {
  const { text } = await desk.call(tool, args);
  const card = savedBoard(desk, String(args.board ?? "board.canvas")).nodes.at(-1);
  if (!card) throw new Error(text);
  expect(text).toContain(`id=${card.id}`);
  return card;
}

/** What the browser is told of a card's file. */
export async function referenceTo(desk: Desk, file: string | undefined, from = "board.canvas") {
  const [reference] = await desk.request("media.resolve", { from, targets: [file ?? ""], as: "card" });
  return reference;
}
