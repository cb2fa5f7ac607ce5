import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { IterMode } from "@lezer/common";
import { watchDead } from "../../markdown/links.ts";
import { withEmoji } from "../../markdown/on-demand.ts";
import { documentPath, fromElsewhere } from "../editor/document.ts";
import { BLOCKS_DRAWN_FROM, blockPreview, joinsOf } from "./blocks.ts";
import { codePlaces } from "./code-places.ts";
import { Decorator } from "./decorator.ts";
import { LINE_RULES } from "./lines.ts";
import { type Link, linkKeys, linkMouse } from "./links.ts";
import { SPAN_RULES } from "./spans.ts";
import { bringsAnswer, Watched } from "./watched.ts";
import "./preview.css";

const RULES = new Map(Object.entries({ ...SPAN_RULES, ...LINE_RULES }));

const DRAWN_FROM = [...BLOCKS_DRAWN_FROM, joinsOf];

function decorate({ state, viewport }: EditorView, dead: Watched<true>, emoji: Watched<string>): DecorationSet {
  const from = state.facet(documentPath);
  const isDead = ({ address, as }: Link) =>
    dead.ask(`${as} ${address}`, (tell) => watchDead(from, address, as, (is) => tell(is || undefined))) ?? false;
  const emojiFor = (code: string) =>
    emoji.ask(code, (tell) => {
      withEmoji((table) => tell(table.emojiFor(code)));
      return () => {};
    });
  const decorator = new Decorator(state, viewport, { isDead, emojiFor });
  syntaxTree(state).iterate({
    ...viewport,
    mode: IterMode.IgnoreMounts,
    enter(node) {
      const rule = RULES.get(node.name);
      return rule && !decorator.isCovered(node) ? rule(decorator, node.node) : true;
    },
  });
  dead.sweep();
  emoji.sweep();
  return Decoration.set(decorator.decorations, true);
}

const inlinePreview = ViewPlugin.define(
  (view) => {
    const dead = new Watched<true>(view);
    const emoji = new Watched<string>(view);
    return {
      decorations: decorate(view, dead, emoji),
      update({ state, startState, transactions, changes, viewportChanged, viewportMoved }: ViewUpdate) {
        const changed = (read: (state: EditorState) => unknown) => read(state) !== read(startState);
        // Redrawing the text that an input method is working on would end its composition.
        const onlyComposed = transactions.every((each) => !each.annotation(fromElsewhere)) && !viewportMoved;
        if (view.composing && onlyComposed) this.decorations = this.decorations.map(changes);
        else if (viewportChanged || DRAWN_FROM.some(changed) || transactions.some(bringsAnswer))
          this.decorations = decorate(view, dead, emoji);
      },
      destroy: () => dead.sweep(),
    };
  },
  { decorations: (plugin) => plugin.decorations },
);

/** Markdown shown as it reads, with its marks only near the caret. It never changes the text. It needs `caret`. */
export const livePreview: Extension = [
  linkKeys,
  inlinePreview,
  blockPreview,
  linkMouse,
  EditorView.perLineTextDirection.of(true),
  codePlaces,
  EditorView.editorAttributes.of({ class: "page-preview" }),
];
