import type { Board } from "../../model/board/board.ts";
import { cardSummary } from "../../model/board/card.ts";
import { describeBoardChange, diffBoards, invertBoardChange, undoBoardChange } from "../../model/board/change.ts";
import { BoardFile } from "../../model/board/file.ts";
import type { BoardChange, Card, Edge, ItemChange } from "../../model/board/types.ts";
import { unlessRefused } from "../../model/errors.ts";
import { withLineFeeds } from "../../model/text.ts";
import type { ChangedHunk } from "../../model/wire/changes.ts";
import { splitLines } from "../history/pieces.ts";
import { quoted } from "../kinds/card-text.ts";

/** One card or edge that differs, in words. */
export interface ItemHunk extends Required<Pick<ChangedHunk, "item">> {
  key: string;
  added: string[];
  removed: string[];
}

export const keyOf = ({ on, id }: ItemChange): string => `${on} ${id}`;

/** What a whole item needs no line for: its name and its ends are in its label, and its place tells a reader nothing. */
const UNSAID = new Set(["id", "type", "x", "y", "width", "height", "fromNode", "toNode", "fromSide", "toSide"]);

function linesOf(fields: ItemChange["before"], isWhole: boolean): string[] {
  const { text, ...rest } = fields ?? {};
  const others = Object.entries(rest)
    .filter(([key, value]) => value !== null && !(isWhole && UNSAID.has(key)))
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  const all = [typeof text === "string" ? text.trimEnd() : "", others.join(", ")].filter(Boolean);
  return splitLines(withLineFeeds(all.map((part) => `${part}\n`).join("")));
}

/** What was done to the items, from the text before. Undefined when either version is no board. */
export const itemsBetween = (before: string, after: string): BoardChange | undefined =>
  unlessRefused(() => diffBoards(BoardFile.parse(before).board, BoardFile.parse(after).board));

/** What still stands of `items` on today's board. */
export function itemHunks(board: Board, items: BoardChange): ItemHunk[] {
  const standing = invertBoardChange(undoBoardChange(board, items).change);
  const order = new Map(items.map((change, place) => [keyOf(change), place]));
  const gone = new Map(standing.flatMap(({ on, id, before }) => (on === "card" && before ? [[id, before]] : [])));
  const cardOf = (id: string) => board.cards.get(id) ?? (gone.get(id) as Card | undefined);
  const nameOf = (id: string) => {
    const card = cardOf(id);
    return quoted(card && cardSummary(card));
  };
  return standing
    .filter((change) => order.has(keyOf(change)))
    .sort((a, b) => a.on.localeCompare(b.on) || (order.get(keyOf(a)) ?? 0) - (order.get(keyOf(b)) ?? 0))
    .map((change) => {
      const { on, id, before, after } = change;
      const edge = on === "edge" ? (board.edges.get(id) ?? (before as unknown as Edge)) : undefined;
      const name = edge
        ? `Edge${nameOf(edge.fromNode)} →${nameOf(edge.toNode)}`
        : `${cardOf(id)?.type === "group" ? "Frame" : "Card"}${nameOf(id)}`;
      const verb = describeBoardChange([change]).split(" ").at(-1);
      const cards = !after ? [] : edge ? [edge.fromNode, edge.toNode] : [id];
      return {
        key: keyOf(change),
        item: { label: `${name} ${verb}`, cards },
        added: linesOf(after, !before),
        removed: linesOf(before, !after),
      };
    });
}
