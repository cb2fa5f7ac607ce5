import * as fc from "fast-check";
import { expect, test } from "vitest";
import { pagePassages } from "./page-passages.ts";

const cut = (page: string) => pagePassages("name", page).map(({ headings, text }) => [...headings, text].join(" > "));

test.each([
  ["a\nb\n\nc", ["a\nb", "c"]],
  ["# A\na\n## B\n\nb\n# C\nc", ["A > a", "A > B > b", "C > c"]],
  ["# A\n## B\n## C\nc", ["A > B > ## B", "A > C > c"]],
  ["```sh\n# no\n\nb\n```\nc", ["```sh\n# no\n\nb\n```", "c"]],
  ["Steps:\n\n- a\n- b\n\nc", ["Steps:\n\n- a\n- b", "c"]],
  ["---\ntags: x\n---\na", ["a", "---\ntags: x\n---"]],
  ['<a id="x"></a>\n\na\n\nb\n\n</div>', ['<a id="x"></a>\n\na', "b\n\n</div>"]],
  ["# A\n- ## B\n  b\n- c\n\nd", ["A > B >   b", "A > - c", "A > d"]],
  ["# A\n$$\nx\n=\ny\n$$", ["A > $$\nx\n=\ny\n$$"]],
  ["\n \n", []],
])("the passages of %j", (page, expected) => expect(cut(page)).toEqual(expected));

test("a long block is cut at lines, else at sentences", () => {
  for (const sentence of ["- An item of a list\n", "One more sentence. ", "这是一个句子。"]) {
    const texts = cut(sentence.repeat(1000));
    expect(texts.length).toBeGreaterThan(2);
    for (const text of texts) expect(sentence.repeat(1000).startsWith(text) && text.length <= 3000).toBe(true);
  }
});

test("every word outside a heading is in exactly one passage", async () => {
  const piece = fc.constantFrom("w", "w ".repeat(900), ":", "\n", "\n\n", "\n# H\n", "\n```\n", "\n- ", "    ", "。");
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const page = `x\n\n${pieces.join("")}`.replace(/^-\s*$/gm, "- w");
      const words = (text: string) => text.split("w").length - 1;
      const passages = pagePassages("name", page);
      expect(words(passages.map(({ text }) => text).join(""))).toBe(words(page));
      for (const { spot, text } of passages) expect(page.slice(spot.from, spot.to)).toBe(text);
    }),
    { seed: 8, numRuns: 300 },
  );
});
