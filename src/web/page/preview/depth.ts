import type { SyntaxNode } from "@lezer/common";

const LIST_INDENT_EM = 1.6;

export function depthIn(node: SyntaxNode, name: string): number {
  let depth = 0;
  for (let at: SyntaxNode | null = node; at; at = at.parent) if (at.name === name) depth++;
  return depth;
}

/** How far lists set a node in, in em. */
export const listIndentOf = (node: SyntaxNode): number =>
  Number((depthIn(node, "ListItem") * LIST_INDENT_EM).toFixed(1));
