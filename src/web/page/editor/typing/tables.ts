import type { ChangeSpec, EditorState, Line, StateCommand, TransactionSpec } from "@codemirror/state";
import { cellRanges } from "../../../../model/markdown/table-row.ts";
import type { Range } from "../../../../model/text.ts";
import { continuing, editing, marginOf, nodeAt, VERBATIM } from "./context.ts";
import { leaveBlock } from "./lists.ts";

interface Table {
  /** The header, the line of dashes, then the body. */
  lines: Line[];
  /** The quote marks and indent that stand before each line. */
  margin: string;
  row: number;
  column: number;
  columns: number;
}

const DASHES = 1;

function cellsOf(line: Line, margin: string): Range[] {
  const start = Math.max(marginOf(line.text).length, Math.min(margin.length, line.text.indexOf("|")));
  return cellRanges(line.text, start).map(({ from, to }) => ({ from: line.from + from, to: line.from + to }));
}

export const isInTable = (state: EditorState): boolean =>
  nodeAt(state, state.selection.main.head, "Table") !== undefined;

function tableAt(state: EditorState): Table | undefined {
  const { head } = state.selection.main;
  const node = nodeAt(state, head, "Table");
  if (!node) return undefined;
  const [first, last, here] = [state.doc.lineAt(node.from), state.doc.lineAt(node.to), state.doc.lineAt(head)];
  const lines = Array.from({ length: last.number - first.number + 1 }, (_, row) => state.doc.line(first.number + row));
  const margin = continuing(state.sliceDoc(first.from, node.from));
  const cells = cellsOf(here, margin);
  const column = cells.findIndex(({ to }) => head <= to);
  return {
    lines,
    margin,
    row: here.number - first.number,
    column: column < 0 ? cells.length - 1 : column,
    columns: cellsOf(first, margin).length,
  };
}

const rowOf = (columns: number, cell = "") => `|${` ${cell} |`.repeat(columns)}`;
/** From the start of an empty row to the middle of one of its cells. */
const intoEmpty = (column: number) => 2 + 3 * column;
const isClosed = (line: Line) => /(?<!\\)\|\s*$/.test(line.text);

/** Selects what a cell holds, so that typing replaces it. A short row first gets the cells that it lacks. */
function goToCell(state: EditorState, { lines, margin }: Table, row: number, column: number): TransactionSpec {
  const line = lines[row] as Line;
  const cells = cellsOf(line, margin);
  const cell = cells[column];
  if (!cell) {
    const insert = (isClosed(line) ? "" : " |") + rowOf(column + 1 - cells.length).slice(1);
    return { changes: { from: line.to, insert }, selection: { anchor: line.to + insert.length - 2 } };
  }
  const text = state.sliceDoc(cell.from, cell.to);
  if (text.trim() === "") return { selection: { anchor: Math.min(cell.from + 1, cell.to) } };
  return { selection: { anchor: cell.to - text.trimStart().length, head: cell.from + text.trimEnd().length } };
}

function addRowAfter({ lines, margin, columns }: Table, row: number, column: number): TransactionSpec {
  const { to } = lines[Math.max(row, DASHES)] as Line;
  const anchor = to + 1 + margin.length + intoEmpty(Math.min(column, columns - 1));
  return { changes: { from: to, insert: `\n${margin}${rowOf(columns)}` }, selection: { anchor } };
}

/** To that cell of the row below, which is added if this is the last. */
function goDown(state: EditorState, table: Table, column: number): TransactionSpec {
  const row = Math.max(table.row, DASHES) + 1;
  return row < table.lines.length ? goToCell(state, table, row, column) : addRowAfter(table, row - 1, column);
}

const inTable = (edit: (table: Table, state: EditorState) => TransactionSpec | undefined) =>
  editing((state) => {
    const { from, to } = state.selection.main;
    const table = to <= state.doc.lineAt(from).to ? tableAt(state) : undefined;
    return table && edit(table, state);
  });

/** In a header that stands alone, Tab starts the next cell. After its closing pipe, it makes a table of it. */
export const startTable = editing((state) => {
  const line = state.doc.lineAt(state.selection.main.head);
  const margin = marginOf(line.text);
  if (!/^\|.*[^\s|]/.test(line.text.slice(margin.length)) || nodeAt(state, line.to, ...VERBATIM)) return undefined;
  if (!isClosed(line)) return state.replaceSelection(" | ");
  const columns = cellsOf(line, margin).length;
  const start = `\n${margin}${rowOf(columns, "---")}\n${margin}`;
  return {
    changes: { from: line.to, insert: start + rowOf(columns) },
    selection: { anchor: line.to + start.length + intoEmpty(0) },
  };
});

