import { expect, test } from "../harness/index.ts";
import { app } from "./app.ts";

test.beforeEach(({ desk }) => {
  desk.write("alpha.md", "# Alpha\n\nfirst page\n");
  desk.write("beta.md", "# Beta\n\nsecond page\n");
});

test("the Enter and the Escape that end an input method's word do nothing else", async ({ desk, page }) => {
  const ui = app(page);
  const input = await page.context().newCDPSession(page);
  // As Safari sends them: after the composition has ended.
  const endWord = async (text: string) => {
    await page.keyboard.insertText(text);
    for (const key of ["Enter", "Escape"])
      await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code: key, windowsVirtualKeyCode: 229 });
  };
  await desk.open(page, "alpha.md");
  await ui.choose(ui.row("beta"), "Rename");
  await expect(page.getByRole("textbox", { name: "New name" })).toBeFocused();
  await endWord("发布");
  await page.keyboard.type("计划\n");
  await expect(ui.row("发布计划")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+p");
  await endWord("发布");
  await expect(ui.dialog("Open a document").getByRole("option")).toHaveText(["发布计划"]);
  await page.keyboard.press("Enter");
  await expect(ui.editor("发布计划.md")).toBeFocused();
});
