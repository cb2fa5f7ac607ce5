import type { EditorState, Line, Range as Ranged } from "@codemirror/state";
import { Decoration, type WidgetType } from "@codemirror/view";
import type { Definitions } from "../../../model/markdown/definitions.ts";
import type { Range } from "../../../model/text.ts";
import { hasAt, hasChangeInside } from "./block-decorations.ts";
import { joinsOf } from "./blocks.ts";
import { isAtCaret } from "./caret.ts";
import { definitions } from "./definitions.ts";
import type { Link } from "./links.ts";

/** What the text alone does not tell. An answer that comes later has the page decorated again. */
interface Lookups {
  isDead(link: Link): boolean;
  emojiFor(code: string): string | undefined;
}

/** Collects the decorations of one visible stretch of a page. */
export class Decorator {
  readonly state: EditorState;
  readonly decorations: Ranged<Decoration>[] = [];
  readonly definitions: Definitions;
  readonly lookups: Lookups;
  /** For each numbered list, by its start, the number of the item last drawn. */
  readonly counts = new Map<number, number>();
  readonly #visible: Range;
  readonly #visited = new Set<string>();
  readonly #covered: Range[] = [];

  constructor(state: EditorState, visible: Range, lookups: Lookups) {
    this.state = state;
    this.definitions = state.field(definitions);
    this.lookups = lookups;
    this.#visible = visible;
  }

  text({ from, to }: Range): string {
    return this.state.sliceDoc(from, to);
  }

  atCaret(range: Range): boolean {
    return isAtCaret(this.state, range);
  }

  /** For what hides words that an agent may have changed. */
  showsSource(range: Range): boolean {
    return this.atCaret(range) || hasChangeInside(this.state, range);
  }

  /** For work that is done once for a node, whichever of its children is met first. */
  isFirstVisit({ from, to }: Range): boolean {
    return this.#visited.size < this.#visited.add(`${from} ${to}`).size;
  }

  lineAt(position: number): Line {
    return this.state.doc.lineAt(position);
  }

  /** Whether a line is drawn as a part of the one above it. */
  runsOn(line: Line): boolean {
    return hasAt(joinsOf(this.state), line.from - 1);
  }

  /** The visible lines of a range, without those that run on. */
  *lines({ from, to }: Range): Iterable<Line> {
    const last = Math.min(to, this.#visible.to);
    for (let at = Math.max(from, this.#visible.from); at <= last; ) {
      const line = this.lineAt(at);
      if (!this.runsOn(line)) yield line;
      at = line.to + 1;
    }
  }

  styleLine(line: Line, className: string, style?: string): void {
    this.decorations.push(Decoration.line({ class: className, attributes: style ? { style } : {} }).range(line.from));
  }

  runRightToLeft(line: Line): void {
    this.decorations.push(Decoration.line({ attributes: { dir: "rtl" } }).range(line.from));
  }

  style({ from, to }: Range, className: string, attributes?: Record<string, string>): void {
    if (from < to) this.decorations.push(Decoration.mark({ class: className, attributes }).range(from, to));
  }

  /** Like `style`, but it also takes in a widget at the range's start. */
  enclose({ from, to }: Range, className: string): void {
    if (from < to) this.decorations.push(Decoration.mark({ class: className, inclusiveStart: true }).range(from, to));
  }

  /** Hides a range, or shows a widget for it. Its line breaks stay: only the state may replace those. */
  replace({ from, to }: Range, widget?: WidgetType): void {
    for (let at = from; at < to; at = this.lineAt(at).to + 1) {
      const end = Math.min(to, this.lineAt(at).to);
      if (at < end) this.decorations.push(Decoration.replace(at === from ? { widget } : {}).range(at, end));
    }
  }

  /** Like `replace`, for a range with nodes in it that are then not to be drawn. */
  cover(range: Range, widget?: WidgetType): void {
    if (this.isCovered(range)) return;
    this.replace(range, widget);
    this.#covered.push(range);
  }

  isCovered({ from, to }: Range): boolean {
    return this.#covered.some((range) => range.from <= from && to <= range.to);
  }

  /** Hides a mark with the space after it. */
  hideMark({ from, to }: Range): void {
    this.replace({ from, to: this.text({ from: to, to: to + 1 }) === " " ? to + 1 : to });
  }

  insert(at: number, widget: WidgetType): void {
    this.decorations.push(Decoration.widget({ widget, side: 1 }).range(at));
  }
}
