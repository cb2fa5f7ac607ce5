import type { SyntaxNode } from "@lezer/common";
import { applyChange, type Hunk, hunkEnd } from "../change/text.ts";
import { Refusal } from "../errors.ts";
import { blockParser, isCode, leafAt, treeOf } from "../markdown/structure.ts";
import { lineEnd, lineStart } from "../text.ts";

/** A line of text, an item of a list or a row: all that is alike goes on from the line above it. */
const kindOfLine = (line: string) =>
  /^(?:[-*+] (?=[^\s-])|\d+[.)] |\|(?= *[^\s:-])|(?=[\p{L}\d]))/u.exec(line)?.[0].replace(/\d+/, "1");

/** Whether lines that joined the block above them were written to. */
function continues(above: SyntaxNode, lines: string): boolean {
  if (isCode(above) || /^[ \t>]/.test(lines)) return true;
  const first = blockParser.parse(lines).topNode.firstChild;
  if (first?.name !== "Paragraph") return false;
  if (above.name === "Table") return lines.slice(0, lineEnd(lines, 0)).includes("|");
  return above.parent?.name === "Chunk";
}

/**
 * Whole lines that are put into a page, with a blank line on each side where they would otherwise change the block
 * beside them: `---` below a sentence would make a heading of it. `hunk.insert` holds its own line breaks.
 */
export function setApart(plain: string, hunk: Hunk): Hunk {
  const lines = hunk.insert.replace(/^\n+|\n+$/g, "");
  if (lines.trim() === "") return hunk;
  const end = hunkEnd(hunk);
  const aboveAt = plain.slice(0, hunk.at).trimEnd().length;
  const gapBelow = plain.slice(end).search(/\S/);
  const kind = kindOfLine(plain.slice(lineStart(plain, aboveAt), aboveAt));
  // A long log is one block, which need not be read again for each line that it gains.
  if (gapBelow < 0 && kind !== undefined && lines.split("\n").every((line) => kindOfLine(line) === kind)) return hunk;

  const tree = treeOf(plain);
  const above = leafAt(tree, aboveAt);
  const belowAt = lineEnd(plain, end + gapBelow);
  const below = gapBelow < 0 ? undefined : leafAt(tree, belowAt);
  const judge = (insert: string) => {
    const after = treeOf(applyChange(plain, [{ ...hunk, insert }]));
    const shift = insert.length - hunk.remove.length;
    const [newAbove, newBelow] = [leafAt(after, aboveAt), leafAt(after, belowAt + shift)];
    const isSameAbove = newAbove?.name === above?.name && newAbove?.from === above?.from;
    return {
      keepsAbove: !above || (isSameAbove && (newAbove?.to === above.to || continues(above, lines))),
      // A passage may end in the middle of a block, which then goes on below the new lines.
      keepsBelow: !below || below.from < end || (newBelow?.name === below.name && newBelow.from === below.from + shift),
    };
  };
  const { keepsAbove, keepsBelow } = judge(hunk.insert);
  if (keepsAbove && keepsBelow) return hunk;
  const lead = keepsAbove ? "" : "\n";
  const insert = [lead + hunk.insert, `${lead + hunk.insert}\n`].find((each) => judge(each).keepsBelow);
  if (insert !== undefined) return { ...hunk, insert };
  throw new Refusal(
    "INVALID",
    "The new text leaves a code block or comment open, which would swallow what follows it.",
    "Close it in `new`.",
  );
}

/** Lines for the section of a heading in a quote or list item, with the marks or indentation that keep them there. */
export function nestedLike(plain: string, headingLine: number, lines: string): string {
  const heading = leafAt(treeOf(plain), lineEnd(plain, headingLine));
  if (!heading || heading.parent?.name === "Chunk") return lines;
  const prefix = plain.slice(headingLine, heading.from).replace(/[^\s>]/g, " ");
  const start = prefix.includes(">") ? prefix.trimEnd() : prefix;
  if (lines.split("\n").every((line) => line.startsWith(start) || (line === "" && !prefix.includes(">")))) return lines;
  return lines.replace(/^.*$/gm, (line) => (line ? prefix + line : prefix.trimEnd()));
}
