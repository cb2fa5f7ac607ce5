import type { SyntaxNode } from "@lezer/common";
import { normaliseLabel } from "../../../model/markdown/definitions.ts";
import { pageParser } from "../../../model/markdown/structure.ts";

/** A code block, comment or `<pre>` that is left open ends with its card, and must not run on over the next. */
function closed(text: string): string {
  const last = pageParser.parse(`${text}\n\nNext`).topNode.lastChild;
  if (!last || last.from >= text.length) return text;
  const [, fence, comment, tag] = /^\s*(?:(`{3,}|~{3,}|%%)|(<!--)|<(\w+))/.exec(text.slice(last.from)) ?? [];
  const end = fence ?? (comment && "-->") ?? (tag && `</${tag}>`);
  return end ? `${text.trimEnd()}\n${end}` : text;
}

/** Where a footnote or a link's definition is named: the label, and the range that `[label]` takes, or would take. */
function labelAt(node: SyntaxNode, text: string): { label: string; from: number; to: number } | undefined {
  const inside = ({ from, to }: SyntaxNode) => text.slice(from + 1, to - 1);
  if (node.name === "FootnoteMark") return { label: inside(node), from: node.from, to: node.to };
  if (!["Link", "Image", "LinkReference"].includes(node.name)) return undefined;
  const named = node.getChild("LinkLabel");
  if (named && inside(named)) return { label: inside(named), from: named.from, to: named.to };
  const [open, close, parenthesis] = node.getChildren("LinkMark");
  return open && close && !parenthesis
    ? { label: text.slice(open.to, close.from), from: close.to, to: node.to }
    : undefined;
}

/**
 * A text as it must be written to mean the same among others in one document. `taken` holds the labels of footnotes and
 * links that earlier texts have defined, and gains this one's.
 */
export function keptApart(given: string, taken: Set<string>): string {
  const text = closed(given);
  if (!text.includes("]:")) return text;
  const uses: NonNullable<ReturnType<typeof labelAt>>[] = [];
  const own = new Set<string>();
  pageParser.parse(text).iterate({
    enter({ node }) {
      const use = labelAt(node, text);
      if (use) uses.push(use);
      const defines =
        node.name === "LinkReference" || (node.parent?.name === "Footnote" && node.from === node.parent.from);
      if (use && defines) own.add(normaliseLabel(use.label));
    },
  });
  const renamed = new Map<string, string>();
  for (const label of own) {
    let free = label;
    for (let count = 2; taken.has(free) || (free !== label && own.has(free)); count++) free = `${label}-${count}`;
    taken.add(free);
    if (free !== label) renamed.set(label, free);
  }
  let [result, done] = ["", 0];
  for (const { label, from, to } of uses.sort((a, b) => a.from - b.from)) {
    const name = renamed.get(normaliseLabel(label));
    if (name) [result, done] = [`${result}${text.slice(done, from)}[${name}]`, to];
  }
  return result + text.slice(done);
}
