import { EditorState, type Transaction } from "@codemirror/state";
import { type DecorationSet, EditorView } from "@codemirror/view";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { pageLanguage } from "../editor/language.ts";
import { joinsOf } from "./blocks.ts";
import { caret } from "./caret.ts";
import { editedBlock } from "./edited-block.ts";
import { InlinePreview, livePreview } from "./preview.ts";
import { reflow } from "./reflow.ts";

vi.mock("../../markdown/links.ts", async (original) => ({ ...(await original()), watchDead: () => () => {} }));
// With the clock stopped, the parser is never cut short.
vi.useFakeTimers({ toFake: ["Date"] });

const PIECES = [
  ...Array(4).fill(["\n", "\n\n", "some words", " "]).flat(),
  ...["*", "**a**", "`", "# ", "- ", "- [ ] ", "1. ", "> ", "> [!note]- ", "    ", "```", "```math\n", "$$", "---"],
  ...["===", "a | b\n", "|-|-|\n", "[a]", "[a]: b", "[[a]]", "[^1]: ", "<div>", "</div>", "<!--", "-->", "%%", "עב"],
];
const textOf = (most: number) =>
  fc.array(fc.constantFrom(...PIECES), { maxLength: most, size: "max" }).map((pieces) => pieces.join(""));

function open(doc: string, anchor: number, typed: number[] = []) {
  const extensions = [
    pageLanguage,
    caret.init(() => ({
      focused: true,
      used: true,
      pressed: false,
      held: false,
      ranges: [{ from: anchor, to: anchor }],
    })),
    reflow.init(() => ({ isOn: true, typed })),
    livePreview,
  ];
  const view = {
    state: EditorState.create({ doc, selection: { anchor }, extensions }),
    viewport: { from: 0, to: doc.length },
    composing: false,
    dispatch() {},
  };
  const preview = new InlinePreview(view);
  return {
    view,
    type(insert: string, remove = 0): Transaction {
      const startState = view.state;
      const to = startState.selection.main.head;
      const from = Math.max(0, to - remove);
      const typing = startState.update({ changes: { from, to, insert }, selection: { anchor: from + insert.length } });
      Object.assign(view, { state: typing.state, viewport: { from: 0, to: typing.newDoc.length } });
      const { changes } = typing;
      preview.update({ startState, transactions: [typing], changes, viewportChanged: true, viewportMoved: false });
      return typing;
    },
    drawn() {
      const inState = view.state.facet(EditorView.decorations).filter((set) => typeof set !== "function");
      return [preview.decorations, joinsOf(view.state), ...inState].map(listOf);
    },
  };
}

function listOf(set: DecorationSet): string[] {
  const list: string[] = [];
  for (const cursor = set.iter(); cursor.value; cursor.next())
    list.push(`${cursor.from}-${cursor.to} ${JSON.stringify(cursor.value.spec)}`);
  return list;
}

test("after any typing, a page is drawn as it is when opened afresh", async () => {
  const keys = fc.array(fc.tuple(textOf(1), fc.nat(2)), { minLength: 1, maxLength: 5 });
  const property = fc.property(textOf(40), fc.nat(999), keys, (text, at, keys) => {
    const page = open(text, at % (text.length + 1));
    for (const [insert, remove] of keys) {
      page.type(insert, remove);
      const { doc, selection } = page.view.state;
      expect(page.drawn()).toEqual(
        open(doc.toString(), selection.main.head, page.view.state.field(reflow).typed).drawn(),
      );
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 600 });
});

test("a key redraws only its block, unless it changes where blocks end", () => {
  const text = "# Title\n\nSome\nwords\n\n- an item\n";
  expect(editedBlock(open(text, 19).type("!"))).toEqual({ from: 9, to: 20 });
  expect(editedBlock(open(text, 9).type("```"))).toBeUndefined();
});

test("what an input method did to other blocks is drawn with the next key", () => {
  const page = open("a\n\n*b*\n", 0);
  page.view.composing = true;
  page.type("```");
  page.view.composing = false;
  page.type("x");
  expect(page.drawn()).toEqual(open("```xa\n\n*b*\n", 4).drawn());
});
