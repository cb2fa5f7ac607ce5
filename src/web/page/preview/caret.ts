import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import type { Range } from "../../../model/text.ts";
import { fromElsewhere } from "../editor/document.ts";

interface Caret {
  focused: boolean;
  /** False in a page that was only opened, which reads as it is meant to, even where the caret happens to be. */
  used: boolean;
  /** Whether a mouse button is down. */
  pressed: boolean;
  /** From a press of the mouse until no further click can follow. Text must not shift under it meanwhile. */
  held: boolean;
  /** Markdown that these touch shows its source. */
  ranges: readonly Range[];
}

/** The longest gap between two clicks of a double click, as systems have it by default. */
const DOUBLE_CLICK_MS = 500;

const setCaret = StateEffect.define<Partial<Caret>>();

/** Holds the layout still around clicks. */
class Clicks {
  /** The place in the text that the first click meant, if that click opened a widget's source. */
  meant: number | undefined;
  readonly #view: EditorView;
  readonly #listening = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(view: EditorView) {
    this.#view = view;
    // The editor's own handlers are not told of events in widgets.
    const options = { capture: true, signal: this.#listening.signal };
    view.contentDOM.addEventListener("mousedown", (event) => this.#press(event), options);
    view.contentDOM.addEventListener("keydown", (event) => this.#type(event), options);
    for (const name of ["mouseup", "dragend"])
      window.addEventListener(name, () => this.#lift(), { signal: options.signal });
  }

  destroy(): void {
    this.#listening.abort();
    clearTimeout(this.#timer);
  }

  #press(event: MouseEvent): void {
    if (event.button !== 0) return;
    const view = this.#view;
    clearTimeout(this.#timer);
    view.dispatch({ effects: setCaret.of({ pressed: true, held: true }) });
    if (event.detail < 2) this.meant = undefined;
    if (this.meant === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const at = Math.min(this.meant, view.state.doc.length);
    const range = event.detail === 2 ? view.state.wordAt(at) : view.state.doc.lineAt(at);
    if (range) view.dispatch({ selection: { anchor: range.from, head: range.to }, userEvent: "select.pointer" });
  }

  #lift(): void {
    if (!this.#view.state.field(caret).pressed) return;
    this.#view.dispatch({ effects: setCaret.of({ pressed: false }) });
    this.#timer = setTimeout(() => this.#release({}), DOUBLE_CLICK_MS);
  }

  #type({ key, target }: KeyboardEvent): void {
    const { held, used } = this.#view.state.field(caret);
    const isForText = target === this.#view.contentDOM && !/^(Shift|Control|Alt|Meta)$/.test(key);
    if (isForText && (held || !used)) this.#release({ used: true });
  }

  #release(also: Partial<Caret>): void {
    this.#view.dispatch({
      effects: setCaret.of({ ...also, pressed: false, held: false, focused: this.#view.hasFocus }),
    });
  }
}

const clicks = ViewPlugin.fromClass(Clicks);

export const caret: StateField<Caret> = StateField.define<Caret>({
  create: () => ({ focused: false, used: false, pressed: false, held: false, ranges: [] }),
  update(before, transaction) {
    const { docChanged, selection, changes } = transaction;
    const effects = transaction.effects.filter((effect) => effect.is(setCaret));
    if (effects.length === 0 && !docChanged && !selection) return before;
    const isTyped = docChanged && !transaction.annotation(fromElsewhere);
    const used = before.used || isTyped || selection !== undefined;
    const next: Caret = Object.assign({ ...before, used }, ...effects.map((effect) => effect.value));
    if (!next.held || isTyped) {
      const isShown = next.focused && next.used;
      return { ...next, ranges: transaction.newSelection.ranges.filter((range) => isShown || !range.empty) };
    }
    const moved = ({ from, to }: Range) => ({ from: changes.mapPos(from), to: changes.mapPos(to) });
    return docChanged ? { ...next, ranges: next.ranges.map(moved) } : next;
  },
  provide: () => [EditorView.focusChangeEffect.of((_, focused) => setCaret.of({ focused })), clicks],
});

export const isAtCaret = (state: EditorState, { from, to }: Range): boolean =>
  state.field(caret).ranges.some((range) => range.from <= to && range.to >= from);

/**
 * Answers a click on a widget: its source shows at once, since a caret cannot be seen in a widget. That moves the text,
 * so a second click selects the word at `meant`, whatever is under the mouse by then.
 */
export function openSource(view: EditorView, selection: { anchor: number; head: number }, meant: number): void {
  const plugin = view.plugin(clicks);
  if (plugin) plugin.meant = meant;
  view.focus();
  view.dispatch({ selection, effects: setCaret.of({ held: false, focused: true }), userEvent: "select" });
}
