import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Desk, expect, test } from "../harness/index.ts";
import {
  caretAfter,
  editorOf,
  expectFile,
  gateRequests,
  lineWith,
  openPage,
  patch,
  saveMark,
  selectEndOf,
} from "./editor.ts";

const saveByRename = (desk: Desk, edit: (text: string) => string) =>
  renameSync(desk.write("../saving", edit(desk.read("plan.md"))), join(desk.project, "plan.md"));

test("W3: a BOM, mixed endings, front matter and no final newline stay as they are", async ({ desk, page }) => {
  const original = "\uFEFF---\r\ndue: 2027-02-01 # firm\r\n---\nfirst  \r\nsecond\nthird\rlast";
  await openPage(desk, page, original);
  await caretAfter(page, "second");
  await page.keyboard.type(" $$ $& $'");
  await expectFile(
    desk,
    original.replace("second", () => "second $$ $& $'"),
  );
  await expect(saveMark(page)).toHaveText("Saved");
});

test("a selection inside words that an agent replaces becomes a caret, with or without the focus", async ({
  desk,
  page,
}) => {
  await openPage(desk, page, "Check its version\n");
  const selectLastButOne = async (last: string) => {
    await caretAfter(page, last);
    for (const _ of ` ${last}`) await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Shift+ArrowLeft");
  };
  await selectLastButOne("version");
  await page.getByRole("tab", { name: "History" }).click();
  await patch(desk, "Check its version", "Require Edge 126");
  await expect(editorOf(page)).toHaveText("Require Edge 126");

  await selectLastButOne("126");
  await patch(desk, "Require Edge 126", "Ask for it");
  await expect(editorOf(page)).toHaveText("Ask for it");
  await page.keyboard.type("!");
  await expectFile(desk, "Ask for it!\n");
});

test("Keep and Undo are both in reach beside a change to code", async ({ desk, page }) => {
  await openPage(desk, page, "const rate = 1;\n", "rate.ts");
  desk.write("rate.ts", "const rate = 2;\n");
  const undo = page.getByRole("button", { name: /^Undo: Another program/ });
  await expect(undo).toBeInViewport({ ratio: 1 });
  await undo.click();
  await expectFile(desk, "const rate = 1;\n", "rate.ts");
});

test("W4: a page with a stray byte is read-only with the cause, until it is mended", async ({ desk, page }) => {
  const bytes = Buffer.from("fine\ncaf\xe9\n", "latin1");
  await openPage(desk, page, bytes);
  await expect(page.getByRole("alert")).toContainText(/UTF-8.*line 2|line 2.*UTF-8/i);
  await page.keyboard.type("x");
  await expect(lineWith(page, "fine")).toHaveText("fine caf\uFFFD");
  expect(readFileSync(join(desk.project, "plan.md"))).toEqual(bytes);

  desk.write("plan.md", "fine\ncafé\n");
  await expect(saveMark(page)).toHaveText("Saved");
  await caretAfter(page, "fine");
  await page.keyboard.type("!");
  await expectFile(desk, "fine!\ncafé\n");
});

test("W5: two saves by rename while the person types keep all three edits, the caret and undo", async ({
  desk,
  page,
}) => {
  const gate = await gateRequests(page);
  await openPage(desk, page, "top\n\nmiddle\n\nbottom\n");
  await caretAfter(page, "middle");
  gate.shut();
  await page.keyboard.type(" one");
  saveByRename(desk, (text) => text.replace("top", "top, edited\nand longer"));
  await page.keyboard.type(" two");
  saveByRename(desk, (text) => text.replace("bottom", "bottom, edited"));
  gate.open();
  await expect(lineWith(page, "bottom, edited")).toBeVisible();
  await page.keyboard.type(" three");
  await expectFile(desk, "top, edited\nand longer\n\nmiddle one two three\n\nbottom, edited\n");

  for (let presses = 0; presses < 14; presses++) await page.keyboard.press("ControlOrMeta+z");
  await expectFile(desk, "top, edited\nand longer\n\nmiddle\n\nbottom, edited\n");
});

test("a patch far above leaves the text that the person is reading, and their selection, where they are", async ({
  desk,
  page,
}) => {
  await openPage(desk, page, `start\n\n${"filler\n\n".repeat(400)}the end`);
  await page.keyboard.press("ControlOrMeta+End");
  await selectEndOf(page, "the end", 3);
  const before = await lineWith(page, "the end").boundingBox();
  // As in a hidden tab, or on a busy machine.
  await page.evaluate("window.requestAnimationFrame = () => 0");
  await patch(desk, "start", `start${"\n\nmore".repeat(30)}`);
  await expect(page.getByRole("button", { name: "1 unseen change" })).toBeVisible();
  expect((await lineWith(page, "the end").boundingBox())?.y).toBeCloseTo(before?.y ?? 0, -1);
  await page.keyboard.type("finish");
  await expect.poll(() => desk.read("plan.md")).toMatch(/more\n\nfiller.*\nthe finish$/s);
});

