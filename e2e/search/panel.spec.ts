import { expect, test } from "../harness/index.ts";
import { boardOf, cite, writeAll } from "./searching.ts";

const FILES = {
  "home.md": "# Home\n\nStart here.",
  "docs/plan.md": `# Plan\n\n${"Filler.\n\n".repeat(200)}## Risks\n\nThe walrus may leave [[home]].\n`,
  "map.canvas": boardOf([
    { id: "far", text: "Nothing" },
    { id: "card", text: "A walrus <img src=x onerror=alert(1)> card with some more words" },
    { id: "file", type: "file", file: "home.md" },
  ]),
};

test.beforeEach(async ({ desk, page }) => {
  writeAll(desk, FILES);
  await desk.open(page, "home.md");
  await expect(page.locator(".cm-content")).toContainText("Start here.");
});

test("A5: results come while typing, as text, and a click or Enter shows the place", async ({ desk, page }) => {
  await page.keyboard.press("ControlOrMeta+Shift+F");
  const input = page.getByRole("combobox", { name: "Search" });
  await expect(input).toBeFocused();
  await input.pressSequentially("walr");
  const results = page.getByRole("option");
  await expect(results).toHaveCount(2);
  await expect(results.locator("mark")).toHaveText(["walrus", "walrus"]);

  await results.filter({ hasText: "<img src=x onerror=alert(1)>" }).click();
  await expect(page.locator("[data-card-id=card]")).toHaveAttribute("data-mark", "revealed");

  await page.getByRole("button", { name: "Keep to one folder or file" }).click();
  await page.getByLabel("Folder or file", { exact: true }).fill("docs");
  await expect(results).toHaveText([/plan.*Risks.*The walrus may leave/]);
  await input.press("Enter");
  await expect(page.locator(".cm-line", { has: page.locator(".page-mark-revealed") })).toContainText(
    "walrus may leave",
  );

  desk.write("docs/new.md", "Another walrus.");
  await expect(results).toHaveCount(2);
  await input.fill("walrsu");
  await expect(page.getByText("“walrsu” found nothing, so “walrus” was searched for.")).toBeVisible();
  await expect(results.locator("mark")).toHaveText(["walrus", "walrus"]);
  await input.fill("camel");
  await expect(page.getByText("Nothing found")).toBeVisible();
});

test("reference_open shows a cited passage", async ({ desk, page }) => {
  const [link] = (await cite(desk, "leave")).links;
  await desk.call("reference_open", { link });
  const line = page.locator(".cm-line", { has: page.locator(".page-mark-revealed") });
  await expect(line).toContainText("The walrus may leave");
  await expect(line).toBeInViewport();
});

test("a page shows its backlinks from pages and boards, live", async ({ desk, page }) => {
  await page.getByText("2 backlinks").click();
  desk.write("third.md", "Back [home](home.md).");
  await expect(page.getByText("3 backlinks")).toBeVisible();
  await page.getByRole("button", { name: /The walrus may leave/ }).click();
  await expect(page.locator("[data-document='docs/plan.md']")).toBeVisible();
});
