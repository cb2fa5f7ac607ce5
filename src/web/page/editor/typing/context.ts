import { syntaxTree } from "@codemirror/language";
import type { EditorState, StateCommand, TransactionSpec } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";

/** A command that leaves the key to the next one when `edit` has no answer. */
export const editing =
  (edit: (state: EditorState) => TransactionSpec | TransactionSpec[] | undefined): StateCommand =>
  ({ state, dispatch }) => {
    const spec = state.readOnly ? undefined : edit(state);
    if (spec) dispatch(state.update(...[spec].flat(), { scrollIntoView: true, userEvent: "input.format" }));
    return spec !== undefined;
  };

/** The innermost node of one of these names at a position, on either side of it. */
export function nodeAt(state: EditorState, at: number, ...names: string[]): SyntaxNode | undefined {
  for (const side of [-1, 1] as const)
    for (let node: SyntaxNode | null = syntaxTree(state).resolve(at, side); node; node = node.parent)
      if (names.includes(node.name)) return node;
  return undefined;
}

/** Blocks whose lines are not Markdown, whatever they look like. */
export const VERBATIM = ["FencedCode", "MathsBlock", "FrontMatter"];

/** The quote marks and the indent that a line starts with. */
export const marginOf = (text: string): string => /^[ \t>]*/.exec(text)?.[0] ?? "";

/** What a further line of a block starts with, given what stands before the block on its first line. */
export const continuing = (before: string): string => before.replace(/[^\t>]/g, " ");