export const nextCell = inTable((table, state) =>
  table.row !== DASHES && table.column + 1 < table.columns
    ? goToCell(state, table, table.row, table.column + 1)
    : goDown(state, table, 0),
);

export const previousCell = inTable((table, state) => {
  const { row, column, columns } = table;
  if (row === 0 || (row > DASHES && column > 0)) return goToCell(state, table, row, Math.max(0, column - 1));
  return goToCell(state, table, row > DASHES + 1 ? row - 1 : 0, columns - 1);
});

/** Enter in a cell goes down, and out of the table from an empty last row. At either end of a line it is a new line. */
export const cellBelow = inTable((table, state) => {
  const line = table.lines[table.row] as Line;
  const { head, empty } = state.selection.main;
  const isLast = table.row === table.lines.length - 1;
  if (isLast && /^[\s>|]*$/.test(line.text)) return leaveBlock(state, line, table.margin);
  const isAtEnd = head <= line.from + table.margin.length || head >= line.from + line.text.trimEnd().length;
  return empty && isAtEnd ? undefined : goDown(state, table, table.column);
});

/** A line break in a cell, as GitHub and Obsidian write it. */
export const breakInCell = inTable((_, state) => state.replaceSelection("<br>"));

const addColumn = (side: "left" | "right") =>
  inTable(({ lines, margin, row, column }, state) => {
    const additions = lines.map((line, index) => {
      const cell = cellsOf(line, margin)[column];
      const blank = index === DASHES ? " --- " : "  ";
      if (!cell) return undefined;
      if (side === "right") return { from: cell.to, insert: cell.to === line.to ? ` |${blank}|` : `|${blank}` };
      const isOpen = column === 0 && state.sliceDoc(cell.from - 1, cell.from) !== "|";
      return { from: cell.from, insert: isOpen ? `|${blank}| ` : `${blank}|` };
    });
    const changes = state.changes(additions.filter((each) => each !== undefined));
    const here = additions[row === DASHES ? 0 : row];
    return { changes, selection: here && { anchor: changes.mapPos(here.from, -1) + here.insert.indexOf("  ") + 1 } };
  });

const deleteColumn = inTable(({ lines, margin, column, columns }, state) => {
  if (columns < 2) return {};
  const changes = lines.flatMap((line): ChangeSpec => {
    const cell = cellsOf(line, margin)[column];
    if (!cell) return [];
    // One pipe must stay, or the line would be no row.
    if (line.text.split("|").length === 2) return cell;
    return state.sliceDoc(cell.to, cell.to + 1) === "|"
      ? { ...cell, to: cell.to + 1 }
      : { ...cell, from: cell.from - 1 };
  });
  return { changes };
});

const deleteRow = inTable(({ lines, row }) => {
  const line = lines[row] as Line;
  return row > DASHES ? { changes: { from: line.from - 1, to: line.to } } : {};
});

export const insertTable = editing((state) => {
  const line = state.doc.lineAt(state.selection.main.head);
  const hasText = (number: number) => number >= 1 && number <= state.doc.lines && state.doc.line(number).length > 0;
  const before = line.length > 0 ? "\n\n" : hasText(line.number - 1) ? "\n" : "";
  const insert = `${before}${rowOf(2)}\n${rowOf(2, "---")}\n${rowOf(2)}${hasText(line.number + 1) ? "\n" : ""}`;
  return { changes: { from: line.to, insert }, selection: { anchor: line.to + before.length + intoEmpty(0) } };
});

export const TABLE_EDITS = {
  rowAbove: { title: "Add a row above", run: inTable((table) => addRowAfter(table, table.row - 1, table.column)) },
  rowBelow: { title: "Add a row below", run: inTable((table) => addRowAfter(table, table.row, table.column)) },
  columnLeft: { title: "Add a column to the left", run: addColumn("left") },
  columnRight: { title: "Add a column to the right", run: addColumn("right") },
  deleteRow: { title: "Delete the row", run: deleteRow },
  deleteColumn: { title: "Delete the column", run: deleteColumn },
} satisfies Record<string, { title: string; run: StateCommand }>;
