import { chmodSync, rmSync, statSync } from "node:fs";
import { caretAfter, editorOf, expectFile, lineWith, openPage, selectEndOf } from "../page/editor.ts";
import { expect, test } from "./fixtures.ts";

const SCRIPT = "#!/bin/sh\r\ncharge_card() {\r\n\t# - first\r\n\techo fee\r\n}\r\necho done\r\n";

test("W3, W5: typing in a source file keeps its tabs, endings and mode, and merges", async ({ desk, page }) => {
  await openPage(desk, page, SCRIPT, "pay.sh");
  const real = `${desk.project}/pay.sh`;
  chmodSync(real, 0o750);
  await caretAfter(page, "# - first");
  await page.keyboard.press("Enter");
  await page.keyboard.type("a");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ControlOrMeta+b");
  const typed = SCRIPT.replace("first\r\n", "first\r\n\ta\t\r\n");
  await expectFile(desk, typed, "pay.sh");
  expect(statSync(real).mode & 0o777).toBe(0o750);

  desk.write("pay.sh", typed.replace("done", "paid"));
  await page.keyboard.type("b");
  const merged = typed.replace("done", "paid").replace("a\t", "a\tb");
  await expectFile(desk, merged, "pay.sh");
  rmSync(real);
  await page.getByRole("button", { name: "Save it again" }).click();
  await expectFile(desk, merged, "pay.sh");
});

test("A2: search opens code at its line, and the drawer fixes what is selected there and no more", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  desk.write("pay.sh", SCRIPT);
  await drawer.open(desk, "plan.md");
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await page.getByPlaceholder("Search pages, boards and code").fill("chargeCard");
  await page.getByText("pay.sh:2").click();
  await expect(lineWith(page, "charge_card")).toBeVisible();
  await expect(editorOf(page)).toBeFocused();
  await selectEndOf(page, "echo fee");
  await expect(page.getByRole("button", { name: "Selection", exact: true })).toBeEnabled();
  const patch = (old: string) => ({ call: ["file_patch", { path: "pay.sh", edits: [{ old, new: "echo 0" }] }] });
  model.play(patch("echo done"), patch("echo fee"), { text: "Fixed at `pay.sh:4`." });
  await drawer.send("Fix this");
  await expect(drawer.answers.getByRole("link", { name: "pay.sh:4" })).toBeVisible();
  expect(desk.read("pay.sh")).toBe(SCRIPT.replace("echo fee", "echo 0"));
});
