import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { fitMarkdown, fitPlain } from "./fit-paste.ts";
import { pageLanguage } from "./language.ts";

const HEAD = "| a | b |\n| --- | --- |\n";
const TABLE = "| 1 |\n| --- |\n| 2 |";

/** The caret is written as ‸. */
function pasting(marked: string, text: string, fitted: typeof fitPlain): string {
  const doc = marked.replace("‸", "");
  const state = EditorState.create({ doc, selection: { anchor: marked.indexOf("‸") }, extensions: pageLanguage });
  return marked.replace("‸", () => fitted(text, state));
}

test.each([
  ["- a\n- ‸", "- b\n  - c\n- d", "- a\n- b\n  - c\n- d"],
  ["* a‸", "- b\n- c", "* a\n* b\n* c"],
  ["1. ‸", "- b\n  - c\n    - d\n- e", "1. b\n   - c\n     - d\n1. e"],
  ["> - a\n>   - ‸", "1. b\n2. c", "> - a\n>   - b\n>   - c"],
  ["- [ ] ‸", "- [ ] b\n- [x] c", "- [ ] b\n- [x] c"],
  ["- ‸", "- b\n\n```\n- c\n```", "- - b\n\n  ```\n  - c\n  ```"],
  ["> a ‸", "b\n\nc", "> a b\n>\n> c"],
  ["See ‸ now", "# Title", "See Title now"],
  ["# ‸", "## Title", "# Title"],
  ["‸", "## Title", "## Title"],
  ["above\n‸\nbelow", TABLE, `above\n\n${TABLE}\n\nbelow`],
  ["left‸right", TABLE, `left\n\n${TABLE}\n\nright`],
  [`${HEAD}| ‸ | y |`, "## p|q\n\nr", `${HEAD}| p\\|q<br>r | y |`],
])("in %j, the Markdown %j makes %j", (marked, text, made) => expect(pasting(marked, text, fitMarkdown)).toBe(made));

test.each([
  [`${HEAD}| ‸ | y |`, "p\nq\n", `${HEAD}| p<br>q | y |`],
  [`${HEAD}| x | y |‸`, "\n| p | q |", `${HEAD}| x | y |\n| p | q |`],
  ["- a\n  ```\n  ‸\n  ```", "b\n  c", "- a\n  ```\n  b\n    c\n  ```"],
  ["> ```\n> ‸\n> ```", "b\nc", "> ```\n> b\n> c\n> ```"],
  ["> ```\n> ‸\n> ```", "b\n> c", "> ```\n> b\n> > c\n> ```"],
  ["```\n‸\n```", "b\n\n c", "```\nb\n\n c\n```"],
  ["- a ‸", "b\nc", "- a b\nc"],
])("in %j, the plain text %j makes %j", (marked, text, made) => expect(pasting(marked, text, fitPlain)).toBe(made));
