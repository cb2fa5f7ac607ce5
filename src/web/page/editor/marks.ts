import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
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
  /** For an unseen change: the words that went, each at its distance from `from`. */
  deletions?: { offset: number; text: string }[];
  conflict?: Conflict;
}

const MOST_LINES_SHOWN = 12;
const MOST_CHARACTERS_SHOWN = 1200;

/** It is no part of the text: it cannot be selected, copied or pointed at. */
class RemovedWords extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: RemovedWords): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    const shown = this.text.slice(0, MOST_CHARACTERS_SHOWN).split("\n", MOST_LINES_SHOWN).join("\n").toWellFormed();
    const rest = this.text.slice(shown.length);
    const element = document.createElement("del");
    element.className = "page-removed";
    element.textContent = rest.trim() ? `${shown}…${rest.endsWith("\n") ? "\n" : ""}` : this.text;
    return element;
  }
}

const removedWordsOf = ({ from, to, deletions = [] }: Mark) =>
  deletions
    .filter(({ text }) => text.trim() !== "")
    .map(({ offset, text }) =>
      Decoration.widget({ widget: new RemovedWords(text), side: -1 }).range(Math.min(to, from + offset)),
    );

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
          const deletions = mark.deletions?.map(({ offset, text }) => ({
            offset: changes.mapPos(mark.from + offset, 1) - from,
            text,
          }));
          return { ...mark, from, to: Math.max(from, changes.mapPos(mark.to, -1)), deletions };
        });
    for (const effect of effects)
      if (effect.is(setMarks))
        marks = marks.filter(({ kind }) => kind !== effect.value.kind).concat(effect.value.marks);
    return marks;
  },
  provide: (field) => [
    EditorView.decorations.from(field, (marks) => Decoration.set(marks.flatMap(removedWordsOf), true)),
    EditorView.outerDecorations.of((view) => {
      const tinted = visibleMarks(view).filter((mark) => mark.from < mark.to && !mark.marginOnly);
      const tint = ({ kind, from, to }: Mark) => Decoration.mark({ class: `page-mark-${kind}` }).range(from, to);
      return Decoration.set(tinted.map(tint), true);
    }),
  ],
});

export const visibleMarks = ({ state, viewport }: EditorView): Mark[] =>
  state.field(marksField).filter(({ from, to }) => from <= viewport.to && to >= viewport.from);

export const marksOf = (view: EditorView, kind: MarkKind): Mark[] =>
  view.state.field(marksField).filter((mark) => mark.kind === kind);
