import { expect, test } from "vitest";
import { card } from "../../../model/board/testing/boards.ts";
import { keptApart } from "./export-apart.ts";
import { boardMarkdown } from "./markdown.ts";

test.for([
  ["````js\nrun()\n```\n", "````js\nrun()\n```\n````"],
  ["Shown\n\n<!-- draft", "Shown\n\n<!-- draft\n-->"],
  ["%%\ndraft", "%%\ndraft\n%%"],
  ["<pre>\nrun()", "<pre>\nrun()\n</pre>"],
  ["```\nrun()\n```", "```\nrun()\n```"],
  ["- ```\n  run()", "- ```\n  run()"],
])("in an export, %j does not run on over the next card", ([text, expected]) => {
  expect(keptApart(text, new Set())).toBe(expected);
});

test("in an export, like cards keep their own footnotes and link addresses", () => {
  const text = "A[^1] [b][Docs] [docs] ![docs][] [docs](x) `[^1]` [c]\n\n[^1]: Note\n\n[docs]: https://example.com";
  const taken = new Set<string>();
  expect(keptApart(text, taken)).toBe(text);
  expect(keptApart(text, taken)).toBe(
    "A[^1-2] [b][docs-2] [docs][docs-2] ![docs][docs-2] [docs](x) `[^1]` [c]\n\n[^1-2]: Note\n\n[docs-2]: https://example.com",
  );
  expect(keptApart(text, taken)).toContain("[^1-3]: Note");
});

test.for([
  ["**Web app**\n\nWhat it is for.", "Web app"],
  ["~~Use **JWT** now~~ or not", "~~Use JWT now~~ or not"],
  ["- [the plan](plan.md) for `a_b`", "the plan for a\\_b"],
  ["$x_1$ ![Logo](logo.png)", "$x_1$ Logo"],
  ["1\\. First", "1\\. First"],
])("a connection names the card %j as it reads", ([text, name]) => {
  const cards = [{ ...card("a", 0, 0), text }, card("b", 400, 0)];
  const markdown = boardMarkdown({ cards, edges: [{ id: "e", fromNode: "a", toNode: "b", label: "a*b" }] });
  expect(markdown.split("\n").at(-1)).toBe(`- ${name} → text of b: a\\*b`);
});
