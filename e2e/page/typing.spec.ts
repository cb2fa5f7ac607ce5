import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Desk, expect, test } from "../harness/index.ts";
import {
  caretAfter,
  chooseOffered,
  editorOf,
  expectFile,
  gateRequests,
  lineWith,
  openPage,
  PIXEL,
  saveMark,
  selectEndOf,
} from "./editor.ts";

const saveOutside = (desk: Desk, text: string) =>
  renameSync(desk.write("../saving", text), join(desk.project, "plan.md"));

const conflictOf = (page: Page) => page.getByRole("region", { name: "Conflict" });

/** A tab in the text is the Tab key. */
async function type(page: Page, keys: string): Promise<void> {
  for (const part of keys.split(/(\t)/)) await (part === "\t" ? page.keyboard.press("Tab") : page.keyboard.type(part));
}

const paste = (page: Page, content: Record<string, string> | number[]) =>
  editorOf(page).evaluate((editor, content) => {
    const clipboardData = new DataTransfer();
    if (Array.isArray(content))
      clipboardData.items.add(new File([new Uint8Array(content)], "image.png", { type: "image/png" }));
    else for (const [type, text] of Object.entries(content)) clipboardData.setData(type, text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, content);

test("W5: an older copy saved over typing is a conflict, and one click puts all of it back", async ({ desk, page }) => {
  const original = "First.\n\nSecond.\n\nThird.\n";
  await openPage(desk, page, original);
  await caretAfter(page, "First.");
  await page.keyboard.type(" Call Bob.");
  await caretAfter(page, "Third.");
  await page.keyboard.type(" Bring the ca");
  await expectFile(desk, "First. Call Bob.\n\nSecond.\n\nThird. Bring the ca\n");
  const stale = original.replace("Second", "Changed");
  saveOutside(desk, stale);
  await expect(conflictOf(page)).toContainText("Another program saved over your typing");
  await page.keyboard.type("ke.");
  await expect(lineWith(page, "Third.")).toHaveText("Third. Bring the cake.");
  await expect(saveMark(page)).toHaveText("Conflict");
  expect(desk.read("plan.md")).toBe(stale);
  await conflictOf(page).getByRole("button", { name: "Keep all of mine" }).click();
  await expect(conflictOf(page)).toBeHidden();
  await page.keyboard.type(" Go.");
  await expectFile(desk, "First. Call Bob.\n\nChanged.\n\nThird. Bring the cake. Go.\n");
});

test("W5: keys typed after a clash stay on the person's side, whichever side they keep", async ({ desk, page }) => {
  const gate = await gateRequests(page);
  await openPage(desk, page, "a ten\n\nb ten\n\nc ten\n");
  for (const [line, choice, kept] of [
    ["a", "Keep theirs", "eleven"],
    ["b", "Keep mine", "twentyfive"],
    ["c", "Keep both", "twentyfive eleven"],
  ] as const) {
    const before = desk.read("plan.md");
    await selectEndOf(page, `${line} ten`, 3);
    gate.shut();
    await page.keyboard.type("twe");
    saveOutside(desk, before.replace("ten", "eleven"));
    gate.open();
    await expect(conflictOf(page)).toBeVisible();
    await page.keyboard.type("ntyfive");
    await expect(conflictOf(page).locator("mark")).toHaveText(["twentyfive", "eleven"]);
    await conflictOf(page).getByRole("button", { name: choice }).click();
    await expect(conflictOf(page)).toBeHidden();
    await expect(lineWith(page, `${line} ${kept}`)).toHaveText(`${line} ${kept}`);
    expect(desk.read("plan.md")).toBe(before.replace("ten", kept));
  }
});

test("an image pasted while the daemon is down reaches its page after a switch of tabs", async ({ desk, page }) => {
  desk.write("other.md", "Other\n");
  await desk.open(page, "other.md");
  await expect(lineWith(page, "Other")).toBeVisible();
  await openPage(desk, page, "one\n");
  await caretAfter(page, "one");
  await desk.kill();
  await expect(page.getByText(/not running|reconnect/i).first()).toBeVisible();
  await paste(page, [...PIXEL]);
  await page.keyboard.press("Home");
  await page.keyboard.type("zero ");
  await page.locator("[data-pane] nav").getByText("other").click();
  await expect(lineWith(page, "zero")).toBeHidden();
  await desk.start();
  await expectFile(desk, "zero one![image](attachments/image.png)\n");
});

test("fences, lists, quotes and tables take real keys", async ({ desk, page }) => {
  await openPage(desk, page, "");
  await type(page, "```py\nif a:\n    b\n```\n\n1. a\nb\n\tc\nd\n\ne\n\n> q\n\n| x\ty |\t1\t2\t3");
  await page.getByRole("button", { name: "Add a column to the right" }).click();
  await type(page, "4\n\nend");
  await expectFile(
    desk,
    "```py\nif a:\n    b\n```\n\n1. a\n2. b\n    1. c\n    2. d\n3. e\n\n> q\n\n" +
      "| x |  | y |\n| --- | --- | --- |\n| 1 |  | 2 |\n| 3 | 4 |  |\n\nend",
  );
});

test("pasted rich text becomes Markdown, and coloured code stays as it is", async ({ desk, page }) => {
  await openPage(desk, page, "");
  let written = "";
  for (const [html, markdown] of [
    [
      '<h2>Plan <b>A</b><a href="#plan"></a></h2><p>A <b>bold </b><a href="https://example.com/a">link</a>, ' +
        '<a href="javascript:go()">no link</a>, <code>a*b</code>, snake_case and &lt;b&gt; *stars*.<script>go()</script></p>',
      "## Plan A\n\nA **bold** [link](https://example.com/a), no link, `a*b`, snake_case and \\<b> \\*stars\\*.",
    ],
    [
      '<b style="font-weight:normal"><p><span style="font-weight:700">Docs</span> <span style="font-style:italic">style</span></p>' +
        "<ol><li><p>one</p></li><ul><li><p>inner</p></li></ul><li><p>two</p></li></ol></b>",
      "**Docs** *style*\n\n1. one\n   - inner\n2. two",
    ],
    [
      '<ul><li><input type="checkbox" checked> done</li></ul><table><tr><td>a|b</td><td>c<br>d</td></tr><tr><td colspan="2">e</td></tr></table>' +
        '<pre><code class="language-js">if (a)\n  b();\n</code></pre><p>end</p>',
      "- [x] done\n\n| a\\|b | c<br>d |\n| --- | --- |\n| e |  |\n\n```js\nif (a)\n  b();\n```\n\nend",
    ],
    ['<div><span style="color:red">plain *text*</span></div>', "plain\n*text*"],
  ] as const) {
    await paste(page, { "text/html": html, "text/plain": "plain\n*text*" });
    written += markdown;
    await expectFile(desk, written);
    await page.keyboard.type("\n\n");
    written += "\n\n";
  }
});

test("the real clipboard pastes as Markdown in one step of undo, and with Shift as plain text", async ({
  desk,
  page,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await openPage(desk, page, "a old");
  await page.evaluate(() =>
    navigator.clipboard.write([new ClipboardItem({ "text/html": "<span> <b>new</b></span>", "text/plain": " new" })]),
  );
  await caretAfter(page, "old");
  await page.keyboard.press("ControlOrMeta+v");
  await expectFile(desk, "a old **new**");
  await page.keyboard.press("ControlOrMeta+Shift+v");
  await expectFile(desk, "a old **new** new");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
  await expectFile(desk, " **new**");
  await page.keyboard.press("ControlOrMeta+z");
  await expectFile(desk, "a old **new** new");
});

test("a formula, a diagram and code that are typed while the daemon is down are drawn on its return", async ({
  desk,
  page,
}) => {
  await openPage(desk, page, "");
  await desk.kill();
  await expect(page.getByText(/not running|reconnect/i).first()).toBeVisible();
  await page.keyboard.insertText("$x^2$\n\n```mermaid\ngraph LR\nA --> B\n```\n\n```python\nimport os\n```\n\nend");
  await expect(page.locator(".md-maths")).toHaveText("x^2");
  await desk.start();
  for (const drawn of [".md-maths math", ".md-diagram img", ".tok-keyword"])
    await expect(page.locator(drawn)).toBeAttached();
});

test("Find counts, and the selection's toolbar goes with the selection after a note", async ({ desk, page }) => {
  await openPage(desk, page, "tea one\n\ntea two\n\ntea three\n");
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("tea");
  await expect(page.locator(".page-find-count")).toHaveText("3 matches");
  await page.keyboard.type("\n\n");
  await expect(page.locator(".page-find-count")).toHaveText("2 of 3");
  await page.keyboard.type("x");
  await expect(page.locator(".page-find-count")).toHaveText("No matches");
  await page.keyboard.press("Escape");

  const toolbar = page.getByRole("toolbar", { name: "Selected passage" });
  await selectEndOf(page, "three");
  await toolbar.getByRole("button", { name: "Add a note" }).click();
  await page.keyboard.type("Why?\n");
  await expect(editorOf(page)).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await expect(toolbar).toBeHidden();
});

test("an open note follows its root's permission, and completes a link into another root", async ({ desk, page }) => {
  const folder = join(desk.project, "../vault");
  mkdirSync(folder);
  writeFileSync(join(folder, "note.md"), "");
  desk.write("docs/Launch.md", "Lift off\n");
  const root = await desk.request("roots.allow", { folder, writable: false });
  await desk.open(page, `${root.folder}/note.md`);
  await expect(saveMark(page)).toHaveText("Read-only");
  await desk.request("roots.allow", { folder, writable: true });
  await expect(saveMark(page)).toHaveText("Saved");
  await editorOf(page).click();
  await page.keyboard.type("[[lau");
  await chooseOffered(page, /Launch/);
  await page.keyboard.type(" end");
  await expect.poll(() => desk.read("../vault/note.md")).toMatch(/^\[\[\.\.\/[^/]+\/docs\/Launch\]\] end$/);
  await editorOf(page).getByText("Launch").click();
  await expect(lineWith(page, "Lift off")).toBeVisible();
});
