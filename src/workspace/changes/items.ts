import type { Board } from "../../model/board/board.ts";
import { diffBoards, invertBoardChange, undoBoardChange } from "../../model/board/change.ts";
import { BoardFile } from "../../model/board/file.ts";
import type { BoardChange, ItemChange } from "../../model/board/types.ts";
import { unlessRefused } from "../../model/errors.ts";
import { withLineFeeds } from "../../model/text.ts";
import type { ChangedHunk } from "../../model/wire/changes.ts";
import type { Work } from "../../model/work.ts";
import { splitLines } from "../history/pieces.ts";
import { itemTeller } from "../kinds/item-words.ts";
import { LARGE_TEXT, mapping } from "../slices.ts";

/** One card or edge that differs, in words. */
export interface ItemHunk extends Required<Pick<ChangedHunk, "item">> {
  key: string;
  added: string[];
  removed: string[];
}

export const keyOf = ({ on, id }: ItemChange): string => `${on} ${id}`;

const linesOf = (words: string): string[] => splitLines(withLineFeeds(words && `${words}\n`));

/** What was done to the items, from the text before. Undefined when either version is no board. */
export function* itemsBetween(before: string, after: string): Work<BoardChange | undefined> {
  const boards: (Board | undefined)[] = [];
  for (const text of [before, after]) {
    if (text.length > LARGE_TEXT) yield;
    boards.push(unlessRefused(() => BoardFile.parse(text).board));
  }
  if (after.length > LARGE_TEXT) yield;
  const [older, today] = boards;
  return older && today && diffBoards(older, today);
}

/** What still stands of `items` on today's board. */
export function* itemHunks(board: Board, items: BoardChange): Work<ItemHunk[]> {
  const standing = invertBoardChange(undoBoardChange(board, items).change);
  const order = new Map(yield* mapping(items, (change, place) => [keyOf(change), place] as const));
  const tell = itemTeller(board, standing);
  const placed = yield* mapping(standing, (change) => ({ change, place: order.get(keyOf(change)) ?? -1 }));
  const inOrder = placed
    .filter(({ place }) => place >= 0)
    .sort((a, b) => Number(a.change.on === "edge") - Number(b.change.on === "edge") || a.place - b.place);
  return yield* mapping(inOrder, ({ change }) => {
    const { before, after, ...item } = tell(change);
    return { key: keyOf(change), item, added: linesOf(after), removed: linesOf(before) };
  });
}