test("an outside edit is highlighted as its smallest change, for a moment", async ({ desk, page }) => {
  await openPage(desk, page, "We ship on Monday at noon\n");
  const highlighted = page.waitForFunction(() => document.querySelector(".page-mark-changed")?.textContent);
  saveByRename(desk, (text) => text.replace("Monday", "Friday"));
  expect(await (await highlighted).jsonValue()).toBe("Friday");
  await expect(page.locator(".page-mark-changed")).toHaveCount(0);
});

for (const [choice, day] of [
  ["Keep mine", "Tuesday"],
  ["Keep theirs", "Friday"],
  ["Keep both", "Tuesday Friday"],
] as const)
  test(`W5: Tuesday here and Friday there is a stored conflict, and “${choice}” ends it`, async ({ desk, page }) => {
    const gate = await gateRequests(page);
    await openPage(desk, page, "We ship on Monday\n");
    await selectEndOf(page, "Monday");
    gate.shut();
    await page.keyboard.type("Tuesday");
    await patch(desk, "Monday", "Friday");
    gate.open();
    const conflict = page.getByRole("region", { name: "Conflict" });
    await expect(conflict).toBeVisible();
    await page.reload();
    await expect(conflict.locator("mark")).toHaveText(["Tuesday", "Friday"]);
    expect(desk.read("plan.md")).toBe("We ship on Friday\n");
    await conflict.getByRole("button", { name: choice }).click();
    await expect(conflict).toBeHidden();
    expect(desk.read("plan.md")).toBe(`We ship on ${day}\n`);
  });

test("W5: typing with the daemon dead is saved when it returns", async ({ desk, page }) => {
  await openPage(desk, page, "one\ntwo\n");
  await desk.kill();
  await caretAfter(page, "two");
  await page.keyboard.type(" typed");
  await expect(saveMark(page)).toHaveText("Unsaved");
  desk.write("plan.md", "zero\none\ntwo\n");
  await desk.start();
  await expectFile(desk, "zero\none\ntwo typed\n");
  await expect(saveMark(page)).toHaveText("Saved");
});

test("W5, W6: a closed tab's draft is merged once, even when two tabs open", async ({ desk, page, context }) => {
  await openPage(desk, page, "one\ntwo\n");
  await desk.kill();
  await caretAfter(page, "two");
  await page.keyboard.type(" typed");
  await page.close();
  desk.write("plan.md", "one more\ntwo\n");
  const tabs = [await context.newPage(), await context.newPage()];
  await Promise.all(tabs.map((tab) => desk.open(tab, "plan.md")));
  for (const tab of tabs) {
    await expect(lineWith(tab, "two")).toHaveText("one more two typed");
    await expect(saveMark(tab)).toHaveText("Saved");
  }
  expect(desk.read("plan.md")).toBe("one more\ntwo typed\n");
  expect(await tabs[0]?.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("draft")))).toEqual([]);
});

test("W5: a closed tab's draft is saved when the app next starts on a board", async ({ desk, page, context }) => {
  await openPage(desk, page, "one\n");
  await desk.kill();
  await caretAfter(page, "one");
  await page.keyboard.type(" typed");
  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (key.startsWith("onlythis.tabs.")) localStorage.removeItem(key);
  });
  await page.close();
  const next = await context.newPage();
  await desk.open(next, "board.canvas");
  await expectFile(desk, "one typed\n");
  await expect(editorOf(next)).toHaveCount(0);
});

test("W5: a page deleted under the editor keeps the typing, and can be saved again", async ({ desk, page }) => {
  await openPage(desk, page, "one\r\ntwo\r\n");
  await caretAfter(page, "two");
  rmSync(join(desk.project, "plan.md"));
  await page.keyboard.type(" typed");
  await expect(page.getByRole("alert")).toContainText("no longer on disk");
  await page.keyboard.type(" on");
  await page.getByRole("button", { name: "Save it again" }).click();
  await expect(saveMark(page)).toHaveText("Saved");
  expect(desk.read("plan.md")).toBe("one\r\ntwo typed on\r\n");
});

