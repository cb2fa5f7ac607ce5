import type { EditorView } from "@codemirror/view";

/** Its text is not in the source, or not as it is shown. */
const MADE_UP = ".md-embed, .katex, .media-notice, .md-error";

/** Where the clicked word stands in `source`, found by following the words of `rendered` through it in order. */
function offsetOfClick(rendered: Element, source: string, { clientX, clientY }: MouseEvent): number | undefined {
  const clicked = document.caretPositionFromPoint?.(clientX, clientY);
  if (!clicked || !rendered.contains(clicked.offsetNode)) return undefined;
  const words = source.replace(/<[^<>]*>|\]\([^()]*\)/g, (unseen) => " ".repeat(unseen.length));
  const texts = document.createTreeWalker(rendered, NodeFilter.SHOW_TEXT);
  let at = 0;
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (text.parentElement?.closest(MADE_UP)) continue;
    for (const { 0: word, index } of text.textContent?.matchAll(/[\p{L}\p{N}]+/gu) ?? []) {
      const found = words.indexOf(word, at);
      if (found < 0) continue;
      if (text === clicked.offsetNode && clicked.offset <= index + word.length)
        return found + Math.max(0, clicked.offset - index);
      at = found + word.length;
    }
    if (text === clicked.offsetNode) return at;
  }
  return undefined;
}

/** The place in the page that a click in a widget `meant`, and where it puts the caret: in a cell, at its end. */
export function clickedPlace(
  view: EditorView,
  widget: { dom: HTMLElement; source: string },
  target: Element,
  event: MouseEvent,
): { anchor: number; meant: number } {
  const { doc } = view.state;
  const start = view.posAtDOM(widget.dom);
  if (target.closest(".md-embed")) return { anchor: start, meant: start };
  const first = doc.lineAt(start).number;
  const lineAfter = (count: number) => doc.line(Math.min(doc.lines, first + count));
  const block = target.closest<HTMLElement>("[data-line]");
  const from = block ? lineAfter(Number(block.dataset.line)).from : start;
  const source = doc.sliceString(from, lineAfter(widget.source.split("\n").length - 1).to);
  const meant = from + (offsetOfClick(block ?? widget.dom, source, event) ?? 0);

  const cell = target.closest<HTMLTableCellElement>("tr[data-line] > :is(td, th)");
  if (!cell) return { anchor: meant, meant };
  const row = doc.lineAt(from);
  const cellEnds = [...row.text.matchAll(/(?<=[^\s>].*?) *(?:(?<!\\)\||$)/g)];
  return { anchor: row.from + (cellEnds[cell.cellIndex]?.index ?? row.length), meant };
}
