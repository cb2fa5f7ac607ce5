import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { findSection, headingsOf, sectionPointer, titleOf } from "./outline.ts";

test("headings are those that a CommonMark parser finds at the top level", async () => {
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
    ...["- item\n  # inside\n", "- item\n  ```\n  # code\n  ```\n\n", "- item\n---\n"],
  );
  await fc.assert(
    fc.property(fc.array(block, { maxLength: 8 }), (blocks) => {
      const text = blocks.join("");
      const expected = parser
        .parse(text, {})
        .flatMap(({ type, level, tag }, index, tokens) =>
          type === "heading_open" && level === 0 ? [`${tag} ${tokens[index + 1].content.replace(/\s+/g, " ")}`] : [],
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
  expect(section("plan")).toBe("# Plan\n## Risks\nx\n");
  expect(titleOf("a.md", page)).toBe("Launch");
});

test("P2: twins and missing headings are errors", () => {
  expect(() => section("Risks")).toThrow(expect.objectContaining({ code: "AMBIGUOUS" }));
  expect(() => section("not one")).toThrow(expect.objectContaining({ code: "POINTER_GONE" }));
  const headings = headingsOf(page);
  const names = headings.map((heading) => sectionPointer("a.md", headings, heading)?.heading.join(">"));
  expect(names).toEqual(["Plan", "Plan>Risks", "Notes", "Notes>Risks", "I/O", undefined, undefined]);
});
