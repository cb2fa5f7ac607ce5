import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { Range } from "../../../model/text.ts";
import type { Conflict } from "../../../model/wire/documents.ts";
import type { UnseenHunk } from "../../../model/wire/history.ts";

export type MarkKind = "queued" | "fenced" | "lit" | "revealed" | "changed" | "unseen" | "conflict";

/** A range of the page that is shown in the margin, and follows edits. */
export interface Mark extends Range {
  kind: MarkKind;
  /** For a range so large that tinting its text would only be noise. */
  marginOnly?: boolean;
  hunk?: UnseenHunk;
  conflict?: Conflict;
}

const setMarks = StateEffect.define<{ kind: MarkKind; marks: Mark[] }>();

export const replaceMarks = (kind: MarkKind, marks: Omit<Mark, "kind">[]) =>
  setMarks.of({ kind, marks: marks.map((mark) => ({ ...mark, kind })).sort((a, b) => a.from - b.from) });

export const marksField = StateField.define<readonly Mark[]>({
  create: () => [],
  update(before, { changes, effects }) {
    let marks = changes.empty
      ? before
      : before.map((mark) => {
          const from = changes.mapPos(mark.from, 1);
          return { ...mark, from, to: Math.max(from, changes.mapPos(mark.to, -1)) };
        });
    for (const effect of effects)
      if (effect.is(setMarks))
        marks = marks.filter(({ kind }) => kind !== effect.value.kind).concat(effect.value.marks);
    return marks;
  },
  provide: () =>
    EditorView.outerDecorations.of((view) => {
      const tinted = visibleMarks(view).filter((mark) => mark.from < mark.to && !mark.marginOnly);
      const tint = ({ kind, from, to }: Mark) => Decoration.mark({ class: `page-mark-${kind}` }).range(from, to);
      return Decoration.set(tinted.map(tint), true);
    }),
});

export const visibleMarks = ({ state, viewport }: EditorView): Mark[] =>
  state.field(marksField).filter(({ from, to }) => from <= viewport.to && to >= viewport.from);

export const marksOf = (view: EditorView, kind: MarkKind): Mark[] =>
  view.state.field(marksField).filter((mark) => mark.kind === kind);
