import type { Locator, Page } from "@playwright/test";
import { expect, test } from "../harness/index.ts";
import { caretAfter, editorOf, expectFile, expectLoaded, lineWith, openPage, PIXEL, patch } from "./editor.ts";

const linesOf = (page: Page): Locator => editorOf(page).locator(".cm-line").filter({ hasText: /\S/ });

/** A point in a word as it is drawn now, `along` its width. */
const placeOf = (page: Page, word: string, along = 0.5) =>
  editorOf(page).evaluate(
    (editor, { word, along }): [number, number] => {
      const texts = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && !texts.currentNode.textContent?.includes(word));
      const range = new Range();
      const at = texts.currentNode.textContent?.indexOf(word) ?? 0;
      range.setStart(texts.currentNode, at);
      range.setEnd(texts.currentNode, at + word.length);
      const { x, y, width, height } = range.getBoundingClientRect();
      return [x + width * along, y + height / 2];
    },
    { word, along },
  );

test("W3: wrapped paragraphs run on and are edited in place, unless their vault says otherwise", async ({
  desk,
  page,
}) => {
  const text = "one\ntwo  \nthree\n\n> [!note] Title\n> four\n> five\n\n1. six\n   seven\n1. 中文\n   句子\n\nend\n";
  await openPage(desk, page, text);
  await expect(linesOf(page)).toHaveText([
    "one two",
    "three",
    "Title",
    "four five",
    "1. six seven",
    "2. 中文句子",
    "end",
  ]);

  // A break and the marks after it are one step for the caret. A new break shows until the caret leaves.
  await caretAfter(page, "five");
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("!");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("?");
  await caretAfter(page, "句子");
  for (let step = 0; step < 2; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.insertText("的");
  await caretAfter(page, "end");
  await page.keyboard.type("\nmore");
  await expect(linesOf(page).last()).toHaveText("more");
  await page.keyboard.press("ControlOrMeta+Home");
  await expect(linesOf(page).last()).toHaveText("end more");
  await expectFile(desk, `${text.replace("four\n> ", "four!\n> ?").replace("句", "的句")}more\n`);

  desk.write("vault/.obsidian/app.json", "{}");
  await openPage(desk, page, "one\ntwo\n\n![[../plan]]\n", "vault/note.md");
  await expect(lineWith(page, "one").first()).toHaveText("one");
  await expect(page.locator(".md-embed p").first()).toHaveJSProperty("innerText", "one two\nthree");
  desk.write("vault/.obsidian/app.json", '{ "strictLineBreaks": true }');
  await expect(lineWith(page, "one").first()).toHaveText("one two");
});

test("a vault's damaged settings are named, with the place, until they are mended", async ({ desk, page }) => {
  desk.write("vault/.obsidian/app.json", '{ "strictLineBreaks": true,\n}');
  await openPage(desk, page, "one\ntwo\n", "vault/note.md");
  const notice = page.getByRole("status", { name: "Notice" });
  await expect(notice).toContainText("app.json is not valid JSON at line 2, column 1");
  desk.write("vault/.obsidian/app.json", '{ "strictLineBreaks": true }');
  await expect(notice).toBeHidden();
});

const README = `<div align="center">
<picture><source media="(prefers-color-scheme: dark)" srcset="dark.png"><img src="light.png" alt="Logo" width="40"></picture>

[![Build](https://badges.example/a.svg)](https://example.com) [![Version][badge]](https://example.com)

</div>

<!-- a secret
of two lines -->

Press <kbd>Esc</kbd> &amp; H<sub>2</sub>O<!-- secret --> in $HOME/$USER, Vec<T> :tada: :nope: #idea ^b1

<details><summary>More</summary>

- [ ] inner task

</details>

> [!faq]- Why
> because

مرحبا بالعالم

[badge]: https://badges.example/b.svg
`;

test("A5: HTML reads as on GitHub in a page and on a card, and Obsidian's marks as there", async ({ desk, page }) => {
  for (const name of ["light.png", "dark.png"]) desk.write(name, PIXEL);
  await openPage(desk, page, README);
  async function expectRead(scope: Locator): Promise<void> {
    const logo = scope.getByRole("img", { name: "Logo" });
    await expectLoaded(logo);
    await expect(logo).toHaveCSS("width", "40px");
    await expect(logo).toHaveCSS("text-align", /center/);
    await expect(scope.getByRole("button", { name: /badges.example/ })).toHaveText([/^Build /, /^Version /]);
    await expect(scope.locator("kbd, sub, .md-tag")).toHaveText(["Esc", "2", "#idea"]);
    await expect(scope).toContainText("Press Esc & H2O in $HOME/$USER, Vec<T> 🎉 :nope:");
    await expect(scope).not.toContainText("secret");
    await expect(scope.getByText("مرحبا")).toHaveCSS("direction", "rtl");
    await expect(scope.getByText("because")).toBeHidden();
    await expect(scope.getByText("inner task")).toBeHidden();
  }
  const editor = editorOf(page);
  await expectRead(editor);
  await expect(editor.locator(".page-block-id")).toHaveText("^b1");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(editor.getByRole("img", { name: "Logo" })).toHaveAttribute("src", /dark\.png/);

  await editor.getByText("More").click();
  await editor.getByRole("checkbox").click();
  await expectFile(desk, README.replace("[ ]", "[x]"));
  await expect(editor.getByText("inner task")).toBeVisible();
  await editor.getByText("Why").click();
  await expect(editor.getByText("because")).toBeVisible();

  const card = { id: "a", type: "text", x: 0, y: 0, width: 700, height: 500, text: README };
  desk.write("board.canvas", JSON.stringify({ nodes: [card], edges: [] }));
  await desk.open(page, "board.canvas");
  await expectRead(page.locator(".card-text"));
  await expect(page.locator(".card-text")).not.toContainText("^b1");
});

test("a double click selects the word that was under the mouse, whatever its first click redraws", async ({
  desk,
  page,
}) => {
  const rows = "| tea | milk sugar |\n".repeat(4);
  const text = `# T\n\n| a | b |\n|-|-|\n${rows}| \`<td>\` a td green | green |\n\nfirst word\n\n[a link](https://example.com/far) second\n\n<p align="right">right <b>and</b> right third</p>\n\nlast\n`;
  await openPage(desk, page, text);
  await page.getByRole("cell", { name: "tea" }).first().click();
  let expected = text;
  for (const word of ["first", "second", "third", "green", "last"]) {
    await expect(editorOf(page)).toContainText(word);
    await page.mouse.move(...(await placeOf(page, word)));
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
    }
    await page.keyboard.type(word.toUpperCase());
    expected = expected.replace(word, word.toUpperCase());
    await expectFile(desk, expected);
  }
});

