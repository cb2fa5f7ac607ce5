import type { Board } from "../../model/board/board.ts";
import { diffBoards, invertBoardChange, undoBoardChange } from "../../model/board/change.ts";
import { BoardFile } from "../../model/board/file.ts";
import type { BoardChange, ItemChange } from "../../model/board/types.ts";
import { unlessRefused } from "../../model/errors.ts";
import { withLineFeeds } from "../../model/text.ts";
import type { ChangedHunk } from "../../model/wire/changes.ts";
import { splitLines } from "../history/pieces.ts";
import { itemTeller } from "../kinds/item-words.ts";

/** One card or edge that differs, in words. */
export interface ItemHunk extends Required<Pick<ChangedHunk, "item">> {
  key: string;
  added: string[];
  removed: string[];
}

export const keyOf = ({ on, id }: ItemChange): string => `${on} ${id}`;

const linesOf = (words: string): string[] => splitLines(withLineFeeds(words && `${words}\n`));

/** What was done to the items, from the text before. Undefined when either version is no board. */
export const itemsBetween = (before: string, after: string): BoardChange | undefined =>
  unlessRefused(() => diffBoards(BoardFile.parse(before).board, BoardFile.parse(after).board));

/** What still stands of `items` on today's board. */
export function itemHunks(board: Board, items: BoardChange): ItemHunk[] {
  const standing = invertBoardChange(undoBoardChange(board, items).change);
  const order = new Map(items.map((change, place) => [keyOf(change), place]));
  const tell = itemTeller(board, standing);
  return standing
    .filter((change) => order.has(keyOf(change)))
    .sort((a, b) => a.on.localeCompare(b.on) || (order.get(keyOf(a)) ?? 0) - (order.get(keyOf(b)) ?? 0))
    .map((change) => {
      const { before, after, ...item } = tell(change);
      return { key: keyOf(change), item, added: linesOf(after), removed: linesOf(before) };
    });
}
