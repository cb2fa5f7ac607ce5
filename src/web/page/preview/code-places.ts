import { syntaxTree } from "@codemirror/language";
import { StateEffect } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { placeInCode, watchPlace } from "../../markdown/code-places.ts";
import { documentPath } from "../editor/document.ts";
import { isAtCaret } from "./caret.ts";

const resolved = StateEffect.define<null>();
const link = Decoration.mark({ class: "md-link md-place" });

/** Inline code such as `src/a.ts:83` opens that line, where the file exists. With the caret in it, it is just text. */
class CodePlaces {
  decorations: DecorationSet = Decoration.none;
  readonly #view: EditorView;
  readonly #watched = new Map<string, { stop?(): void; open?(beside: boolean): void }>();

  constructor(view: EditorView) {
    this.#view = view;
    this.#decorate();
  }

  update({ state, startState, transactions, viewportChanged, focusChanged }: ViewUpdate): void {
    if (transactions.length > 0 || viewportChanged || focusChanged || syntaxTree(state) !== syntaxTree(startState))
      this.#decorate();
  }

  destroy(): void {
    this.#keepOnly(new Set());
  }

  follow({ target, button, shiftKey, altKey }: MouseEvent): boolean {
    const text = target instanceof Element && button === 0 && !shiftKey && target.closest(".md-place")?.textContent;
    const open = text ? this.#watched.get(text)?.open : undefined;
    open?.(altKey);
    return open !== undefined;
  }

  #decorate(): void {
    const { state, viewport } = this.#view;
    const shown = new Set<string>();
    const links: ReturnType<Decoration["range"]>[] = [];
    syntaxTree(state).iterate({
      ...viewport,
      enter: (node) => {
        if (node.name !== "InlineCode" || isAtCaret(state, node)) return;
        const text = state.sliceDoc(node.from + 1, node.to - 1);
        shown.add(text);
        if (this.#watch(text)?.open) links.push(link.range(node.from + 1, node.to - 1));
      },
    });
    this.#keepOnly(shown);
    this.decorations = Decoration.set(links);
  }

  #watch(text: string) {
    const place = this.#watched.has(text) ? undefined : placeInCode(text);
    if (place) {
      const watched: { stop?(): void; open?(beside: boolean): void } = {};
      this.#watched.set(text, watched);
      watched.stop = watchPlace(this.#view.state.facet(documentPath), place, (open) => {
        watched.open = open;
        // An answer that is known already comes at once, in the middle of an update.
        if (watched.stop) this.#view.dispatch({ effects: resolved.of(null) });
      });
    }
    return this.#watched.get(text);
  }

  #keepOnly(texts: Set<string>): void {
    for (const [text, { stop }] of this.#watched) {
      if (texts.has(text)) continue;
      stop?.();
      this.#watched.delete(text);
    }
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
