import { syntaxTree } from "@codemirror/language";
import { EditorSelection, type EditorState, type Line, type StateCommand } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { editing } from "./typing/context.ts";

function enclosing(state: EditorState, from: number, to: number, name: string): SyntaxNode | undefined {
  for (let node: SyntaxNode | null = syntaxTree(state).resolveInner(from, 1); node; node = node.parent)
    if (node.name === name && node.to >= to) return node;
  return undefined;
}

/** Wraps the selection, or the word at the caret, in `mark`; or takes the marks off if it is inside them. */
const toggleInline = (mark: string, nodeName: string) =>
  editing((state) =>
    state.changeByRange((range) => {
      const node = enclosing(state, range.from, range.to, nodeName);
      if (node?.firstChild && node.lastChild) {
        // At the end of what was just typed, the shortcut steps out, so that typing goes on unmarked.
        if (range.empty && range.head === node.lastChild.from) return { range: EditorSelection.cursor(node.to) };
        const changes = state.changes([node.firstChild, node.lastChild].map(({ from, to }) => ({ from, to })));
        return { changes, range: range.map(changes) };
      }
      const target = range.empty ? (state.wordAt(range.head) ?? range) : range;
      const text = state.sliceDoc(target.from, target.to);
      // Marks only count when they hug the text.
      const to = target.from + text.trimEnd().length;
      const from = Math.min(to, target.to - text.trimStart().length);
      const moved = (at: number) => Math.min(Math.max(at, from), to) + mark.length;
      return {
        changes: [from, to].map((at) => ({ from: at, insert: mark })),
        range: EditorSelection.range(moved(range.anchor), moved(range.head)),
      };
    }),
  );

function selectedLines(state: EditorState): Line[] {
  const lines = new Map<number, Line>();
  for (const { from, to, empty } of state.selection.ranges) {
    const last = state.doc.lineAt(empty ? to : to - 1).number;
    for (let number = state.doc.lineAt(from).number; number <= last; number++)
      lines.set(number, state.doc.line(number));
  }
  const all = [...lines.values()];
  return all.length > 1 ? all.filter((line) => line.text.trim() !== "") : all;
}

/** On each selected line, replaces the second group of `pattern`. The first group is what stands before it. */
const replacePrefix = (pattern: RegExp, next: (old: string, index: number) => string) =>
  editing((state) => {
    const changes = state.changes(
      selectedLines(state).map((line, index) => {
        const [, before = "", old = ""] = pattern.exec(line.text) ?? [];
        const from = line.from + before.length;
        return { from, to: from + old.length, insert: next(old, index) };
      }),
    );
    return { changes, selection: state.selection.map(changes, 1) };
  });

const LIST_PREFIX = /^([\s>]*)((?:[-*+]|\d+[.)]) (?:\[[ xX]\] )?)?/;

const toggleList = (marker: (index: number) => string, isSame: RegExp) =>
  replacePrefix(LIST_PREFIX, (old, index) => (isSame.test(old) ? "" : marker(index)));

const tickTask = replacePrefix(LIST_PREFIX, (old) => {
  if (old.endsWith("[ ] ")) return old.replace("[ ]", "[x]");
  return old.endsWith("] ") ? old.replace(/\[.\]/, "[ ]") : `${old || "- "}[ ] `;
});

const toggleHeading = (level: number) => {
  const marker = `${"#".repeat(level)} `;
  return replacePrefix(/^()(#{1,6} )?/, (old) => (old === marker ? "" : marker));
};

const insertLink = editing((state) =>
  state.changeByRange(({ from, to, empty }) => ({
    changes: [
      { from, insert: "[" },
      { from: to, insert: "]()" },
    ],
    range: EditorSelection.cursor(empty ? from + 1 : to + 3),
  })),
);

export interface Format {
  title: string;
  shortcut: string;
  run: StateCommand;
}

/** Both the keymap and the palette are made from this list. */
export const FORMATS: Format[] = [
  { title: "Bold", shortcut: "Mod+B", run: toggleInline("**", "StrongEmphasis") },
  { title: "Italic", shortcut: "Mod+I", run: toggleInline("*", "Emphasis") },
  { title: "Strike through", shortcut: "Mod+Shift+X", run: toggleInline("~~", "Strikethrough") },
  { title: "Inline code", shortcut: "Mod+Alt+E", run: toggleInline("`", "InlineCode") },
  { title: "Insert link", shortcut: "Mod+Shift+K", run: insertLink },
  { title: "Make or tick a task", shortcut: "Mod+Enter", run: tickTask },
  { title: "Numbered list", shortcut: "Mod+Shift+7", run: toggleList((index) => `${index + 1}. `, /^\d/) },
  { title: "Bulleted list", shortcut: "Mod+Shift+8", run: toggleList(() => "- ", /^[-*+] $/) },
  { title: "Quote", shortcut: "Mod+Shift+9", run: replacePrefix(/^()(> ?)?/, (old) => (old ? "" : "> ")) },
  ...[1, 2, 3].map((level) => ({ title: `Heading ${level}`, shortcut: `Mod+Alt+${level}`, run: toggleHeading(level) })),
];
