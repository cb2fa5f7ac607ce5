import { historyField } from "@codemirror/commands";
import { Compartment, EditorState, type Extension, type StateEffect, type Transaction } from "@codemirror/state";
import { Decoration, dropCursor, EditorView, placeholder, type ViewUpdate } from "@codemirror/view";
import { diffText } from "../../model/change/diff.ts";
import { invertChange, type TextChange } from "../../model/change/text.ts";
import { fileName } from "../../model/document.ts";
import { frontMatterEnd } from "../../model/markdown/front-matter.ts";
import type { PageSession, SessionUpdate } from "../../model/page/session.ts";
import { browserSignal } from "../../model/signal.ts";
import type { Range } from "../../model/text.ts";
import { lookOf } from "../kinds.ts";
import { element } from "../markdown/dom.ts";
import { HANDED_OVER } from "../ui/focus.ts";
import { editFromElsewhere, fromElsewhere, toTextChange } from "./editor/document.ts";
import { find } from "./editor/find.ts";
import { languages } from "./editor/language.ts";
import { keepPlace } from "./editor/later.ts";
import { marksField, replaceMarks } from "./editor/marks.ts";
import { codeSetup, markdownSetup, textSetup } from "./editor/setup.ts";
import { caret } from "./preview/caret.ts";
import { linkKeys } from "./preview/links.ts";
import { livePreview } from "./preview/preview.ts";
import { pageReflow } from "./preview/reflow.ts";
import { keepPlaceIn } from "./sessions.ts";

const MOST_REMEMBERED = 20;
const FIELDS = { history: historyField };

const remembered = new Map<string, { state: unknown; scroll: StateEffect<unknown> }>();

/** Keeps an editor's caret, scroll position and undo stack for when its tab is shown again. */
function rememberPlace(key: string, view: EditorView): void {
  remembered.delete(key);
  remembered.set(key, { state: view.state.toJSON(FIELDS), scroll: view.scrollSnapshot() });
  const [oldest] = remembered.keys();
  if (remembered.size > MOST_REMEMBERED && oldest) remembered.delete(oldest);
}

