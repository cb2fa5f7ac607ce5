import { type EditorView, WidgetType } from "@codemirror/view";
import { element, untilAborted } from "../../markdown/dom.ts";
import type { RenderContext } from "../../markdown/links.ts";
import { renderMaths } from "../../markdown/on-demand.ts";
import { type Embed, renderEmbed, renderMarkdown } from "../../markdown/render.ts";
import { watchSize } from "../../ui/Resizer.tsx";
import { documentPath } from "../editor/document.ts";

const shown = new WeakMap<HTMLElement, AbortController>();

/** Something that the Markdown renderer draws in place of its source. A click on it puts the caret in the source. */
abstract class RenderedWidget extends WidgetType {
  readonly source: string;

  constructor(source: string) {
    super();
    this.source = source;
  }

  protected abstract render(context: RenderContext): HTMLElement;

  override eq(other: RenderedWidget): boolean {
    return other.source === this.source;
  }

  toDOM(view: EditorView): HTMLElement {
    const controller = new AbortController();
    const dom = this.render({ from: view.state.facet(documentPath), signal: controller.signal });
    shown.set(dom, controller);
    // Images and diagrams arrive later, and the editor must learn their height.
    untilAborted(
      controller.signal,
      watchSize(dom, () => view.requestMeasure()),
    );
    dom.onmousedown = (event) => editSource(view, dom, event);
    return dom;
  }

  override destroy(dom: HTMLElement): void {
    shown.get(dom)?.abort();
  }
}

function editSource(view: EditorView, dom: HTMLElement, event: MouseEvent): void {
  const { target } = event;
  if (event.button !== 0 || !(target instanceof Element)) return;
  if (target.closest("a, button, input, summary, video, audio")) return;
  if (target.matches(".md-table") && event.offsetY >= target.clientHeight) return;
  event.preventDefault();
  const { doc } = view.state;
  let anchor = view.posAtDOM(dom);
  const cell = target.closest(".md-embed") ? null : target.closest<HTMLTableCellElement>("td, th");
  if (cell) {
    const row = doc.line(Math.min(doc.lines, doc.lineAt(anchor).number + Number(cell.parentElement?.dataset.line)));
    const cellEnds = [...row.text.matchAll(/(?<=[^\s>].*?) *(?:(?<!\\)\||$)/g)];
    anchor = row.from + (cellEnds[cell.cellIndex]?.index ?? row.length);
  }
  view.focus();
  view.dispatch({ selection: { anchor }, userEvent: "select" });
}

/** A table, a diagram or display maths. */
export class BlockWidget extends RenderedWidget {
  protected render(context: RenderContext): HTMLElement {
    const dom = element("div", { className: "page-block" });
    renderMarkdown(dom, this.source, context);
    return dom;
  }

  override get estimatedHeight(): number {
    return this.source.split("\n").length * 30;
  }
}

export class EmbedWidget extends RenderedWidget {
  readonly embed: Embed;

  constructor(embed: Embed) {
    super(JSON.stringify(embed));
    this.embed = embed;
  }

  protected render(context: RenderContext): HTMLElement {
    const dom = element("span", { className: "md page-embed" });
    renderEmbed(dom, this.embed, { ...context, within: [context.from] });
    return dom;
  }
}

export class MathsWidget extends RenderedWidget {
  protected render(): HTMLElement {
    const display = this.source.startsWith("$$");
    const dom = element("span", { className: "md page-maths" });
    renderMaths(dom, display ? this.source.slice(2, -2) : this.source.slice(1, -1), display);
    return dom;
  }
}

/** Plain words in place of a mark, such as a callout's kind. */
export class LabelWidget extends WidgetType {
  readonly label: string;

  constructor(label: string) {
    super();
    this.label = label;
  }

  override eq(other: LabelWidget): boolean {
    return other.label === this.label;
  }

  toDOM(): HTMLElement {
    return element("span", {}, this.label);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

export class TaskWidget extends WidgetType {
  readonly checked: boolean;

  constructor(checked: boolean) {
    super();
    this.checked = checked;
  }

  override eq(other: TaskWidget): boolean {
    return other.checked === this.checked;
  }

  toDOM(view: EditorView): HTMLElement {
    const box = element("input", { type: "checkbox", className: "md-checkbox", checked: this.checked, tabIndex: -1 });
    box.ariaLabel = "Done";
    box.onmousedown = (event) => event.preventDefault();
    box.onclick = (event) => {
      const line = view.state.doc.lineAt(view.posAtDOM(box));
      const mark = /\[[ xX]\]/.exec(line.text);
      if (!mark || view.state.readOnly) return event.preventDefault();
      const from = line.from + mark.index + 1;
      view.dispatch({ changes: { from, to: from + 1, insert: box.checked ? "x" : " " }, userEvent: "input.task" });
    };
    return box;
  }

  override updateDOM(box: HTMLInputElement): boolean {
    box.checked = this.checked;
    return true;
  }
}
