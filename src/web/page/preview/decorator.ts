import type { EditorState, Line, Range as Ranged } from "@codemirror/state";
import { Decoration, type WidgetType } from "@codemirror/view";
import type { Range } from "../../../model/text.ts";
import { isAtCaret } from "./caret.ts";

/** Collects the decorations of one visible stretch of a page. */
export class Decorator {
  readonly state: EditorState;
  readonly decorations: Ranged<Decoration>[] = [];
  readonly #visible: Range;

  constructor(state: EditorState, visible: Range) {
    this.state = state;
    this.#visible = visible;
  }

  text({ from, to }: Range): string {
    return this.state.sliceDoc(from, to);
  }

  atCaret(range: Range): boolean {
    return isAtCaret(this.state, range);
  }

  lineAt(position: number): Line {
    return this.state.doc.lineAt(position);
  }

  /** The visible lines of a range. */
  *lines({ from, to }: Range): Iterable<Line> {
    const last = Math.min(to, this.#visible.to);
    for (let at = Math.max(from, this.#visible.from); at <= last; ) {
      const line = this.lineAt(at);
      yield line;
      at = line.to + 1;
    }
  }

  styleLine(line: Line, className: string, style?: string): void {
    this.decorations.push(Decoration.line({ class: className, attributes: style ? { style } : {} }).range(line.from));
  }

  style({ from, to }: Range, className: string, attributes?: Record<string, string>): void {
    if (from < to) this.decorations.push(Decoration.mark({ class: className, attributes }).range(from, to));
  }

  /** Like `style`, but it also takes in a widget at the range's start. */
  enclose({ from, to }: Range, className: string): void {
    if (from < to) this.decorations.push(Decoration.mark({ class: className, inclusiveStart: true }).range(from, to));
  }

  /** Hides a range, or shows a widget for it. One that spans lines is left alone: only the state may replace those. */
  replace({ from, to }: Range, widget?: WidgetType): void {
    if (from < to && to <= this.lineAt(from).to) this.decorations.push(Decoration.replace({ widget }).range(from, to));
  }

  /** Hides a mark with the space after it. */
  hideMark({ from, to }: Range): void {
    this.replace({ from, to: this.text({ from: to, to: to + 1 }) === " " ? to + 1 : to });
  }

  insert(at: number, widget: WidgetType): void {
    this.decorations.push(Decoration.widget({ widget, side: 1 }).range(at));
  }
}
