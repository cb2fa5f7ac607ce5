import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { FORMATS } from "./formatting.ts";
import { pageLanguage } from "./language.ts";

/** The selection is written between « and ». */
function format(title: string, marked: string): string {
  let state = EditorState.create({
    doc: marked.replace(/[«»]/g, ""),
    selection: { anchor: marked.indexOf("«"), head: marked.indexOf("»") - 1 },
    extensions: pageLanguage,
  });
  FORMATS.find((each) => each.title === title)?.run({
    state,
    dispatch: (transaction) => {
      state = transaction.state;
    },
  });
  const { from, to } = state.selection.main;
  return `${state.sliceDoc(0, from)}«${state.sliceDoc(from, to)}»${state.sliceDoc(to)}`;
}

test.each([
  ["Bold", "a «b »c", "a **«b»** c"],
  ["Bold", "a **«b»** c", "a «b» c"],
  ["Bold", "wo«»rd", "**wo«»rd**"],
  ["Bold", "a «»", "a **«»**"],
  ["Bold", "**typed«»**", "**typed**«»"],
  ["Bold", "**«注意：»**这里", "«注意：»这里"],
  ["Italic", "**«b»**", "***«b»***"],
  ["Insert link", "«site»", "[site](«»)"],
  ["Make or tick a task", "«»buy", "- [ ] «»buy"],
  ["Make or tick a task", "> 1. [ ] buy«»", "> 1. [x] buy«»"],
  ["Bulleted list", "«a\n\nb\n»c", "- «a\n\n- b\n»c"],
  ["Numbered list", "«a\nb»", "1. «a\n2. b»"],
  ["Heading 2", "# a«»", "## a«»"],
  ["Heading 2", "## a«»", "a«»"],
])("%s turns %j into %j", (title, before, after) => {
  expect(format(title, before)).toBe(after);
});
