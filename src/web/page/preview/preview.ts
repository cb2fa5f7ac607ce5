import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension, Range as Ranged } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { IterMode } from "@lezer/common";
import type { Range } from "../../../model/text.ts";
import { watchDead } from "../../markdown/links.ts";
import { withEmoji } from "../../markdown/on-demand.ts";
import { documentPath, fromElsewhere } from "../editor/document.ts";
import { BLOCKS_DRAWN_FROM, blockPreview, joinsOf } from "./blocks.ts";
import { codePlaces } from "./code-places.ts";
import { Decorator } from "./decorator.ts";
import { editedBlock, redraw } from "./edited-block.ts";
import { LINE_RULES } from "./lines.ts";
import { type Link, linkKeys, linkMouse } from "./links.ts";
import { SPAN_RULES } from "./spans.ts";
import { bringsAnswer, Watched } from "./watched.ts";
import "./preview.css";

const RULES = new Map(Object.entries({ ...SPAN_RULES, ...LINE_RULES }));

const DRAWN_FROM = [...BLOCKS_DRAWN_FROM, joinsOf];

/** The editor waits this long for an input method's last changes. */
const COMPOSED_MS = 50;

type Shown = Pick<EditorView, "state" | "viewport" | "composing" | "compositionStarted" | "dispatch">;
type Update = Pick<ViewUpdate, "startState" | "transactions" | "changes" | "viewportChanged" | "viewportMoved">;

/** The decorations within the lines that are on screen. */
export class InlinePreview {
  decorations: DecorationSet;
  readonly #view: Shown;
  readonly #dead: Watched<true>;
  readonly #emoji: Watched<string>;
  /** Whether edits were only followed, and not drawn. */
  #isBehind = false;

  constructor(view: Shown) {
    this.#view = view;
    this.#dead = new Watched(view);
    this.#emoji = new Watched(view);
    this.decorations = this.#drawAll();
  }

  update({ startState, transactions, changes, viewportChanged, viewportMoved }: Update): void {
    const { state, viewport, composing, compositionStarted } = this.#view;
    // Redrawing the text that an input method is working on would end its composition.
    if (composing && !viewportMoved && transactions.every((each) => !each.annotation(fromElsewhere))) {
      this.decorations = this.decorations.map(changes);
      this.#isBehind = true;
      return;
    }
    const [only] = transactions.length === 1 && !viewportMoved && !this.#isBehind ? transactions : [];
    const edited = only && editedBlock(only);
    const changed = (read: (state: EditorState) => unknown) => read(state) !== read(startState);
    const mayCatchUp = this.#isBehind && !compositionStarted;
    if (edited && viewport.from <= edited.from && edited.to <= viewport.to)
      this.decorations = redraw(this.decorations.map(changes), edited, this.#draw(edited));
    else if (mayCatchUp || viewportChanged || DRAWN_FROM.some(changed) || transactions.some(bringsAnswer))
      this.decorations = this.#drawAll();
  }

  destroy(): void {
    this.#dead.stop();
  }

  #drawAll(): DecorationSet {
    const decorations = this.#draw(this.#view.viewport);
    this.#dead.sweep();
    this.#emoji.sweep();
    this.#isBehind = false;
    return Decoration.set(decorations, true);
  }

  #draw(range: Range): Ranged<Decoration>[] {
    const { state } = this.#view;
    const from = state.facet(documentPath);
    const isDead = ({ address, as }: Link) =>
      this.#dead.ask(`${as} ${address}`, (tell) => watchDead(from, address, as, (is) => tell(is || undefined))) ??
      false;
    const emojiFor = (code: string) =>
      this.#emoji.ask(code, (tell) => {
        withEmoji((table) => tell(table.emojiFor(code)));
        return () => {};
      });
    const decorator = new Decorator(state, range, { isDead, emojiFor });
    syntaxTree(state).iterate({
      ...range,
      mode: IterMode.IgnoreMounts,
      enter(node) {
        const rule = RULES.get(node.name);
        return rule && !decorator.isCovered(node) ? rule(decorator, node.node) : true;
      },
    });
    return decorator.decorations;
  }
}

const inlinePreview = ViewPlugin.fromClass(InlinePreview, {
  decorations: (plugin) => plugin.decorations,
  // The confirmed text comes before this event, and no update has to follow it.
  eventObservers: {
    compositionend: (_, view) => void setTimeout(() => view.compositionStarted || view.dispatch({}), COMPOSED_MS),
  },
});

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
