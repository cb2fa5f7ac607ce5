import * as fc from "fast-check";
import { expect, test } from "vitest";
import { markdownToHtml } from "./html.ts";

test.each([
  ["[[Plan#Risks]]", '<a data-link="Plan#Risks" data-as="wikilink">Plan › Risks</a>'],
  ["![[a.png|300]]", '<span data-embed="a.png" data-as="wikilink" data-label="300">'],
  ["`[[not a link]]`", "<code>[[not a link]]</code>"],
  ["a\n\n> - [x] done", 'aria-label="done" data-line="2" checked>done'],
  ["> [!warning] Mind *this*\n> body", '<div class="md-callout-title">Mind <em>this</em></div><p>body</p>'],
  ["> [!faq]- Why\n> > quoted", "</blockquote>\n</details>"],
  ["a[^1]\n[^1]: note", '<p class="md-footnote"><sup class="md-footnote-mark">1</sup> note</p>'],
  ["$a_1 * b_2 *$", '<span data-maths="inline">a_1 * b_2 *</span>'],
  ["$$\na\n=\nb\n$$", '<span data-maths="display">\na\n=\nb\n</span>'],
  ["---\ndue: 1\n---\ntext", '<pre class="md-front-matter">due: 1</pre>\n<p>text</p>'],
  ["| a |\n| - |\n| b<br>c |", "<td>b<br>c</td>"],
  ["**注意：**这里", "<strong>注意：</strong>这里"],
  ["==a *b*==", "<mark>a <em>b</em></mark>"],
  ["见 onlythis://p/a.md?v=1#L2。", 'data-link="onlythis://p/a.md?v=1#L2"'],
  ["see plan.md", "<p>see plan.md</p>"],
])("%j renders", (text, html) => {
  expect(markdownToHtml(text)).toContain(html);
});

const PIECES = [
  ...["[[", "]]", "![[", "[", "](", ")", "![", "|", "$", "$$", "`", "```", "==", "> [!note] ", "> [!", "]", "- [ ] "],
  ...["[^", "]: ", "---\n", "\n", "\n\n", "| a |\n| - |\n| ", "<br", ">", "<", '"', "'", " ", "a", "&quot;", "\\"],
  ...['" onerror="x', "<script>", "<img src=x>", "javascript:x", "https://example.com/a"],
];
const TAG = /^<\/?([a-z\d]+)((?: [a-z-]+(?:="[^"<>]*")?)*)>$/;
const TAGS =
  /^(p|a|span|sup|br|hr|h\d|[uo]l|li|input|pre|code|div|details|summary|blockquote|table|t[rdh]|thead|tbody|mark)$/;
const ATTRIBUTES = /^(class|type|checked|open|start|tabindex|aria-label|data-[a-z]+)$/;

test("A5: no text can make a tag or an attribute that runs or fetches", async () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 14, size: "max" }).map((pieces) => pieces.join(""));
  const property = fc.property(texts, (text) => {
    for (const tag of markdownToHtml(text).match(/<[^>]*>?/g) ?? []) {
      const [, name = tag, attributes = ""] = TAG.exec(tag) ?? [];
      expect(name).toMatch(TAGS);
      for (const attribute of attributes.replace(/="[^"]*"/g, "").match(/\S+/g) ?? [])
        expect(attribute).toMatch(ATTRIBUTES);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 5000 });
});
