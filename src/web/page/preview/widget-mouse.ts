import type { EditorView } from "@codemirror/view";
import { placeInSource } from "../../../model/markdown/shown-place.ts";
import { cellRanges } from "../../../model/markdown/table-row.ts";
import { openSource } from "./caret.ts";

interface Widget {
  dom: HTMLElement;
  source: string;
  /** Aborted when it is taken off the screen. */
  signal: AbortSignal;
}

/** What is under the mouse in a widget. */
interface Spot {
  target: Element;
  caret: Caret | null;
}

/** Its text is not in the source, or not as it is shown. */
const MADE_UP = ".md-embed, .md-maths, .md-maths-display, .media-notice, .md-error";

/** A mouse that has moved less, in pixels, has clicked. */
const SHORTEST_DRAG = 4;

type Caret = Pick<CaretPosition, "offsetNode" | "offset">;

function caretAt(x: number, y: number): Caret | null {
  if (document.caretPositionFromPoint) return document.caretPositionFromPoint(x, y);
  // All that Safari 18 has.
  const range = document.caretRangeFromPoint(x, y);
  return range && { offsetNode: range.startContainer, offset: range.startOffset };
}

function spotAt({ dom }: Widget, { clientX: x, clientY: y }: MouseEvent): Spot | undefined {
  const target = document.elementFromPoint(x, y);
  const caret = caretAt(x, y);
  if (!target || !dom.contains(target)) return undefined;
  return { target, caret: caret && dom.contains(caret.offsetNode) ? caret : null };
}

function offsetOf(caret: Caret | null, rendered: Element, source: string): number {
  const texts = document.createTreeWalker(rendered, NodeFilter.SHOW_TEXT);
  const shown: string[] = [];
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    shown.push(text.parentElement?.closest(MADE_UP) ? "" : (text.textContent ?? ""));
    if (text === caret?.offsetNode) return placeInSource(source, shown, caret.offset);
  }
  return 0;
}

/** The place in the page that a spot means, and in a table the end of its cell's words. */
function placeOf(view: EditorView, widget: Widget, { target, caret }: Spot): { meant: number; cellEnd?: number } {
  const { doc } = view.state;
  const start = view.posAtDOM(widget.dom);
  if (target.closest(".md-embed")) return { meant: start };
  const first = doc.lineAt(start).number;
  const lineAfter = (count: number) => doc.line(Math.min(doc.lines, first + count));
  const block = target.closest<HTMLElement>("[data-line]");
  const from = block ? lineAfter(Number(block.dataset.line)).from : start;

  const cell = target.closest<HTMLTableCellElement>("tr[data-line] > :is(td, th)");
  if (cell) {
    const row = doc.lineAt(from);
    const range = cellRanges(row.text)[cell.cellIndex] ?? { from: row.length, to: row.length };
    const source = row.text.slice(range.from, range.to);
    const at = row.from + range.from;
    return { meant: at + offsetOf(caret, cell, source), cellEnd: at + source.trimEnd().length };
  }
  const source = doc.sliceString(from, lineAfter(widget.source.split("\n").length - 1).to);
  return { meant: from + offsetOf(caret, block ?? widget.dom, source) };
}

/** The browser's own selection belongs to the editor, so what is being dragged over is painted. */
function paintDrag(start: Caret | null, { clientX, clientY }: MouseEvent): void {
  const end = caretAt(clientX, clientY);
  if (!start || !end) return;
  const range = new Range();
  range.setStart(start.offsetNode, start.offset);
  range.collapse(true);
  if (range.comparePoint(end.offsetNode, end.offset) < 0) range.setStart(end.offsetNode, end.offset);
  else range.setEnd(end.offsetNode, end.offset);
  CSS.highlights?.set("page-dragged", new Highlight(range));
}

/**
 * Answers a press in a widget: a click puts the caret in its source, and a drag selects the source of what it passed over.
 * The source shows when the button is let go, since that moves the text.
 */
export function followPress(view: EditorView, widget: Widget, press: MouseEvent): void {
  const pressed = spotAt(widget, press);
  if (!pressed) return;
  const released = new AbortController();
  const signal = AbortSignal.any([released.signal, widget.signal]);
  signal.addEventListener("abort", () => CSS.highlights?.delete("page-dragged"));
  const isDrag = ({ clientX, clientY }: MouseEvent) =>
    Math.hypot(clientX - press.clientX, clientY - press.clientY) >= SHORTEST_DRAG;

  function release(event: MouseEvent, start: Spot): void {
    released.abort();
    const { meant, cellEnd = meant } = placeOf(view, widget, start);
    const anchor = press.shiftKey ? view.state.selection.main.anchor : isDrag(event) ? meant : cellEnd;
    let head = press.shiftKey ? meant : cellEnd;
    if (isDrag(event)) {
      const end = spotAt(widget, event);
      head = end ? placeOf(view, widget, end).meant : view.posAtCoords({ x: event.clientX, y: event.clientY }, false);
    }
    openSource(view, { anchor, head }, meant);
  }

  window.addEventListener("mousemove", (event) => isDrag(event) && paintDrag(pressed.caret, event), { signal });
  window.addEventListener("mouseup", (event) => release(event, pressed), { signal });
}
