import type { Range } from "../../model/text.ts";
import { lineEnd } from "../../model/text.ts";

/** Also inside a quote or a list item. Groups: the fence, what follows it. */
const FENCE = /^[ \t>]{0,40}(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}|~{3,})(.*)$/;
const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)]|\[\^[^\]]{1,100}\]:)\s/;
const INDENTED = /^(?: {4}|\t)/;

export interface Block extends Range {
  isCode: boolean;
}

/** The runs of whole lines between blank lines. Fenced code is one block, blank lines and all. */
export function blocksOf(plain: string, range: Range): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let fence = "";
  let inList = false;
  for (let from = range.from, to = from; from < range.to; from = to + 1) {
    to = Math.min(lineEnd(plain, from), range.to);
    const line = plain.slice(from, to);
    const [, mark = "", rest = ""] = FENCE.exec(line) ?? [];
    if (line.trim() === "") {
      if (!fence) open = undefined;
    } else if (open && fence) {
      open.to = to;
      if (mark.startsWith(fence) && rest.trim() === "") [open, fence] = [undefined, ""];
    } else {
      const indented = INDENTED.test(line);
      inList = LIST_ITEM.test(line) || (inList && (open !== undefined || /^\s/.test(line)));
      if (!(mark.startsWith("`") && rest.includes("`"))) fence = mark;
      if (!open || fence || (open.isCode && !indented)) {
        open = { from, to, isCode: fence !== "" || (indented && !inList) };
        blocks.push(open);
      }
      open.to = to;
    }
  }
  return blocks;
}
