import { posix } from "node:path";
import * as fc from "fast-check";
import { parse } from "parse5";
import { expect, test } from "vitest";
import { INDEX_ATTRIBUTE } from "../marks.ts";
import { attribute, childElements } from "./elements.ts";
import { prepare } from "./prepare.ts";

const FILES: Record<string, string> = {
  "a.png": "A",
  "css/b.png": "B",
  "css/main.css": `@import "more.css" print; p { background: url(b.png) } q::before { content: "url(b.png)</style>" }`,
  "css/more.css": `@import url(main.css); i { color: red }`,
  "app.js": `import "./lib.js"; export default "./not-a-file.js"`,
  "lib.js": `import "./app.js"; // lib's words`,
  "icons.svg": `<?xml version="1.0"?><svg><linearGradient id="g"/><symbol id="unused"/>
    <symbol id="a" onload="run()"><script>run()</script><path fill="url(#g)" stroke="#fff"/></symbol></svg>`,
};

function prepared(plain: string, allowed: string[] | null = null) {
  const load = async (from: string, url: string) => {
    const path = posix.join(posix.dirname(from), url);
    const text = FILES[path];
    return text ? { path, text: async () => text, dataUrl: async () => `data:,${text}` } : undefined;
  };
  return prepare({ path: "a.html", plain, allowed, load, runtime: "ours()" });
}

const unmarked = async (plain: string, allowed?: string[]) =>
  (await prepared(plain, allowed)).html.replace(/ data-onlythis-element="\d+"/g, "");

test.each([
  ["<ul>\n<li>a\n<li>a\n</ul>", "li", ["<li>a", "<li>a"]],
  ["<table> <tr><td>a</table>", "tbody", ["<tr><td>a"]],
  ["<body><p>a</p></body><p>b</p>", "body", ["<body><p>a</p></body><p>b</p>"]],
  [`<p title="<p>">😀</p><!-- <p> --><template><p></p></template>`, "p", [`<p title="<p>">😀</p>`]],
  ["<div><template shadowrootmode=open><p>a</p></template><p>b</p></div>", "p", ["<p>a</p>", "<p>b</p>"]],
])("P1: in %j, the passages of %s are %j", async (plain, tag, passages) => {
  const { elements } = await prepared(plain);
  expect(elements.filter((each) => each.tag === tag).map(({ from, to }) => plain.slice(from, to))).toEqual(passages);
});

test("P1: however tags are nested, a passage holds every word that its element has in the frame", async () => {
  const tags = ["b", "a", "p", "div", "li", "table", "tr", "td", "form", "body", "button"];
  const piece = fc.constantFrom("word", "word", "word", ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]));
  const wordsOf = (node): string[] => node.value?.match(/w\d+w/g) ?? node.childNodes?.flatMap(wordsOf) ?? [];
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 25, size: "max" }), async (pieces) => {
      const plain = pieces.map((each, at) => (each === "word" ? ` w${at}w ` : each)).join("");
      const { html, elements } = await prepared(plain);
      // The browser parses our output, which need not give the tree that we printed.
      const check = (element) => {
        const { from = 0, to } = elements[attribute(element, INDEX_ATTRIBUTE) ?? -1] ?? {};
        for (const word of wordsOf(element)) expect(plain.slice(from, to)).toContain(word);
        childElements(element).forEach(check);
      };
      childElements(parse(html)).forEach(check);
    }),
    { seed: 20, numRuns: 500 },
  );
});

test.each([
  [`<img src="a.png">`, `<img src="data:,A">`],
  [`<img src="gone.png">`, `<img src="data:,">`],
  [`<img srcset="a.png, css/b.png 2x,https://x.test/a,b 3x">`, `srcset="data:,A , data:,B 2x, https://x.test/a,b 3x"`],
  [`<p style="mask:image-set('a.png' 1x);fill:url(#a)">`, `mask:image-set(&quot;data:,A&quot; 1x);fill:url(#a)`],
  [`<template><img src=a.png></template>`, `<img src="data:,A">`],
  [`<link rel=stylesheet href=css/main.css>`, `url("data:,B") } q::before { content: "url(b.png)<\\/style>" }`],
  [`<link rel=stylesheet href=css/main.css>`, `${encodeURIComponent("i { color: red }")}" print;`],
  [`<a href="//x.test/a">`, `<a href="#" data-onlythis-href="//x.test/a">`],
  ["<link-card>a</link-card><embed-box></embed-box>", "<link-card>a</link-card><embed-box>"],
])("%s is shown with %s", async (plain, shown) => {
  expect(await unmarked(plain)).toContain(shown);
});

test("A5: until scripts are allowed, only ours is there, and no tag that could make a connection", async () => {
  const hidden = `<form><math><mtext></form><form><mglyph><style></math><link rel=preconnect href=//x.test><iframe>`;
  const html = await unmarked(
    `<script>theirs()</script><svg><script>theirs()</script></svg><iframe></iframe>${hidden}`,
  );
  expect(html).not.toMatch(/theirs|<link|<iframe/);
  expect(html).toMatch(/^<!doctype html><html><head>.*script-src 'nonce-(.+?)'"><script nonce="\1">ours\(\)/);
});

test("A5: a script file is named to the person, and given only once it is allowed by name", async () => {
  const plain = `<script type=module src=app.js></script><script src=lib.js></script><script type=text/x src=lib.js></script>`;
  expect(await prepared(plain)).toMatchObject({ hasScripts: true, scriptFiles: ["app.js", "lib.js"] });
  expect(await unmarked(plain, ["app.js"])).not.toContain("words");
  const html = decodeURIComponent(await unmarked(plain, ["app.js", "lib.js"]));
  expect(html).toContain(`import "@mock-up/app.js"; // lib's words`);
  expect(html).toContain(`export default "./not-a-file.js"`);
});

test("a sprite's shape is brought in once, with what it uses and nothing that runs", async () => {
  const html = await unmarked(`<svg><use href="icons.svg#a"/></svg><svg><use xlink:href="icons.svg#a"/></svg>`, []);
  expect(html.slice(html.indexOf("<body>")).replaceAll("onlythis-sprite-0-", "0-")).toBe(
    `<body><svg><use href="#0-a"></use><defs><symbol id="0-a"><path fill="url(#0-g)" stroke="#fff"></path></symbol>` +
      `<linearGradient id="0-g"></linearGradient></defs></svg><svg><use href="#0-a"></use></svg></body></html>`,
  );
});

test("an import map may name local files and folders, which are allowed like any other", async () => {
  const map = JSON.stringify({ imports: { lib: "./lib.js", "~/": "./", far: "https://x.test/far.js" } });
  const plain = `<script type=importmap>${map}</script><script type=module>import "lib"; import "~/app.js"; import "far"</script>`;
  expect((await prepared(plain)).scriptFiles).toEqual(["app.js", "lib.js"]);
  const html = await unmarked(plain, ["app.js", "lib.js"]);
  expect(html).toContain(`import "@mock-up/lib.js"; import "@mock-up/app.js"; import "far"`);
  expect(html).toContain(`"far":"https://x.test/far.js"`);
});
