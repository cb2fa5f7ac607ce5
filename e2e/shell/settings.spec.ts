import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { app } from "./app.ts";

test("the theme follows the system until the person chooses one, which lasts", async ({ desk, page }) => {
  const html = page.locator("html");
  await desk.open(page);
  await expect(html).toHaveAttribute("data-theme", "light");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(html).toHaveAttribute("data-theme", "dark");

  await expect(app(page).view("board.canvas")).toBeVisible();
  await app(page).runCommand("Theme: light");
  await expect(html).toHaveAttribute("data-theme", "light");
  await page.reload();
  await app(page).button("Settings").click();
  await expect(page.getByRole("combobox", { name: "Theme" })).toHaveValue("light");
  await expect(html).toHaveAttribute("data-theme", "light");
});

test("A2: the person allows a folder, gives it write rights and takes it away, all in the app", async ({
  desk,
  page,
}) => {
  const note = desk.write("../vault/note.md", "from the vault\n");
  const append = () => desk.call("file_patch", { path: note, edits: [{ old: "from", new: "out of" }] });
  const ui = app(page);
  await desk.open(page);
  await ui.button("Settings").click();
  const field = page.getByRole("textbox", { name: "Folder to allow" });

  await field.fill(join(desk.folder, "nowhere"));
  await field.press("Enter");
  await expect(ui.dialog("Settings").getByRole("alert")).toContainText("nowhere");
  await field.fill(join(desk.folder, "vault"));
  await field.press("Enter");
  const rights = page.getByRole("combobox", { name: "Rights in vault" });
  await expect(rights).toHaveValue("read");
  expect((await append()).text).toMatch(/^READ_ONLY/);
  await rights.selectOption("write");
  await expect(rights).toHaveValue("write");
  expect((await append()).isError).toBe(false);

  await ui.button("Close").click();
  await ui.row("vault").click();
  await ui.row("note").click();
  await expect(page.locator(".cm-content")).toContainText("out of the vault");

  await ui.button("Settings").click();
  await ui.button("Stop allowing vault").click();
  await ui.button("Close").click();
  await expect(ui.row("vault")).toBeHidden();
  expect((await desk.call("file_read", { path: note })).text).toMatch(/^OUTSIDE_ROOTS/);
});

test("the person takes back an accepted host, and clears the history", async ({ desk, page }) => {
  await desk.request("hosts.set", { host: "images.test", accepted: true });
  await desk.call("file_write", { path: "plan.md", content: "kept\n" });
  const ui = app(page);
  await desk.open(page, "plan.md");
  await ui.button("Settings").click();

  await ui.button("Stop loading from images.test").click();
  await expect(page.getByRole("region", { name: "Accepted hosts" })).toContainText("none yet");
  expect(await desk.request("hosts.list", {})).toEqual([]);

  const history = page.getByRole("region", { name: "History" });
  await expect(history).toContainText("1 receipt,");
  await ui.button("Clear the history…").click();
  await ui.button("Clear the history").click();
  await expect(history).toContainText("0 receipts");
  expect(desk.read("plan.md")).toBe("kept\n");
});
