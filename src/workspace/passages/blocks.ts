import { isCode, leavesOf, levelOf, treeOf } from "../../model/markdown/structure.ts";
import { headingsOf } from "../../model/page/outline.ts";
import { lineEnd, lineStart, type Range } from "../../model/text.ts";

/** The whole lines of a page's blocks, without its headings. Blocks with no blank line between them are one, except code. */
export function runsOf(plain: string): Range[] {
  const runs: Range[] = [];
  const sectionEnds = new Set(headingsOf(plain).map(({ to }) => to));
  let open: Range | undefined;
  for (const leaf of leavesOf(treeOf(plain))) {
    const standsAlone = isCode(leaf) || leaf.name === "FrontMatter";
    const to = lineEnd(plain, leaf.from + plain.slice(leaf.from, leaf.to).trimEnd().length);
    if (sectionEnds.has(lineStart(plain, leaf.from))) open = undefined;
    if (levelOf(leaf) > 0) open = undefined;
    else if (open && !standsAlone && !/\n[ \t]*\n/.test(plain.slice(open.to, leaf.from))) open.to = to;
    else {
      const run = { from: lineStart(plain, leaf.from), to };
      runs.push(run);
      open = standsAlone ? undefined : run;
    }
  }
  return runs;
}
