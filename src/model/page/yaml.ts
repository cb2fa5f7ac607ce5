import type { Tree } from "@lezer/common";
import { parser } from "@lezer/yaml";

/** How text stands in YAML: in quotes, bare, or bare in brackets, as an unquoted `[[wikilink]]` does. */
export type Quoting = "'" | '"' | "bare" | "bracketed";

/** Tells the quoting at each offset of some YAML. There is none in a comment or a block of text. */
export function quotingIn(yaml: string): (at: number) => Quoting | undefined {
  let tree: Tree | undefined;
  return (at) => {
    tree ??= parser.parse(yaml);
    const node = tree.resolve(at, 1);
    if (node.name === "QuotedLiteral") return yaml[node.from] === "'" ? "'" : '"';
    if (node.name === "Comment" || node.name.startsWith("BlockLiteral")) return undefined;
    for (let outer = node.parent; outer; outer = outer.parent) if (outer.name.startsWith("Flow")) return "bracketed";
    return "bare";
  };
}

const ENDS_BARE_TEXT = /:(?: |$)| #/;
const ENDS_BRACKETED_TEXT = /[{}]|:,|(?:^|, *)(?:[-?](?: |,|$)|[,:&*!|>'"%@`])/;

/** Text as it must be written there. Undefined if it would need quotes that are not there. */
export function quotedAs(text: string, quoting: Quoting | undefined): string | undefined {
  if (quoting === "'") return text.replaceAll("'", "''");
  if (quoting === '"') return text.replace(/["\\]/g, "\\$&");
  const breaks = quoting && (ENDS_BARE_TEXT.test(text) || (quoting === "bracketed" && ENDS_BRACKETED_TEXT.test(text)));
  return breaks ? undefined : text;
}
