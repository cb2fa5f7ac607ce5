import { insertNewlineAndIndent, moveLineDown } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { describe, expect, test } from "vitest";
import { pageLanguage } from "../language.ts";
import { closeFence } from "./fences.ts";
import { TYPING_KEYS } from "./keys.ts";
import { keepCounting } from "./lists.ts";
import { insertTable, TABLE_EDITS } from "./tables.ts";

const COMMANDS = {
  "⏎": (target) => TYPING_KEYS.Enter(target) || insertNewlineAndIndent(target),
  "↵": TYPING_KEYS["Shift-Enter"],
  "⇥": TYPING_KEYS.Tab,
  "⇤": TYPING_KEYS["Shift-Tab"],
  "↓": moveLineDown,
  "⌫": ({ state, dispatch }) => dispatch(state.update(state.replaceSelection(""), { userEvent: "delete.selection" })),
};

/** The caret is written as ‸, and a selection between « and ». */
function pressing(marked: string, keys: Iterable<unknown>): string {
  const text = marked.replace("‸", "«»");
  let state = EditorState.create({
    doc: text.replace(/[«»]/g, ""),
    selection: { anchor: text.indexOf("«"), head: text.indexOf("»") - 1 },
    extensions: [pageLanguage, indentUnit.of("    "), keepCounting],
  });
  const dispatch = (transaction) => {
    state = transaction.state;
  };
  for (const key of keys) {
    const command = typeof key === "function" ? key : COMMANDS[key];
    if (command) command({ state, dispatch });
    else dispatch(state.update(closeFence(state, state.selection.main.head, key) ?? state.replaceSelection(key)));
  }
  const { from, to } = state.selection.main;
  return `${state.sliceDoc(0, from)}«${state.sliceDoc(from, to)}»${state.sliceDoc(to)}`.replace("«»", "‸");
}

const cases = (rows: string[][]) =>
  test.each(rows)("%j and %s make %j", (before, keys, made) => expect(pressing(before, keys)).toBe(made));

describe("fences", () =>
  cases([
    ["‸\n\nText", "```py⏎if a:⏎    b⏎```⏎c", "```py\nif a:\n    b\n```\nc‸\n\nText"],
    ["‸\n\nText", "```⏎a", "```\na‸\n```\n\nText"],
    ["‸\n\n```\nold\n```", "~~~⏎a", "~~~\na‸\n~~~\n\n```\nold\n```"],
    ["‸\n\n```\nold\n```", "```⏎a", "```\na‸\n```\n\n```\nold\n```"],
    ["```js‸\nold\n```\n\n```\nold\n```", "⏎a", "```js\na‸\nold\n```\n\n```\nold\n```"],
    ["```\n\ta‸\n\nText", "⏎```", "```\n\ta\n```‸\n\nText"],
    ["````\n  a‸\n````", "⏎```", "````\n  a\n  ```‸\n````"],
    ["- ‸", "```⏎a⏎    b⏎```", "- ```\n  a\n      b\n  ```‸"],
    ["> ‸", "```⏎a⏎⏎⇥b⏎```⏎c", "> ```\n> a\n> \n>     b\n> ```\n> c‸"],
    ["```\n- a‸\n```", "⏎b", "```\n- a\nb‸\n```"],
    ["```\n> a‸\n```", "⏎b", "```\n> a\nb‸\n```"],
  ]));

describe("lists and their numbers", () =>
  cases([
    ["‸", "1. a⏎b⏎⇥c⏎d⏎⇤e", "1. a\n2. b\n    1. c\n    2. d\n3. e‸"],
    ["1. a\n2. b\n«3. c\n4. d»\n5. e", "⇥", "1. a\n2. b\n«    1. c\n    2. d»\n3. e"],
    ["1. a\n   1. b‸\n   2. c\n2. d", "⇤", "1. a\n2. b‸\n   1. c\n3. d"],
    ["1. a\n   1. b\n2. c‸\n   more\n3. d", "⇥", "1. a\n   1. b\n   2. c‸\n      more\n2. d"],
    ["1. a\n   - b‸", "⏎⏎c", "1. a\n   - b\n2. c‸"],
    ["3) a‸\n4) b", "⏎c", "3) a\n4) c‸\n5) b"],
    ["1. a‸\n1. b", "⏎c", "1. a\n1. c‸\n1. b"],
    ["8. a‸\n9. b\n   - c", "⏎d", "8. a\n9. d‸\n10. b\n    - c"],
    ["100. a\n101. b‸", "⇥", "100. a\n     1. b‸"],
    ["1. [x] a‸", "⏎b", "1. [x] a\n2. [ ] b‸"],
    ["- a‸ b", "⏎", "- a\n- ‸b"],
    ["- ‸a", "⏎", "- \n- ‸a"],
    ["- a‸\n  - b", "⏎c", "- a\n  - c‸\n  - b"],
    ["- a\n\n- b‸", "⏎c", "- a\n\n- b\n- c‸"],
    ["- a‸\n- b", "⇥⇤", "- a‸\n- b"],
    ["- a\n\t- b\n- c‸", "⏎⇥d⏎⇥e", "- a\n\t- b\n- c\n\t- d\n\t\t- e‸"],
    ["> 1. a‸", "⏎⇥b", "> 1. a\n>     1. b‸"],
    ["- a‸", "↵b", "- a\n  b‸"],
    ["1. a\n«2. b\n»3. c\n4. d", "⌫", "1. a\n‸2. c\n3. d"],
    ["«1. a\n»2. b\n3. c", "⌫", "‸1. b\n2. c"],
    ["1. a‸\n2. b\n3. c", "↓", "1. b\n2. a‸\n3. c"],
    ["1. a\n«5. b\n»9. c", "⌫", "1. a\n‸9. c"],
  ]));

