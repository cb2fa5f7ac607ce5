import { syntaxTree } from "@codemirror/language";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { IterMode } from "@lezer/common";
import { placeInCode } from "../../../model/board/code.ts";
import { watchPlace } from "../../markdown/code-places.ts";
import { documentPath } from "../editor/document.ts";
import { isAtCaret } from "./caret.ts";
import { Watched } from "./watched.ts";

const link = Decoration.mark({ class: "md-link md-place" });

/** Inline code such as `src/a.ts:83` opens that line, where the file exists. With the caret in it, it is just text. */
class CodePlaces {
  decorations: DecorationSet = Decoration.none;
  readonly #view: EditorView;
  readonly #watched: Watched<(beside: boolean) => void>;

  constructor(view: EditorView) {
    this.#view = view;
    this.#watched = new Watched(view);
    this.#decorate();
  }

  update({ state, startState, transactions, viewportChanged, focusChanged }: ViewUpdate): void {
    if (transactions.length > 0 || viewportChanged || focusChanged || syntaxTree(state) !== syntaxTree(startState))
      this.#decorate();
  }

  destroy(): void {
    this.#watched.sweep();
  }

  follow({ target, button, shiftKey, altKey }: MouseEvent): boolean {
    const text = target instanceof Element && button === 0 && !shiftKey && target.closest(".md-place")?.textContent;
    const open = text ? this.#watched.known(text) : undefined;
    open?.(altKey);
    return open !== undefined;
  }

  #decorate(): void {
    const { state, viewport } = this.#view;
    const links: ReturnType<Decoration["range"]>[] = [];
    syntaxTree(state).iterate({
      ...viewport,
      mode: IterMode.IgnoreMounts,
      enter: (node) => {
        if (node.name !== "InlineCode" || isAtCaret(state, node)) return;
        const text = state.sliceDoc(node.from + 1, node.to - 1);
        const place = placeInCode(text);
        if (place && this.#watched.ask(text, (tell) => watchPlace(state.facet(documentPath), place, tell)))
          links.push(link.range(node.from + 1, node.to - 1));
      },
    });
    this.#watched.sweep();
    this.decorations = Decoration.set(links);
  }
}

export const codePlaces = ViewPlugin.fromClass(CodePlaces, {
  decorations: (plugin) => plugin.decorations,
  eventHandlers: {
    mousedown(event) {
      return this.follow(event);
    },
  },
});