/** Below the front matter and the title, which would otherwise open as source. */
function firstCaret(text: string): number {
  const start = frontMatterEnd(text);
  return start + (/^\n*# .*\n/.exec(text.slice(start, start + 500))?.[0].length ?? 0);
}

function restorePlace(
  key: string,
  text: string,
  extensions: Extension,
): { state: EditorState; scrollTo?: StateEffect<unknown> } {
  const place = remembered.get(key);
  if (!place) {
    return { state: EditorState.create({ doc: text, selection: { anchor: firstCaret(text) }, extensions }) };
  }
  const old = EditorState.fromJSON(place.state, { extensions }, FIELDS);
  const { state, changes } = old.update(editFromElsewhere(old, diffText(old.doc.toString(), text)));
  return { state, scrollTo: place.scroll.map(changes) };
}

const HIGHLIGHT_MS = { changed: 1600, revealed: 2600 };
const MOST_HIGHLIGHTED = 500;

/** The browser stops drawing a selection when the focus goes to a note or the drawer, but it is still pointed at. */
const selectionWithoutFocus = EditorView.outerDecorations.compute([caret], (state) => {
  const { from, to } = state.selection.main;
  const isUndrawn = from < to && !state.field(caret).focused;
  return Decoration.set(isUndrawn ? Decoration.mark({ class: "page-selected" }).range(from, to) : []);
});

const SCROLL_MARGINS = { top: 24, bottom: 48 };

/** Most keys need no scrolling. The editor's own heights tell that, with no search for the caret on the screen. */
const alreadyInView = EditorView.scrollHandler.of((view, { empty, head }, { y, yMargin }) => {
  const { top, bottom } = view.lineBlockAt(head);
  const start = view.scrollDOM.scrollTop - view.documentPadding.top;
  const above = top - start - SCROLL_MARGINS.top;
  const below = start + view.scrollDOM.clientHeight - bottom - SCROLL_MARGINS.bottom;
  return empty && y === "nearest" && Math.min(above, below) >= yMargin && view.scrollDOM.scrollLeft === 0;
});

const insertedRanges = (change: TextChange): Range[] =>
  invertChange(change.slice(0, MOST_HIGHLIGHTED)).map(({ at, remove }) => ({ from: at, to: at + remove.length }));

/** One pane's CodeMirror, kept equal to the text of a session. */
export class PageEditor {
  readonly view: EditorView;
  /** Scrolls with the text. */
  readonly overlay = element("div", { className: "page-overlay" });
  readonly session: PageSession;
  readonly isMarkdown: boolean;
  readonly #pane: string;
  readonly #mode = new Compartment();
  readonly #readOnly = new Compartment();
  readonly #updated = browserSignal<[ViewUpdate]>();
  readonly onUpdate = this.#updated.on;
  readonly #fading = new Map<string, ReturnType<typeof setTimeout>>();
  readonly #stopListening: () => void;
  #destroyed = false;

  constructor(parent: HTMLElement, session: PageSession, pane: string, source: boolean) {
    const { path } = session.state;
    this.session = session;
    this.#pane = pane;
    this.isMarkdown = lookOf(path).isMarkdown;
    const key = `${pane} ${path}`;
    this.view = new EditorView({
      parent,
      ...restorePlace(key, session.text(), this.#extensions(source)),
      dispatchTransactions: (transactions) => this.#dispatch(transactions),
    });
    this.view.scrollDOM.append(this.overlay);
    this.#stopListening = session.listen((update) => this.#follow(update));
    if (!this.isMarkdown) this.#loadLanguage().catch(console.warn);
  }

  showSource(source: boolean): void {
    const mode = source ? [] : livePreview;
    if (this.isMarkdown && (this.#mode.get(this.view.state) === livePreview) === source)
      this.view.dispatch({ effects: this.#mode.reconfigure(mode) });
  }

  /** The effect that highlights ranges for a moment. */
  highlight(kind: keyof typeof HIGHLIGHT_MS, ranges: Range[]): StateEffect<unknown> {
    clearTimeout(this.#fading.get(kind));
    this.#fading.set(
      kind,
      setTimeout(() => this.view.dispatch({ effects: replaceMarks(kind, []) }), HIGHLIGHT_MS[kind]),
    );
    return replaceMarks(kind, ranges);
  }

  destroy(): void {
    rememberPlace(`${this.#pane} ${this.session.state.path}`, this.view);
    this.#destroyed = true;
    this.#stopListening();
    if (this.view.compositionStarted) this.session.setComposing(false);
    this.view.destroy();
  }

  #extensions(source: boolean): Extension {
    const { path, editable } = this.session.state;
    // The composed text reaches the editor just after the event that ends it.
    const endComposition = () =>
      void setTimeout(() => this.session.setComposing(this.view.compositionStarted && this.view.hasFocus));
    return [
      textSetup(fileName(path)),
      this.isMarkdown
        ? [markdownSetup(path), pageReflow, linkKeys, placeholder("Start writing. Type [[ to link to a page.")]
        : codeSetup(path, this.session.text()),
      caret,
      this.#mode.of(this.isMarkdown && !source ? livePreview : []),
      this.#readOnly.of(EditorState.readOnly.of(!editable)),
      selectionWithoutFocus,
      dropCursor(),
      marksField,
      find,
      keepPlace.of((at) => keepPlaceIn(this.session, at)),
      EditorView.scrollMargins.of(() => SCROLL_MARGINS),
      alreadyInView,
      EditorView.domEventObservers({
        compositionstart: () => this.session.setComposing(true),
        compositionend: endComposition,
        blur: endComposition,
        // The editor would put its caret back by itself, but only if the browser gets to that within 200 ms.
        [HANDED_OVER]: () => this.view.focus(),
      }),
      EditorView.updateListener.of((update) => this.#updated.emit(update)),
    ];
  }

  async #loadLanguage(): Promise<void> {
    const { languageOfFile } = await languages.load();
    const support = await languageOfFile(fileName(this.session.state.path))?.load();
    if (support) this.view.dispatch({ effects: this.#mode.reconfigure(support.language) });
  }

  #dispatch(transactions: readonly Transaction[]): void {
    // A closed editor's text is out of date, so a late edit to it would land in the wrong place.
    if (this.#destroyed) return;
    const typed = transactions.filter((each) => each.docChanged && !each.annotation(fromElsewhere));
    if (typed.length > 0 && !this.session.state.editable) return;
    for (const { changes, startState, newSelection } of typed)
      this.session.type(toTextChange(changes, startState.doc), this, newSelection.main.head);
    this.view.update(transactions);
  }

  #follow({ change = [], origin }: SessionUpdate): void {
    const { view } = this;
    if (origin === this) return;
    if (change.length > 0) {
      const effects = origin ? [] : this.highlight("changed", insertedRanges(change));
      view.dispatch({ ...editFromElsewhere(view.state, change), effects });
      // Reading the layout scrolls back to the reader's place now. It is forgotten if another update comes before the
      // next frame, and a hidden tab has no frames.
      if (!origin) view.lineBlockAtHeight(0);
    }
    const { editable } = this.session.state;
    if (view.state.readOnly === editable)
      view.dispatch({ effects: this.#readOnly.reconfigure(EditorState.readOnly.of(!editable)) });
  }
}