test("W5: typing in a deleted page outlasts the tab, and merges when the page comes back", async ({
  desk,
  page,
  context,
}) => {
  await openPage(desk, page, "one\ntwo\n");
  await caretAfter(page, "two");
  rmSync(join(desk.project, "plan.md"));
  await page.keyboard.type(" typed");
  await expect(page.getByRole("alert")).toContainText("no longer on disk");
  await page.close();
  const next = await context.newPage();
  await desk.open(next, "plan.md");
  await expect(editorOf(next)).toContainText("two typed");
  desk.write("plan.md", "one\ntwo\nthree\n");
  await expectFile(desk, "one\ntwo typed\nthree\n");
});

test("W5: a page moved under the editor takes the typing along", async ({ desk, page }) => {
  const gate = await gateRequests(page);
  await openPage(desk, page, "one\n");
  await caretAfter(page, "one");
  gate.shut();
  await page.keyboard.type(" typed");
  await desk.request("file.move", { from: "plan.md", to: "notes/moved.md", callId: "move" });
  gate.open();
  await expectFile(desk, "one typed\n", "notes/moved.md");
  await Promise.all([
    page.keyboard.type(" on and on through a second move", { delay: 15 }),
    desk.request("file.move", { from: "notes", to: "ideas", callId: "again" }),
  ]);
  await expectFile(desk, "one typed on and on through a second move\n", "ideas/moved.md");
});

test("W2: a failed save shows its cause, and the typing is saved once it can be", async ({ desk, page }) => {
  await openPage(desk, page, `one\n\n${`${"x".repeat(1023)}\n`.repeat(16 * 1024 - 1)}`);
  await caretAfter(page, "one");
  await page.keyboard.insertText(" long".repeat(300));
  await expect(page.getByRole("alert")).toContainText(/Not saved.*16 MB/);
  await expect(saveMark(page)).toHaveText("Unsaved");
  desk.write("plan.md", "one\n\nshort\n");
  await expectFile(desk, `one${" long".repeat(300)}\n\nshort\n`);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("two panes and another tab show one page, and each undoes only its own typing", async ({
  desk,
  page,
  context,
}) => {
  await openPage(desk, page, "one\ntwo\n");
  const other = await context.newPage();
  await desk.open(other, "plan.md");
  await page.keyboard.press("ControlOrMeta+\\");
  const [left, right] = [
    page.getByRole("region", { name: "Left pane" }),
    page.getByRole("region", { name: "Right pane" }),
  ];
  await caretAfter(left, "one");
  await page.keyboard.type(" left");
  await caretAfter(right, "two");
  await page.keyboard.type(" right");
  for (const view of [left, right, other]) await expect(editorOf(view)).toHaveText("one left two right");
  for (let presses = 0; presses < 7; presses++) await page.keyboard.press("ControlOrMeta+z");
  await expectFile(desk, "one left\ntwo\n");
});

test("an input method goes on while edits arrive above it and in its own line", async ({ desk, page }) => {
  await openPage(desk, page, "above\n\n**bold** 计划：\n");
  await caretAfter(page, "计划");
  const input = await page.context().newCDPSession(page);
  const compose = (text: string) =>
    input.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await compose("ni");
  await patch(desk, "above", "above\nand more");
  await expect(lineWith(page, "and more")).toBeVisible();
  await compose("ni h");
  await patch(desk, "bold", "strong");
  await compose("ni hao");
  await input.send("Input.insertText", { text: "你好" });
  await compose("にほん");
  await input.send("Input.insertText", { text: "日本" });
  await expectFile(desk, "above\nand more\n\n**strong** 计划：你好日本\n");
});

test("what an input method has written is drawn as soon as it is confirmed", async ({ desk, page }) => {
  await openPage(desk, page, "# Plan\n");
  await page.keyboard.press("ControlOrMeta+Home");
  await expect(lineWith(page, "# Plan")).toHaveClass(/page-heading/);
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await input.send("Input.insertText", { text: "你" });
  await expect(lineWith(page, "你# Plan")).not.toHaveClass(/page-heading/);
});

test("list items stay in line when a change marks them, or only their numbers", async ({ desk, page }) => {
  const list = "1. Plan\n2. Hall\n4. Van\n\nBetween\n\n- [ ] Crew\n";
  desk.write("list.md", list);
  await desk.open(page, "list.md");
  await expect(page.locator(".page-item-start")).toHaveCount(4);
  desk.write("list.md", `${list.replace("4.", "3.")}- [ ] Band\n`);
  await expect(page.getByRole("button", { name: "2 unseen changes" })).toBeVisible();
  await expect(page.locator(".page-item-start")).toHaveCount(5);
});