test("P1: a drag selects the source of what it passes over, in wrapped lines, tables and HTML", async ({
  desk,
  page,
}) => {
  const text = `# T\n\n> alpha beta\n> gamma delta\n\n| a | b |\n|-|-|\n| Vec<T> list | That one |\n\n<p align="center">our center &amp; yours. More</p>\n\nSee <b>bold phrase</b> tail end\n`;
  await openPage(desk, page, text);
  for (const [first, last, selected] of [
    ["beta", "gamma", "beta\n> gamma"],
    ["list", "That", "list | That"],
    ["center", "yours.", "center &amp; yours."],
    ["phrase", "tail", "phrase</b> tail"],
  ] as const) {
    await page.keyboard.press("ControlOrMeta+Home");
    await expect(editorOf(page).locator("table, p[align], b")).toHaveCount(3);
    await page.mouse.move(...(await placeOf(page, first, 0.02)));
    await page.mouse.down();
    await page.mouse.move(...(await placeOf(page, last, 0.98)), { steps: 2 });
    await page.mouse.up();
    await expect.poll(async () => (await desk.call("selection_read")).text).toContain(`\n${selected}\nAudit`);
  }
  expect(desk.read("plan.md")).toBe(text);
});

test("W8: HTML shows its source while an agent's change in it is unseen", async ({ desk, page }) => {
  await openPage(
    desk,
    page,
    "# T\n\n<details><summary>S</summary>\n\none\n\n</details>\n\n<!-- two -->\n\nA <b>three</b> <kbd>K</kbd>\n",
  );
  const rendered = editorOf(page).locator("details, .page-comment-sign, b, kbd");
  await expect(rendered).toHaveCount(4);
  for (const [old, word] of Object.entries({ one: "uno", two: "dos", three: "tres" })) await patch(desk, old, word);
  await expect(page.locator(".page-mark-unseen")).toHaveText(["uno", "dos", "tres"]);
  await expect(rendered).toHaveText(["K"]);
  await desk.request("history.keep", { path: "plan.md" });
  await expect(rendered).toHaveCount(4);
});

test("a link shows whether it is dead, previews under the mouse, and opens by a key", async ({ desk, page }) => {
  desk.write("other.md", "# Other\n\nleft out\n\n## Part\n\nthe words\n");
  const scripts: string[] = [];
  page.on("request", (request) => scripts.push(request.url()));
  desk.write("a.ts", "one\ntwo\nthree\n");
  const more =
    "[section](onlythis://project/other.md#heading=Part) [lost](onlythis://project/other.md#heading=No) [code](a.ts#L2)";
  await openPage(
    desk,
    page,
    `# T\n\nSee [[gone]], www.example.com[^1] and [[other#Part|this]]\n\n[^1]: The note.\n\n${more}\n`,
  );
  await expect(page.locator(".md-unresolved")).toHaveText(["gone"]);
  expect(scripts.filter((url) => /\/(render|sanitise)-/.test(url))).toEqual([]);
  desk.write("gone.md", "back");
  await expect(page.locator(".md-unresolved")).toHaveCount(0);

  const preview = page.locator(".md-preview");
  for (const [link, shown] of Object.entries({
    section: "Part the words",
    lost: "The page has no section “No”.",
    code: "two",
  })) {
    await editorOf(page).getByText(link).hover();
    await expect(preview).toHaveText(shown);
  }
  await page.locator("[data-footnote]").hover();
  await expect(preview).toHaveText("The note.");
  await editorOf(page).getByText("this").hover();
  await expect(preview).toContainText("the words");
  await expect(preview).not.toContainText("left out");
  expect(scripts.filter((url) => /\/render-.*js/.test(url))).toHaveLength(1);
  await page.keyboard.press("ArrowDown");
  await expect(preview).toHaveCount(0);
  await page.keyboard.press("End");
  await page.keyboard.press("Alt+Enter");
  await expect(editorOf(page)).toContainText("left out");
});
