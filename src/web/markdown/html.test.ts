import * as fc from "fast-check";
import { expect, test } from "vitest";
import { AUTHORED, markdownToHtml } from "./html.ts";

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
  ["a\nb  \nc", 'a<br class="md-soft-break">\nb<br>\nc'],
  ["$HOME/$USER &copy;", "<p>$HOME/$USER ©</p>"],
  ["```math\nx<y\n```", '<span data-maths="display">x&lt;y\n</span>'],
  ["at www.a.com.", '<a data-link="http://www.a.com" data-as="url">www.a.com</a>.'],
  ["[www.a.com](b.md)", '<p><a data-link="b.md" data-as="url">www.a.com</a></p>'],
  ["> |a|\n> |-:|\n> |1|*2*|3\\|4|", '<td align="right">1</td>\n<td><em>2</em></td><td>3|4</td></tr>'],
  ["#a/b #12 c#d", '<p><span class="md-tag">#a/b</span> #12 c#d</p>'],
  ["a%%b%%<!-- c -->d ^id", "<p>ad </p>"],
  ["%%\nhidden\n%%\nshown\n\n%%\nopen", '<p>shown</p>\n<p class="md-note">%%<br>open</p>'],
  ["- שלום\n\n- hello", '<ul dir="rtl">\n<li>\n<p>שלום</p>\n</li>\n<li dir="ltr">'],
  ["a^[b *c*]", 'a<span class="md-footnote">[b <em>c</em>]</span>'],
  [":+1::tada: 好:x:", '<p><span data-emoji="">:+1:</span><span data-emoji="">:tada:</span> 好<span data-emoji="">:x:'],
  ["1:100:5 std::thread::spawn `:x:`", "<p>1:100:5 std::thread::spawn <code>:x:</code></p>"],
  ["Vec<T>", 'Vec<span class="md-note">&lt;T&gt;</span>'],
])("%j renders", (text, html) => {
  expect(markdownToHtml(text).replace(/ data-line="\d+"(?! checked)/g, "")).toContain(html);
});

test("a part of a page has the page's definitions", () => {
  const definitions = new Map([["the plan", "plan.md"]]);
  expect(markdownToHtml("[The  Plan]", { definitions, isInline: true })).toBe(
    '<a data-link="plan.md" data-as="url">The  Plan</a>',
  );
});

const PIECES = [
  ...["[[", "]]", "![[", "[", "](", ")", "![", "|", "$", "$$", "`", "```", "==", "> [!note] ", "> [!", "]", "- [ ] "],
  ...["[^", "]: ", "---\n", "\n", "\n\n", "| a |\n| - |\n| ", "<br", ">", "<", '"', "'", " ", "a", "&quot;", "\\"],
  ...['" onerror="x', "<script>", "<img src=x>", "javascript:x", "https://example.com/a"],
  ...["<div ", "<a ", "=", '="', "<!--", "-->", "</a>", "<svg>", "%%", "#"],
];
const TAG = /^<\/?([a-z\d]+)((?: [a-z-]+(?:="[^"<>]*")?)*)>$/;
const TAGS =
  /^(p|a|span|sup|br|hr|h\d|[uo]l|li|input|pre|code|div|details|summary|blockquote|table|t[rdh]|thead|tbody|mark)$/;
const ATTRIBUTES = /^(class|type|checked|open|start|tabindex|aria-label|data-[a-z]+)$/;

test("A5: no text can make a tag or an attribute that runs or fetches, but for one that is marked for the sanitiser", async () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 14, size: "max" }).map((pieces) => pieces.join(""));
  const property = fc.property(texts, (text) => {
    for (const tag of markdownToHtml(text).match(/<[^<>]*>?/g) ?? []) {
      if (new RegExp(`^<(a|div|img) ${AUTHORED}`).test(tag)) continue;
      const [, name = tag, attributes = ""] = TAG.exec(tag) ?? [];
      expect(name).toMatch(TAGS);
      for (const attribute of attributes.replace(/="[^"]*"/g, "").match(/\S+/g) ?? [])
        expect(attribute).toMatch(ATTRIBUTES);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 5000 });
});
