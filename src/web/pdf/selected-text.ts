import { type Box, boundsOf } from "../../model/board/geometry.ts";
import type { PageRegion } from "../../model/pdf.ts";
import { wholeBoxIn } from "../../model/region-geometry.ts";
import type { Viewer } from "./viewer.ts";

/** On screen. Only text counts: the layer also has elements as large as its page. */
function boxesIn(layer: HTMLElement, range: Range): Box[] {
  const boxes: Box[] = [];
  const texts = document.createTreeWalker(layer, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    if (!range.intersectsNode(node)) continue;
    const part = document.createRange();
    part.selectNodeContents(node);
    if (node === range.startContainer) part.setStart(node, range.startOffset);
    if (node === range.endContainer) part.setEnd(node, range.endOffset);
    const { x, y, width, height } = part.getBoundingClientRect();
    if (part.toString().trim()) boxes.push({ x, y, width, height });
  }
  return boxes;
}

/** For each page, the box around the text that is selected on it. */
export function regionsOfSelection(viewer: Viewer): PageRegion[] {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  return Array.from({ length: viewer.store.getState().pageCount }, (_, index) => index + 1).flatMap((page) => {
    const layer = viewer.textLayerOf(page);
    const around = layer && range.intersectsNode(layer) && boundsOf(boxesIn(layer, range));
    if (!around || viewer.store.getState().ambiguous.has(page)) return [];
    const { size } = viewer.sheetOf(page);
    const sheet = layer.getBoundingClientRect();
    const scale = size.width / sheet.width;
    const [x, y] = [(around.x - sheet.x) * scale, (around.y - sheet.y) * scale];
    const box = wholeBoxIn(size, { x, y, width: around.width * scale, height: around.height * scale });
    return box ? { page, box } : [];
  });
}
