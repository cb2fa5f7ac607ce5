import { countColumn, EditorState, type Line, Transaction, type TransactionSpec } from "@codemirror/state";
import { continuing, editing, nodeAt, VERBATIM } from "./context.ts";
import { firstNumberOf, headOf, isBlank, List, MOST_LINES, type Row, readRow, textColumnOf } from "./list.ts";

const TASK = /^\[.\](?: |$)/;
/** How much of the page is looked at for its habit of indenting. */
const SAMPLE = 100_000;

/** The indent for the first child of an item: as other sub-lists have it, if that is far enough in, else as Obsidian's. */
function childIndent(state: EditorState, list: List, item: Row): string {
  const nested = list.rows.find((row) => row.marker && row.indent && list.parentOf(row)?.indent === "");
  const usesTabs = () => /^\t+([-*+]|\d+[.)]) /m.test(state.sliceDoc(0, SAMPLE));
  const indent = item.indent + (nested?.indent ?? (usesTabs() ? "\t" : "    "));
  return indent + " ".repeat(Math.max(0, textColumnOf(item) - countColumn(indent, 4)));
}

function indent(state: EditorState, list: List, item: Row): void {
  const around = list.siblingsOf(item, { ofAnyKind: true });
  const parent = around[around.indexOf(item) - 1];
  if (!parent) return;
  const oldSiblings = list.siblingsOf(item);
  const [start, repeats] = [firstNumberOf(oldSiblings), List.repeatsNumber(oldSiblings)];
  const child = list.branchOf(parent).findLast((row) => row.marker && list.parentOf(row) === parent);
  const keepsNumber = child ? List.repeatsNumber(list.siblingsOf(child)) : repeats;
  list.restyle(
    item,
    child?.indent ?? childIndent(state, list, parent),
    child?.marker ?? item.marker.replace(/\d+/, "1"),
  );
  if (!keepsNumber) list.renumber(item);
  if (!repeats)
    list.renumber(
      oldSiblings.find((row) => row !== item),
      start,
    );
}

function outdent(list: List, item: Row): void {
  const parent = list.parentOf(item);
  if (!parent) return;
  const oldSiblings = list.siblingsOf(item);
  const [repeated, repeats] = [oldSiblings, list.siblingsOf(parent)].map(List.repeatsNumber);
  list.restyle(item, parent.indent, parent.marker);
  if (!repeats) list.renumber(item);
  // The items that followed it are now its own, and count from the start.
  const follower = oldSiblings[oldSiblings.indexOf(item) + 1];
  if (!repeated) list.renumber(follower, list.parentOf(follower ?? item) === item ? 1 : undefined);
}

function finish(state: EditorState, list: List): TransactionSpec {
  const changes = state.changes(list.changes());
  return { changes, selection: state.selection.map(changes, 1) };
}

/** Runs on each selected item that is not inside another selected one. A wrapped line stands for its item. */
const onItems = (move: (state: EditorState, list: List, item: Row) => void) =>
  editing((state) => {
    const { from, to, empty } = state.selection.main;
    const [first, last] = [state.doc.lineAt(from).number, state.doc.lineAt(empty ? to : to - 1).number];
    if (last - first > MOST_LINES || nodeAt(state, from, ...VERBATIM)) return undefined;
    const list = new List(state, first, last);
    const start = list.at(first);
    const firstItem = start && (start.marker ? start : start.text && list.parentOf(start));
    if (!firstItem) return undefined;
    const items = [firstItem];
    let inside = new Set(list.branchOf(firstItem));
    for (const row of list.rows) {
      const number = row.line?.number ?? 0;
      if (!row.marker || number <= first || number > last || inside.has(row)) continue;
      items.push(row);
      inside = new Set(list.branchOf(row));
    }
    for (const item of items) move(state, list, item);
    return finish(state, list);
  });

export const indentItems = onItems(indent);
export const outdentItems = onItems((_, list, item) => outdent(list, item));

/** Empties a line but for `margin`, with a blank line on each side, so that what is typed there stands by itself. */
export function leaveBlock(state: EditorState, line: Line, margin: string): TransactionSpec {
  const hasText = (number: number) =>
    number >= 1 && number <= state.doc.lines && /[^\s>]/.test(state.doc.line(number).text);
  const before = (hasText(line.number - 1) ? `${margin.trimEnd()}\n` : "") + margin;
  const after = hasText(line.number + 1) ? `\n${margin.trimEnd()}` : "";
  return {
    changes: { from: line.from, to: line.to, insert: before + after },
    selection: { anchor: line.from + before.length },
  };
}

