import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { IterMode } from "@lezer/common";
import { followLink, spellingOf } from "../../markdown/links.ts";
import { documentPath, fromElsewhere } from "../editor/document.ts";
import { blockPreview } from "./blocks.ts";
import { caret } from "./caret.ts";
import { codePlaces } from "./code-places.ts";
import { Decorator } from "./decorator.ts";
import { LINE_RULES } from "./lines.ts";
import { definitions, SPAN_RULES } from "./spans.ts";
import "./preview.css";

const RULES = new Map(Object.entries({ ...SPAN_RULES, ...LINE_RULES }));

function decorate({ state, viewport }: EditorView): DecorationSet {
  const decorator = new Decorator(state, viewport);
  syntaxTree(state).iterate({
    ...viewport,
    mode: IterMode.IgnoreMounts,
    enter: (node) => RULES.get(node.name)?.(decorator, node.node),
  });
  return Decoration.set(decorator.decorations, true);
}

const inlinePreview = ViewPlugin.define(
  (view) => ({
    decorations: decorate(view),
    update(update: ViewUpdate) {
      const { state, startState } = update;
      const caretMoved = state.field(caret).ranges !== startState.field(caret).ranges;
      // Redrawing the text that an input method is working on would end its composition.
      const onlyComposed =
        update.transactions.every((each) => !each.annotation(fromElsewhere)) && !update.viewportMoved;
      if (view.composing && onlyComposed) this.decorations = this.decorations.map(update.changes);
      else if (caretMoved || update.viewportChanged || syntaxTree(state) !== syntaxTree(startState))
        this.decorations = decorate(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

function goToFootnote(view: EditorView, name: string): void {
  const definition = `\n[^${name}]:`;
  const at = view.state.doc.toString().indexOf(definition);
  if (at < 0) return;
  view.focus();
  view.dispatch({ selection: { anchor: at + definition.length }, scrollIntoView: true });
}

/** A click follows a link. While its source shows, a click edits it, and it takes Ctrl or ⌘ to follow. */
const followClicks = EditorView.domEventHandlers({
  mousedown(event, view) {
    const target = event.target instanceof Element ? event.target : undefined;
    const link = target?.closest<HTMLElement>(".page-link, [data-footnote]");
    if (!link || event.button !== 0 || event.shiftKey) return false;
    if (link.matches(".page-link-source") && !event.ctrlKey && !event.metaKey) return false;
    const { link: address = "", footnote } = link.dataset;
    if (footnote) goToFootnote(view, footnote);
    else followLink(view.state.facet(documentPath), address, spellingOf(link), { beside: event.altKey });
    return true;
  },
});

/** Markdown shown as it reads, with its marks only near the caret. It never changes the text. It needs `caret`. */
export const livePreview: Extension = [
  definitions,
  inlinePreview,
  blockPreview,
  followClicks,
  codePlaces,
  EditorView.editorAttributes.of({ class: "page-preview" }),
];
