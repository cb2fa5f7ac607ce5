import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import {
  caretAfter,
  chooseOffered,
  editorOf,
  expectFile,
  expectLoaded,
  lineWith,
  openPage,
  PIXEL,
  patch,
  saveMark,
} from "./editor.ts";

const EVERYTHING = `---
due: 2027-02-01
---
# Title

Some **bold**, a [site](https://example.com), [[other|a page]], $x^2$ and a note[^1].

> [!warning] Careful
> Inside

| Name | Cost |
| --- | --- |
| tea | 3 |

\`\`\`js
const answer = 42;
\`\`\`

\`\`\`mermaid
flowchart LR
  A --> B
\`\`\`

![[other#Part]] ![dot](dot.png)

[^1]: The note.
`;

test("every kind of Markdown renders, its source shows at the caret, and looking writes nothing", async ({
  desk,
  page,
}) => {
  desk.write("other.md", "# Other\nleft out\n## Part\nembedded text\n");
  desk.write("dot.png", PIXEL);
  await openPage(desk, page, EVERYTHING);
  const editor = editorOf(page);
  await expect(lineWith(page, "Title")).toHaveText("Title");
  await expect(lineWith(page, "Some")).toContainText("Some bold, a site, a page,");
  await expect(editor.locator(".page-property")).toHaveText("due:");
  await expect(editor.locator(".katex")).toBeVisible();
  await expect(editor.locator(".md-callout-title")).toHaveText("Careful");
  await expect(editor.locator(".tok-keyword")).toHaveText("const");
  await expect(editor.locator(".md-footnote-mark")).toHaveText(["1", "1"]);
  await expectLoaded(editor.locator(".md-diagram img"));
  await expectLoaded(editor.getByRole("img", { name: "dot" }));
  await expect(editor.locator(".md-embed")).toContainText("embedded text");
  await expect(editor).not.toContainText("left out");
  await patch(desk, "embedded", "live", "other.md");
  await expect(editor.locator(".md-embed")).toContainText("live text");

  await caretAfter(page, "Title");
  await expect(lineWith(page, "Title")).toHaveText("# Title");
  await page.getByRole("button", { name: "Markdown source" }).click();
  await expect(editor).toContainText("[[other|a page]]");
  expect(desk.read("plan.md")).toBe(EVERYTHING);
});

test("W3: a click on a cell or a task, and the arrow keys, edit in place", async ({ desk, page }) => {
  await openPage(desk, page, "above\n\n|a|b|\n|-|-|\n| tea   | 3 |\n\n- [ ] buy\n");
  await page.getByRole("checkbox").click();
  await page.getByRole("cell", { name: "tea" }).click();
  await page.keyboard.type("pot");
  await caretAfter(page, "above");
  await expect(page.getByRole("cell", { name: "teapot" })).toBeVisible();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "A"]) await page.keyboard.press(key);
  await expectFile(desk, "above\n\n|Aa|b|\n|-|-|\n| teapot   | 3 |\n\n- [x] buy\n");
});

test("lists go on, shortcuts format, and find replaces", async ({ desk, page }) => {
  await openPage(desk, page, "");
  await page.keyboard.type("1. one\ntwo\n\n- [ ] ");
  await page.keyboard.press("ControlOrMeta+b");
  await page.keyboard.type("one");
  await page.keyboard.press("ControlOrMeta+b");
  await page.keyboard.type(" more\nnested");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially("one");
  await page.getByRole("textbox", { name: "Replace" }).pressSequentially("$& 1");
  await page.getByRole("button", { name: "replace all" }).click();
  await expectFile(desk, "1. $& 1\n2. two\n\n- [ ] **$& 1** more\n    - [ ] nested");
});

test("a wikilink completes to a page and a heading, and a click goes there", async ({ desk, page }) => {
  desk.write("notes/Launch plan.md", `# Launch\n\n${"filler\n\n".repeat(200)}## Risks\nlate\n`);
  await openPage(desk, page, "");
  await page.keyboard.type("[[lau");
  await chooseOffered(page, /Launch plan/);
  await page.keyboard.type(" [[Launch plan#ri");
  await chooseOffered(page, "Risks");
  await page.keyboard.type(" end");
  await expectFile(desk, "[[Launch plan]] [[Launch plan#Risks]] end");
  await editorOf(page).getByText("Risks").click();
  await expect(lineWith(page, "late")).toBeInViewport();
  await expect(page.getByText("1 backlink")).toBeVisible();

  await page.goBack();
  await expect(editorOf(page)).toBeFocused();
  await page.keyboard.type("!");
  await expectFile(desk, "[[Launch plan]] [[Launch plan#Risks]] end!");
});

test("the outline goes to a heading", async ({ desk, page }) => {
  await openPage(desk, page, `# A\n\n\`\`\`\n# comment\n\`\`\`\n${"filler\n\n".repeat(200)}## **B**\nlast\n`);
  await page.getByRole("button", { name: "Outline" }).click();
  const outline = page.getByRole("navigation", { name: "Outline" });
  await expect(outline).toHaveText("AB");
  await outline.getByRole("button", { name: "B", exact: true }).click();
  await expect(lineWith(page, "last")).toBeInViewport();
});

test("a pasted and a dropped image.png are two files, and both show", async ({ desk, page }) => {
  await openPage(desk, page, "", "my notes/plan.md");
  for (const [count, kind] of ["paste", "drop"].entries()) {
    await editorOf(page).evaluate(
      (editor, { kind, bytes }) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
        const init = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
        editor.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, init) : new DragEvent(kind, init));
      },
      { kind, bytes: [...PIXEL] },
    );
    await expect(page.getByRole("img", { name: "image" })).toHaveCount(count + 1);
  }
  for (const image of await page.getByRole("img", { name: "image" }).all()) await expectLoaded(image);
  expect(readdirSync(join(desk.project, "attachments"))).toHaveLength(2);
});

test("W9: a code file in .git is highlighted and read-only, and follows the disk", async ({ desk, page }) => {
  await openPage(desk, page, "const a = 1;\n", ".git/a.ts");
  await expect(page.locator(".tok-keyword")).toHaveText("const");
  await expect(saveMark(page)).toHaveText("Read-only");
  await page.keyboard.type("x");
  await expect(editorOf(page)).toHaveText("const a = 1;");
  desk.write(".git/a.ts", "let b = 2;\n");
  await expect(editorOf(page)).toHaveText("let b = 2;");
});
