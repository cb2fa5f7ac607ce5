import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Range } from "../../../model/text.ts";

interface Caret {
  focused: boolean;
  /** Whether a mouse button is down. */
  pressed: boolean;
  /** Markdown that these touch shows its source. */
  ranges: readonly Range[];
}

const setCaret = StateEffect.define<Partial<Caret>>();

export const caret = StateField.define<Caret>({
  create: () => ({ focused: false, pressed: false, ranges: [] }),
  update(before, transaction) {
    const effects = transaction.effects.filter((effect) => effect.is(setCaret));
    if (effects.length === 0 && !transaction.docChanged && !transaction.selection) return before;
    const next: Caret = Object.assign({ ...before }, ...effects.map((effect) => effect.value));
    // Text must not shift under the mouse, or a click would become a selection.
    if (next.pressed && !transaction.docChanged) return next;
    return { ...next, ranges: transaction.newSelection.ranges.filter((range) => next.focused || !range.empty) };
  },
  provide: () => [
    EditorView.focusChangeEffect.of((_, focused) => setCaret.of({ focused })),
    EditorView.domEventObservers({
      mousedown(event, view) {
        if (event.button !== 0) return;
        view.dispatch({ effects: setCaret.of({ pressed: true }) });
        const held = new AbortController();
        const release = () => {
          held.abort();
          view.dispatch({ effects: setCaret.of({ pressed: false, focused: view.hasFocus }) });
        };
        for (const name of ["mouseup", "dragend", "keydown"])
          window.addEventListener(name, release, { signal: held.signal });
      },
    }),
  ],
});

export const isAtCaret = (state: EditorState, { from, to }: Range): boolean =>
  state.field(caret).ranges.some((range) => range.from <= to && range.to >= from);
