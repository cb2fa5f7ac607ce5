import { type EditorView, WidgetType } from "@codemirror/view";
import type { Definitions } from "../../../model/markdown/definitions.ts";
import { matchMaths } from "../../../model/markdown/syntax.ts";
import { element, untilAborted } from "../../markdown/dom.ts";
import type { RenderContext } from "../../markdown/links.ts";
import { onDemand, renderMaths } from "../../markdown/on-demand.ts";
import type { Embed } from "../../markdown/render.ts";
import { watchSize } from "../../ui/Resizer.tsx";
import { documentPath } from "../editor/document.ts";
import { toggleTaskAt } from "./plain-widgets.ts";
import { followPress } from "./widget-mouse.ts";

/** A page of plain prose never loads the renderer. */
const withRenderer = onDemand(() => import("../../markdown/render.ts"));

const shown = new WeakMap<HTMLElement, AbortController>();

/** Something that the Markdown renderer draws in place of its source. A click on it puts the caret in the source. */
abstract class RenderedWidget extends WidgetType {
  readonly source: string;
  readonly definitions: Definitions | undefined;

  constructor(source: string, definitions?: Definitions) {
    super();
    this.source = source;
    this.definitions = source.includes("]") ? definitions : undefined;
  }

  protected abstract render(context: RenderContext, view: EditorView): HTMLElement;

  override eq(other: RenderedWidget): boolean {
    return other.source === this.source && other.definitions === this.definitions;
  }

  toDOM(view: EditorView): HTMLElement {
    const controller = new AbortController();
    const dom = this.render({ from: view.state.facet(documentPath), signal: controller.signal }, view);
    shown.set(dom, controller);
    // Images and diagrams arrive later, and the editor must learn their height.
    untilAborted(
      controller.signal,
      watchSize(dom, () => view.requestMeasure()),
    );
    dom.onmousedown = (event) => {
      const { target } = event;
      if (event.button !== 0 || !(target instanceof Element)) return;
      if (target.closest("a[data-link], [role=link], button, input, summary, video, audio")) return;
      if (target.matches(".md-table") && event.offsetY >= target.clientHeight) return;
      event.preventDefault();
      followPress(view, { dom, source: this.source, signal: controller.signal }, event);
    };
    return dom;
  }

  override destroy(dom: HTMLElement): void {
    shown.get(dom)?.abort();
  }

  /** If the renderer cannot be fetched, the source shows. */
  protected fill(dom: HTMLElement, { signal }: RenderContext, draw: Parameters<typeof withRenderer>[0]): HTMLElement {
    withRenderer(
      (renderer) => signal.aborted || draw(renderer),
      () => dom.append(this.source),
    );
    return dom;
  }
}

/** For each editor, which folds the person has opened or shut, by the first line of their block and their own title. */
const folds = new WeakMap<EditorView, Map<string, boolean>>();

/** A table, a diagram, display maths, HTML or a callout that folds. */
export class BlockWidget extends RenderedWidget {
  /** In em. */
  readonly indent: number;

  constructor(source: string, definitions: Definitions, indent: number) {
    super(source, definitions);
    this.indent = indent;
  }

  override eq(other: BlockWidget): boolean {
    return super.eq(other) && other.indent === this.indent;
  }

  protected render(context: RenderContext, view: EditorView): HTMLElement {
    const dom = element("div", { className: "page-block" });
    dom.style.paddingInlineStart = `${this.indent}em`;
    const chosen = folds.get(view) ?? new Map<string, boolean>();
    folds.set(view, chosen);
    const keyOf = (fold: Element) => `${this.source.split("\n", 1)} ${fold.querySelector("summary")?.textContent}`;
    dom.onclick = ({ target, defaultPrevented }) => {
      const fold = target instanceof Element && !defaultPrevented && target.closest("summary")?.parentElement;
      if (fold instanceof HTMLDetailsElement) chosen.set(keyOf(fold), !fold.open);
    };
    function onDrawn(): void {
      for (const fold of dom.querySelectorAll("details")) fold.open = chosen.get(keyOf(fold)) ?? fold.open;
    }
    const toggle = (_: string, line: number) =>
      toggleTaskAt(view, view.state.doc.line(view.state.doc.lineAt(view.posAtDOM(dom)).number + line));
    const onToggleTask = view.state.readOnly ? undefined : toggle;
    return this.fill(dom, context, ({ renderMarkdown }) =>
      renderMarkdown(dom, this.source, { ...context, onToggleTask }, { definitions: this.definitions, onDrawn }),
    );
  }

  override get estimatedHeight(): number {
    return this.source.split("\n").length * 30;
  }
}

/** HTML within a line, or an image that is a link. */
export class InlineWidget extends RenderedWidget {
  protected render(context: RenderContext): HTMLElement {
    const dom = element("span", { className: "page-inline" });
    return this.fill(dom, context, ({ renderMarkdown }) =>
      renderMarkdown(dom, this.source, context, { definitions: this.definitions, isInline: true }),
    );
  }
}

/** A small sign where a comment is hidden: agents read it, so the person should be able to find it. */
export class CommentWidget extends RenderedWidget {
  protected render(): HTMLElement {
    return element("span", { className: "page-comment-sign", title: this.source.slice(0, 500) });
  }
}

export class EmbedWidget extends RenderedWidget {
  readonly embed: Embed;

  constructor(embed: Embed) {
    super(`![${embed.label}](${embed.address})`);
    this.embed = embed;
  }

  override eq(other: EmbedWidget): boolean {
    return super.eq(other) && other.embed.as === this.embed.as;
  }

  protected render(context: RenderContext): HTMLElement {
    const dom = element("span", { className: "md page-embed" });
    return this.fill(dom, context, ({ renderEmbed }) =>
      renderEmbed(dom, this.embed, { ...context, within: [context.from] }),
    );
  }
}

export class MathsWidget extends RenderedWidget {
  protected render(): HTMLElement {
    const { tex = this.source, display = false } = matchMaths(this.source, 0) ?? {};
    const dom = element("span", { className: "md page-maths" });
    renderMaths(dom, tex, display);
    return dom;
  }
}
