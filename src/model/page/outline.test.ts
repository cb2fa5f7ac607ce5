import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { findSection, headingsOf, sectionPointer, titleOf } from "./outline.ts";

test("headings are those that a CommonMark parser finds, in quotes and lists too", async () => {
  const parser = new MarkdownIt("commonmark");
  const block = fc.constantFrom(
    ...["# A\n", "## B ##\n", "   ### C#\n", "#no\n\n", "text\n", "text\n===\n", "two\nlines\n---\n", "\n", "***\n"],
    ...[
      "```sh\n# comment\n```\n",
      "~~~~\n~~~\n# in\n~~~~\n",
      "\n    # code\n\n",
      "> # quoted\n\n",
      "<!--\n# no\n-->\n",
    ],
    ...['<img src="a"/>\n', "> <br />\n> # in\n\n"],
    ...["- item\n  # inside\n", "- item\n  ```\n  # code\n  ```\n\n", "- item\n---\n"],
  );
  await fc.assert(
    fc.property(fc.array(block, { maxLength: 8 }), (blocks) => {
      const text = blocks.join("");
      const expected = parser
        .parse(text, {})
        .flatMap(({ type, tag }, index, tokens) =>
          type === "heading_open" ? [`${tag} ${tokens[index + 1].content.replace(/\s+/g, " ")}`] : [],
        );
      expect(headingsOf(text).map(({ level, text }) => `h${level} ${text}`)).toEqual(expected);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

const page =
  "---\ntitle: 'Launch'\n# not one\n---\n# Plan\n## Risks\nx\n# Notes\n## Risks\ny\n## I/O\n## Twin\n## Twin\n";
const section = (...heading) => page.slice(findSection(page, heading).from, findSection(page, heading).to);

test("P1: a section is found by its path or a unique tail", () => {
  expect(section("Plan", "Risks")).toBe("## Risks\nx\n");
  expect(section("I", "O")).toBe("## I/O\n");
  expect(titleOf("a.md", page)).toBe("Launch");
});

test("P2: twins and missing headings are errors", () => {
  expect(() => section("Risks")).toThrow(expect.objectContaining({ code: "AMBIGUOUS" }));
  expect(() => section("not one")).toThrow(expect.objectContaining({ code: "POINTER_GONE" }));
  const headings = headingsOf(page);
  const names = headings.map((heading) => sectionPointer("a.md", headings, heading)?.heading.join(">"));
  expect(names).toEqual(["Plan", "Plan>Risks", "Notes", "Notes>Risks", "I/O", undefined, undefined]);
});

/** The section is written between « and ». */
test.each([
  ["A", "«## A\n$$\\begin{aligned}\nx\n=\ny\n\\end{aligned}$$\n»## B\n"],
  ["A", "«## A\nso\n$$\\begin{aligned}\nx\n=\ny\n\\end{aligned}$$\n»## B\n"],
  ["A", "«## A\n»- ## B\n  - secret\n"],
  ["B", "## A\n«- ## B\n  - secret\n»- other\n"],
  ["B", "## A\n«> ## B\n> b\n»\nafter\n"],
  ["A", "«## A\n> ### B\n\nafter\n»## C"],
  ["A", "«## A\n%%\n\n## Hidden\n%%\nmore\n»## B\n"],
  ["A", "«## A\na %% note\n%%\n»## B\n"],
  ["A", "«## A\n> $$\n> x\n»## B\n"],
  ["A", "---\n«# A\ntext\n\n---\n»# B\n"],
  ["A", "---\nnever: closed\n\n«# A\n»"],
  ["A", "---\n\n# comment\nkey: 1\n\n---\n«## A\n»"],
  ["Risks", "«## Risks <!-- check -->\nx\n»## B"],
  ["Risks", "«## Risks %%check%%\nx\n»## B"],
  ["Risks <!-- check -->", "«## Risks <!-- check -->\nx\n»## Risks\n"],
  ["`<!-- a -->`", "«## `<!-- a -->`\n»"],
])("P1: the section %s of %j", (name, marked) => {
  const range = { from: marked.indexOf("«"), to: marked.indexOf("»") - 1 };
  expect(findSection(marked.replace(/[«»]/g, ""), [name])).toMatchObject(range);
});

test.each(["## C#", "## c", "## *C*", "## C:"])("P9: the section C is not %j", (text) => {
  expect(() => findSection(text, ["C"])).toThrow(expect.objectContaining({ code: "POINTER_GONE" }));
});

test.each(["```", "%%", "<!--", "$$", "</details>", "<pre>"])(
  "P9: %s left open above a heading hides the end",
  (mark) => {
    const text = `## A\n${mark}\n## B\nsecret\n`;
    expect(() => findSection(text, ["A"])).toThrow(expect.objectContaining({ code: "AMBIGUOUS" }));
  },
);

test.each([
  ["---\ntitle: 'It''s done'\n---\n", "It's done"],
  ['---\ntitle: "A \\"b\\"" # why\n---\n', 'A "b"'],
  ["---\ntitle: C# tips # why\n---\n", "C# tips"],
  ["---\n# Plan\ntext\n\n---\n", "Plan"],
])("the title of %j is %s", (text, title) => expect(titleOf("a.md", text)).toBe(title));
