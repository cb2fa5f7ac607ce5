import { readFileSync } from "node:fs";
import { editorOf, gateRequests, lineWith, selectEndOf } from "../page/editor.ts";
import { card, expect, PATH, test } from "./fixtures.ts";

const fn = (name: string) =>
  `export async function ${name}(card: Card, cents: number) {\n  const fee = Math.round(cents * 0.029); // ${name}\n  return post("/${name}", { card, cents, fee });\n}\n`;
const FILLER = Array.from({ length: 80 }, (_, index) => `const rate${index} = ${index};\n`).join("");
const SOURCE = `${fn("refund")}\n${fn("charge")}\n${FILLER}${fn("settle")}`;

test.beforeEach(({ desk }) => void desk.write("src/pay.ts", SOURCE));

test("P9: a code card is highlighted, follows its lines, and says when they are gone", async ({
  board,
  desk,
  page,
}) => {
  await board.start([]);
  const ops = [
    { op: "add", id: "c", file: "src/pay.ts#L6-L9", x: 40, y: 60 },
    { op: "add", id: "whole", file: "src/pay.ts", title: "Payments", x: 40, y: 240 },
  ];
  await desk.call("canvas_edit", { board: PATH, ops });
  const numbers = board.card("c").locator("[data-numbers]");
  await expect(numbers).toHaveText("6 7 8 9");
  await expect(board.card("c").locator(".tok-keyword").first()).toHaveText("export");
  await expect(board.card("whole")).toContainText("function refund");
  const overflow = (box: Element) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
  for (const part of [".card-body", "pre:last-child"])
    expect(await board.card("c").locator(part).evaluate(overflow)).toEqual([0, 0]);

  desk.write("src/pay.ts", `// Payments\n\n${SOURCE}`);
  await expect(numbers).toHaveText("8 9 10 11");
  await expect(board.card("c")).toContainText("function charge");
  await board.click([200, 130], "right");
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export selection as SVG" }).click();
  // Each colour is an element of its own.
  const words = readFileSync(await (await download).path(), "utf8").replace(/<[^>]*>\n?/g, "");
  expect(words).toContain("pay.ts8export async function charge(card: Card, cents: number) {9const fee");

  desk.write("src/pay.ts", `// Payments\n\n${SOURCE.replace(`${fn("charge")}\n`, "")}`);
  await expect(board.card("c").getByRole("status")).toContainText("Those lines are gone.");
  await expect(board.card("c")).toContainText("function charge");
  await expect(numbers).toHaveCount(0);
});

test("a selection and a dropped file become code cards, which open at their lines", async ({ board, desk, page }) => {
  const places = await gateRequests(page, "pointer.locate");
  await desk.open(page, "src/pay.ts");
  await selectEndOf(page, "// charge", 4);
  await page.getByRole("button", { name: "Add to a board" }).click();
  await expect
    .poll(() => board.saved().nodes)
    .toMatchObject([{ file: "src/pay.ts", subpath: expect.stringMatching(/^#L7&v=/) }]);

  await desk.request("viewport.set", { path: PATH, viewport: { x: 0, y: 0, zoom: 1 } });
  await desk.request("board.edit", {
    path: PATH,
    ops: [{ op: "update", id: board.saved().nodes[0]?.id ?? "", x: 40, y: 80 }],
    callId: "move",
  });
  await board.open();
  const shown = board.surface.locator("[data-kind=code]");
  await expect(shown.locator("[data-numbers]")).toHaveText("7");
  await page.getByRole("treeitem", { name: "pay.ts" }).dragTo(board.surface, { targetPosition: { x: 400, y: 720 } });
  await expect(shown.filter({ hasText: "function refund" })).toBeVisible();

  await page.evaluate(() => Object.assign(window, { open: (url: string) => Object.assign(document, { title: url }) }));
  const line = shown.filter({ hasNotText: "function refund" });
  await line.getByRole("button", { name: "Open in editor" }).click();
  await expect(page).toHaveTitle(`vscode://file${desk.project}/src/pay.ts:7`);
  places.shut();
  await line.getByRole("button", { name: "Open", exact: true }).click();
  // Until the line is found, a key would land at the top of the file.
  await expect(editorOf(page)).toBeVisible();
  await expect(editorOf(page)).not.toBeFocused();
  places.open();
  await expect(editorOf(page)).toBeFocused();
  await page.keyboard.type("/**/");
  await expect(lineWith(page, "/**/")).toContainText("// charge");
});

test("links and inline code open a source file at their line, where it exists", async ({ board, desk, page }) => {
  const text = "See `src/pay.ts:91`, not `src/none.ts:3`, and [the gap](src/pay.ts#L5).";
  const expectCaretOn = async (line: number) => {
    await expect(page.getByRole("textbox", { name: "pay.ts" })).toBeFocused();
    await page.keyboard.type("§");
    await expect.poll(() => desk.read("src/pay.ts").split("\n")[line - 1]).toMatch(/^§/);
  };
  await board.start([card("a", 40, 80, { text, width: 500 })]);
  await expect(board.card("a").getByRole("link")).toHaveText(["src/pay.ts:91", "the gap"]);
  await board.card("a").getByRole("link", { name: "the gap" }).press("Enter");
  await expectCaretOn(5);

  desk.write("notes.md", `# Notes\n\n${text}\n`);
  await desk.open(page, "notes.md");
  await expect(page.locator(".md-place")).toHaveText(["src/pay.ts:91"]);
  await page.locator(".md-place").click();
  await expectCaretOn(91);
  await expect(lineWith(page, "function settle")).toBeInViewport();
});
