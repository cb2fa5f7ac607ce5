import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Range } from "../../../model/text.ts";
import type { Conflict } from "../../../model/wire/documents.ts";
import type { UnseenHunk } from "../../../model/wire/history.ts";
import { element } from "../../markdown/dom.ts";

export type MarkKind = "queued" | "remark" | "fenced" | "lit" | "revealed" | "changed" | "unseen" | "conflict";

/** A range of the page that is shown in the margin, and follows edits. */
export interface Mark extends Range {
  kind: MarkKind;
  /** For a range so large that tinting its text would only be noise. */
  marginOnly?: boolean;
  /** The id of its thread. */
  thread?: number;
  hunk?: UnseenHunk;
  /** For an unseen change: the words that went, each at its distance from `from`. */
  deletions?: { offset: number; text: string }[];
  conflict?: Conflict;
}

const MOST_LINES_SHOWN = 12;
const MOST_CHARACTERS_SHOWN = 1200;

/** It is no part of the text: it cannot be selected, copied or pointed at. */
class RemovedWords extends WidgetType {
  readonly #text: string;
  readonly #isBlock: boolean;

  constructor(text: string, isBlock: boolean) {
    super();
    [this.#text, this.#isBlock] = [text, isBlock];
  }

  override eq(other: RemovedWords): boolean {
    return other.#text === this.#text && other.#isBlock === this.#isBlock;
  }

  toDOM(): HTMLElement {
    // Inside a line, a break would bend the indent of the list or quote that the line is in.
    const text = this.#isBlock ? this.#text.replace(/^\n+|\n+$/g, "") : this.#text.replace(/\n\s*/g, " ¶ ");
    const shown = text.slice(0, MOST_CHARACTERS_SHOWN).split("\n", MOST_LINES_SHOWN).join("\n").toWellFormed();
    const words = element("del", { className: "page-removed" });
    // Drawn by CSS, so that the browser's own find and copy pass it by.
    words.dataset.words = shown.length < text.length ? `${shown}…` : text;
    return this.#isBlock ? element("div", { className: "page-removed-lines" }, words) : words;
  }
}

/** Whole lines stand by themselves, so that they do not take the look of the line that is now in their place. */
const removedWordsOf = (doc: Text, { from, to, deletions = [] }: Mark) =>
  deletions.flatMap(({ offset, text }) => {
    const at = Math.min(doc.length, to, from + offset);
    const line = doc.lineAt(at);
    const isAbove = at === line.from && (text.endsWith("\n") || line.length === 0);
    const block = isAbove || (at === line.to && text.startsWith("\n"));
    const side = block && !isAbove ? 1 : -1;
    return text.trim() ? Decoration.widget({ widget: new RemovedWords(text, block), block, side }).range(at) : [];
  });

const ITEM_START = /^((?:\s*> ?)*)\s*(?:[-*+]|\d+[.)]) (?:\[.\] )?/;

/** An item's indent, mark and box hang as one block. A tint must take all or none, or each part is as wide as the whole. */
function tintOf(doc: Text, { kind, from, to }: Mark) {
  const itemStartAround = (at: number) => {
    const line = doc.lineAt(at);
    const [start = "", quotes = ""] = ITEM_START.exec(line.text) ?? [];
    const range = { from: line.from + quotes.length, to: line.from + start.length };
    return range.from < at && at < range.to ? range : undefined;
  };
  const tint = Decoration.mark({ class: `page-mark-${kind}`, inclusiveStart: true });
  return tint.range(itemStartAround(from)?.from ?? from, itemStartAround(to)?.to ?? to);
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
    EditorView.decorations.compute([field], (state) =>
      Decoration.set(
        state.field(field).flatMap((mark) => removedWordsOf(state.doc, mark)),
        true,
      ),
    ),
    EditorView.outerDecorations.of((view) => {
      const tinted = visibleMarks(view).filter((mark) => mark.from < mark.to && !mark.marginOnly);
      const tint = (mark: Mark) => tintOf(view.state.doc, mark);
      return Decoration.set(tinted.map(tint), true);
    }),
  ],
});

export const visibleMarks = ({ state, viewport }: EditorView): Mark[] =>
  state.field(marksField).filter(({ from, to }) => from <= viewport.to && to >= viewport.from);

export const marksOf = (view: EditorView, kind: MarkKind): Mark[] =>
  view.state.field(marksField).filter((mark) => mark.kind === kind);
