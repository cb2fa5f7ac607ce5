import { type ChangeSpec, countColumn, type EditorState, type Line } from "@codemirror/state";
import { nodeAt, VERBATIM } from "./context.ts";

// A list is read by its lines, not from the syntax tree: an item that is still empty is no item to a parser, which takes
// `-` under a line of text for a heading.

const ROW = /^((?:[ \t]*>[ ]?)*)([ \t]*)(?:([-*+]|\d{1,9}[.)])([ \t]+))?/;
const RULE = /^[\s>]*([-*])(\s*\1){2,}\s*$/;

/** On each side of the caret. A key must cost no more in a page that is one long list. */
export const MOST_LINES = 1000;

export interface Row {
  /** Absent for a row that is being added. */
  line?: Line;
  quote: string;
  indent: string;
  /** Empty for a line that starts no item. */
  marker: string;
  gap: string;
  text: string;
}

export function readRow(state: EditorState, line: Line): Row {
  const [, quote = "", indent = "", found = "", space = ""] = ROW.exec(line.text) ?? [];
  const at = quote.length + indent.length;
  const isItem = found && !RULE.test(line.text) && !nodeAt(state, line.from + at, ...VERBATIM);
  const [marker, gap] = isItem ? [found, space] : ["", ""];
  return { line, quote, indent, marker, gap, text: line.text.slice(at + marker.length + gap.length) };
}

export const headOf = ({ quote, indent, marker, gap }: Row): string => quote + indent + marker + gap;

const widthOf = (text: string) => countColumn(text, 4);
const columnOf = (row: Row) => widthOf(row.indent);
/** Where an item's text starts, which is as far in as its children must be. */
export const textColumnOf = (row: Row): number => widthOf(row.indent + row.marker + row.gap.slice(0, 4));
export const isBlank = (row: Row): boolean => row.marker === "" && row.text === "";
const depthOf = (row: Row) => row.quote.split(">").length;
const numberOf = (row: Row) => Number.parseInt(row.marker, 10);
const isNumbered = (row: Row) => /^\d/.test(row.marker);

/** The lines of a list, to be edited in place. `changes` then gives what differs in the page. */
export class List {
  readonly rows: Row[];
  readonly #heads: Map<Row, string>;

  /** The whole list around these lines. */
  constructor(state: EditorState, first: number, last = first) {
    const read = (number: number) => readRow(state, state.doc.line(number));
    const chosen = Array.from({ length: last - first + 1 }, (_, index) => read(first + index));
    const depth = depthOf(read(first));
    const reach = (from: number, step: number) => {
      const rows: Row[] = [];
      for (let number = from; number >= 1 && number <= state.doc.lines && rows.length < MOST_LINES; number += step) {
        const row = read(number);
        if (depthOf(row) !== depth || (row.marker + row.indent === "" && row.text !== "")) break;
        rows.push(row);
      }
      return rows;
    };
    this.rows = [...reach(first - 1, -1).reverse(), ...chosen, ...reach(last + 1, 1)];
    this.#heads = new Map(this.rows.map((row) => [row, headOf(row)]));
  }

  at(line: number): Row | undefined {
    return this.rows.find((row) => row.line?.number === line);
  }

  /** The item that a row lies in, below that item's first line. */
  parentOf(row: Row): Row | undefined {
    const above = this.rows.slice(0, this.rows.indexOf(row));
    return above.findLast((each) => each.marker && textColumnOf(each) <= columnOf(row));
  }

  /** An item's own row and all that is inside it. */
  branchOf(item: Row): Row[] {
    const from = this.rows.indexOf(item);
    const to = this.rows.findIndex((row, at) => at > from && !isBlank(row) && columnOf(row) < textColumnOf(item));
    return this.rows.slice(from, to < 0 ? undefined : to);
  }

  /** The items of one list, the given one among them. Bullets and numbers side by side are two lists. */
  siblingsOf(item: Row, { ofAnyKind = false } = {}): Row[] {
    const parent = this.parentOf(item);
    let run: Row[] = [];
    let inside = Number.POSITIVE_INFINITY;
    for (const row of parent ? this.branchOf(parent).slice(1) : this.rows) {
      if (isBlank(row) || columnOf(row) >= inside) continue;
      const goesOn = row.marker && (ofAnyKind || row.marker.at(-1) === run[0]?.marker.at(-1));
      if (!goesOn && run.includes(item)) break;
      if (!goesOn) run = [];
      if (row.marker) run.push(row);
      inside = row.marker ? textColumnOf(row) : Number.POSITIVE_INFINITY;
    }
    return run.includes(item) ? run : [item];
  }

  /** Gives an item another indent and marker. What is inside it goes along. */
  restyle(item: Row, indent: string, marker = item.marker): void {
    const inner = this.branchOf(item).slice(1);
    const old = item.indent;
    Object.assign(item, { indent, marker });
    const moved = inner.filter((row) => !isBlank(row));
    for (const row of moved)
      row.indent =
        indent + (row.indent.startsWith(old) ? row.indent.slice(old.length) : " ".repeat(columnOf(row) - widthOf(old)));
    // A wider number pushes the text in, and its children with it.
    const lack = moved.reduce((most, row) => Math.max(most, textColumnOf(item) - columnOf(row)), 0);
    for (const row of moved) row.indent += " ".repeat(lack);
  }

  /** Whether these siblings are written `1. 1. 1.`, which is the author's choice. */
  static repeatsNumber(items: Row[]): boolean {
    return items.length > 1 && items.every(({ marker }) => marker === items[0]?.marker);
  }

  /** Counts the item's list up from `start`, or from its first number. */
  renumber(item: Row | undefined, start?: number): void {
    if (!item || !isNumbered(item)) return;
    const items = this.siblingsOf(item);
    const first = start ?? numberOf(items[0] ?? item);
    for (const [index, each] of items.entries()) {
      const marker = `${first + index}${each.marker.at(-1)}`;
      if (marker.length > each.marker.length) this.restyle(each, each.indent, marker);
      else each.marker = marker;
    }
  }

  changes(): ChangeSpec[] {
    return this.rows.flatMap((row) => {
      const old = this.#heads.get(row) ?? "";
      if (!row.line || old === headOf(row)) return [];
      return {
        from: row.line.from + row.quote.length,
        to: row.line.from + old.length,
        insert: headOf(row).slice(row.quote.length),
      };
    });
  }
}

export const firstNumberOf = ([first]: Row[]): number | undefined =>
  first && isNumbered(first) ? numberOf(first) : undefined;
