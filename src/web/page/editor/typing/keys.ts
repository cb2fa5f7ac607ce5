import { indentLess, indentMore } from "@codemirror/commands";
import { deleteMarkupBackward, insertNewlineContinueMarkup } from "@codemirror/lang-markdown";
import type { StateCommand } from "@codemirror/state";
import { newLineInFence, tabInFence } from "./fences.ts";
import { indentItems, newLineInItem, newLineInList, outdentItems } from "./lists.ts";
import { breakInCell, cellBelow, nextCell, previousCell, startTable } from "./tables.ts";

const firstOf =
  (...commands: StateCommand[]): StateCommand =>
  (target) =>
    commands.some((command) => command(target));

/** What the keys that shape a page do. The innermost kind of block has the first say. */
export const TYPING_KEYS: Record<string, StateCommand> = {
  Enter: firstOf(newLineInFence, cellBelow, newLineInList, insertNewlineContinueMarkup),
  "Shift-Enter": firstOf(newLineInFence, breakInCell, newLineInItem),
  Tab: firstOf(tabInFence, nextCell, startTable, indentItems, indentMore),
  "Shift-Tab": firstOf(previousCell, outdentItems, indentLess),
  Backspace: deleteMarkupBackward,
};
