import type { Input, SyntaxNode, TreeFragment } from "@lezer/common";
import type { Range } from "../text.ts";

/** Top-level blocks of one chunk that hold an edit, and can be parsed apart from all others. */
export interface EditedBlocks extends Range {
  /** Of the chunk in its tree, of the first block in the chunk, and of the block after the last. */
  indexes: { chunk: number; first: number; next: number };
  growth: number;
}

/** Nothing that follows a blank line can join such a block, or change it. */
export const endsAtBlankLine = ({ name }: Pick<SyntaxNode, "name">): boolean => /^(Paragraph|ATXHeading)/.test(name);

/** The one stretch of a tree that its fragments leave out, if there is just one. */
function gapIn(fragments: readonly TreeFragment[]): (Range & { growth: number }) | undefined {
  const own = fragments.filter(({ tree }) => tree === fragments[0]?.tree);
  const [after, before, third] = own.reverse();
  if (!after?.openStart || third || after.to + after.offset < after.tree.length) return undefined;
  if (before && (before.from > 0 || before.offset !== 0)) return undefined;
  return { from: before?.to ?? 0, to: after.from + after.offset, growth: -after.offset };
}

/** Its range is in today's text. */
export function editedBlocks(input: Input, fragments: readonly TreeFragment[]): EditedBlocks | undefined {
  const [gap, tree] = [gapIn(fragments), fragments[0]?.tree];
  if (!gap || !tree) return undefined;
  const chunk = tree.positions.findLastIndex((start) => start <= gap.from);
  const [start = 0, group] = [tree.positions[chunk], tree.children[chunk]];
  if (!group || !("children" in group)) return undefined;
  const fromOf = (index: number) => start + (group.positions[index] ?? 0);
  const toOf = (index: number) => fromOf(index) + (group.children[index]?.length ?? 0);
  const isClosed = (index: number, shift: number) => {
    const { type } = group.children[index] as typeof group;
    return endsAtBlankLine(type) && input.read(toOf(index) + shift, toOf(index) + shift + 2) === "\n\n";
  };

  let first = group.positions.findLastIndex((from) => start + from <= gap.from);
  while (first > 0 && !(toOf(first - 1) + 2 <= gap.from && isClosed(first - 1, 0))) first--;
  // The chunk before this one depends on its first block.
  if (first <= 0 && start > 0) return undefined;
  const last = group.children.findIndex((_, index) => toOf(index) >= gap.to && isClosed(index, gap.growth));
  if (last < 0 || last < first) return undefined;
  return {
    from: first > 0 ? toOf(first - 1) + 2 : 0,
    to: toOf(last) + gap.growth,
    indexes: { chunk, first: Math.max(first, 0), next: last + 1 },
    growth: gap.growth,
  };
}