function endItem(state: EditorState, list: List, item: Row, line: Line): TransactionSpec | TransactionSpec[] {
  if (list.parentOf(item)) {
    outdent(list, item);
    return finish(state, list);
  }
  const siblings = list.siblingsOf(item);
  list.rows.splice(list.rows.indexOf(item), 1);
  if (!List.repeatsNumber(siblings))
    list.renumber(
      siblings.find((row) => row !== item),
      firstNumberOf(siblings),
    );
  return [leaveBlock(state, line, item.quote), { changes: list.changes() }];
}

function nextItem(state: EditorState, list: List, item: Row, line: Line): TransactionSpec {
  const { from, to } = state.selection.main;
  const textStart = line.from + headOf(item).length + (TASK.exec(item.text)?.[0].length ?? 0);
  // At the end of an item that has a sub-list, the next line is the first of that.
  const below = list.at(line.number + 1);
  const model = to === line.to && below?.marker && list.parentOf(below) === item ? below : item;
  const repeats = List.repeatsNumber(list.siblingsOf(model));
  const added = { ...model, line: undefined };
  list.rows.splice(list.rows.indexOf(item) + 1, 0, added);
  if (!repeats) list.renumber(added);
  const insert = `\n${headOf(added)}${TASK.test(model.text) ? "[ ] " : ""}`;
  const start = Math.max(textStart, line.from + state.sliceDoc(line.from, from).trimEnd().length);
  const end = to + (/^ */.exec(state.sliceDoc(to, state.doc.lineAt(to).to))?.[0].length ?? 0);
  const changes = state.changes([{ from: Math.min(start, from), to: end, insert }, ...list.changes()]);
  return { changes, selection: { anchor: changes.mapPos(end, 1) } };
}

/** Enter starts the next item. On an empty item or line of a quote it goes one level out, and at last out altogether. */
export const newLineInList = editing((state) => {
  const { from, to } = state.selection.main;
  const line = state.doc.lineAt(from);
  const row = readRow(state, line);
  if (to > line.to || from < line.from + headOf(row).trimEnd().length) return undefined;
  if (!row.marker) {
    const isEmptyQuote = row.quote && isBlank(row) && !nodeAt(state, from, ...VERBATIM);
    return isEmptyQuote ? leaveBlock(state, line, row.quote.replace(/>[ ]?$/, "")) : undefined;
  }
  const list = new List(state, line.number);
  const item = list.at(line.number) ?? row;
  return (item.text.replace(TASK, "").trim() === "" ? endItem : nextItem)(state, list, item, line);
});

/** Shift+Enter stays in the item or the quote. */
export const newLineInItem = editing((state) => {
  const { from } = state.selection.main;
  const line = state.doc.lineAt(from);
  const head = headOf(readRow(state, line));
  return head && from >= line.from + head.length ? state.replaceSelection(`\n${continuing(head)}`) : undefined;
});

const RESHAPING = ["delete", "move", "input.paste", "input.copyline"];

/** When whole items of a list that counted up are deleted, moved or pasted in, it counts up again. */
export const keepCounting = EditorState.transactionFilter.of((transaction) => {
  const event = transaction.annotation(Transaction.userEvent) ?? "";
  if (!transaction.docChanged || !RESHAPING.some((name) => event.startsWith(name))) return transaction;
  const { startState, changes } = transaction;
  let place: [before: number, after: number] | undefined;
  changes.iterChanges((from, to, newFrom, _newTo, inserted) => {
    if (inserted.lines > 1 || startState.doc.lineAt(from).to < to) place ??= [from, newFrom];
  });
  if (!place) return transaction;
  const itemNear = (state: EditorState, at: number) => {
    const { number } = state.doc.lineAt(at);
    const lines = [number, Math.min(number + 1, state.doc.lines)];
    const line = lines.find((each) => /^\d/.test(readRow(state, state.doc.line(each)).marker));
    const list = line === undefined ? undefined : new List(state, line);
    const item = list?.at(line ?? 0);
    return list && item && { list, item, siblings: list.siblingsOf(item) };
  };
  const before = itemNear(startState, place[0])?.siblings ?? [];
  const start = firstNumberOf(before) ?? 0;
  const counted = before.length > 1 && before.every((row, index) => firstNumberOf([row]) === start + index);
  const after = counted ? itemNear(transaction.state, place[1]) : undefined;
  after?.list.renumber(after.item, start);
  return after ? [transaction, { changes: after.list.changes(), sequential: true }] : transaction;
});