describe("Enter twice leaves a list or a quote, and what follows is a paragraph", () =>
  cases([
    ["- a‸", "⏎⏎b", "- a\n\nb‸"],
    ["- [ ] a‸", "⏎⏎b", "- [ ] a\n\nb‸"],
    ["1. a‸\n2. b", "⏎⏎c", "1. a\n\nc‸\n\n2. b"],
    ["- a\n    - b‸", "⏎⏎⏎c", "- a\n    - b\n\nc‸"],
    ["> a‸", "⏎b⏎⏎c", "> a\n> b\n\nc‸"],
    ["> a‸", "↵↵b", "> a\n> \n> b‸"],
    ["> > a‸", "⏎⏎b", "> > a\n>\n> b‸"],
    ["> - a‸", "⏎⏎b", "> - a\n>\n> b‸"],
    ["- ‸", "⏎a", "a‸"],
  ]));

const HEAD = "| a | b |\n| - | - |\n";

describe("tables", () => {
  cases([
    [`| a‸ | b |\n| - | - |\n| c | d |`, "⇥⇥", `${HEAD}| «c» | d |`],
    [`${HEAD}| c | d‸ |`, "⇥e⇥f", `${HEAD}| c | d |\n| e | f‸ |`],
    [`${HEAD}| ‸c | d |`, "⇤", "| a | «b» |\n| - | - |\n| c | d |"],
    [`${HEAD}| c‸ \\| x | d |`, "⇥", `${HEAD}| c \\| x | «d» |`],
    [`${HEAD}| c‸`, "⇥d", `${HEAD}| c | d‸ |`],
    ["a | b\n--|--\nc‸ | d", "⇥", "a | b\n--|--\nc | «d»"],
    [`${HEAD}| c | d‸ |`, "⏎e⏎⏎f", `${HEAD}| c | d |\n|  | e |\n\nf‸`],
    [`${HEAD}| c‸ | d |`, "↵e", `${HEAD}| c<br>e‸ | d |`],
    ["‸", "| a | b |⏎| - | - |⏎| c | d |⏎⏎e", `${HEAD}| c | d |\n\ne‸`],
    ["‸", "| a⇥b |⇥c", "| a | b |\n| --- | --- |\n| c‸ |  |"],
    ["> | a |\n> | - |\n> | b‸ |", "⇥c", "> | a |\n> | - |\n> | b |\n> | c‸ |"],
  ]);

  test.each([
    ["rowAbove", `${HEAD}| c | d‸ |`, `${HEAD}|  | ‸ |\n| c | d |`],
    ["rowBelow", "| a‸ | b |\n| - | - |\n| c | d |", `${HEAD}| ‸ |  |\n| c | d |`],
    ["columnLeft", `${HEAD}| c | d‸ |`, "| a |  | b |\n| - | --- | - |\n| c | ‸ | d |"],
    ["columnRight", `${HEAD}| c | d‸ |`, "| a | b |  |\n| - | - | --- |\n| c | d | ‸ |"],
    ["columnLeft", "a‸ | b\n--|--", "| ‸ | a | b\n| --- | --|--"],
    ["columnRight", "a | b‸\n--|--", "a | b | ‸ |\n--|-- | --- |"],
    ["deleteRow", `${HEAD}| c‸ | d |\n| e | f |`, "| a | b |\n| - | - |‸\n| e | f |"],
    ["deleteRow", "| a‸ | b |\n| - | - |", "| a‸ | b |\n| - | - |"],
    ["deleteColumn", `${HEAD}| c‸ | d |`, "| b |\n| - |\n|‸ d |"],
  ])("%s turns %j into %j", (name, before, made) => expect(pressing(before, [TABLE_EDITS[name].run])).toBe(made));

  test("a new table stands apart from the text around it", () => {
    expect(pressing("a‸\nb", [insertTable, "c", "⇥", "d"])).toBe("a\n\n| c | d‸ |\n| --- | --- |\n|  |  |\n\nb");
  });
});
