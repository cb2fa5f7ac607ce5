import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type BoardTab, card, expect, png, test } from "./fixtures.ts";

async function exported({ page, surface }: BoardTab, format: string): Promise<Buffer> {
  await surface.click({ position: { x: 10, y: 300 }, button: "right" });
  const item = page.getByRole("menuitem", { name: `Export board as ${format}` });
  const [download] = await Promise.all([page.waitForEvent("download"), item.click()]);
  return readFileSync(await download.path());
}

const lineArt = (color: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><path d="M0 50H100" stroke="${color}" stroke-width="6"/></svg>`;

test("exports hold the pictures, pages, formulas and diagrams in cards, say what is lost, and their links resolve", async ({
  board,
  page,
  desk,
}) => {
  desk.write("docs/img/red dot.png", png(60, 60, [200, 0, 0]));
  desk.write(
    "docs/plan.md",
    "---\na: b\n---\n# Plan\nSee [code](../app.ts) and `[not](a.md)`.\n\n![](<img/red dot.png>)\n",
  );
  desk.write("app.ts", "run();\n");
  const large = { width: 340, height: 300 };
  board.path = "boards/map.canvas";
  await board.start([
    card("text", 40, 80, { text: "~~Use JWT~~ $\\frac{a}{b}$\n\n![[red dot.png]] [[plan#Plan|the plan]]", ...large }),
    card("chart", 400, 80, { text: "```mermaid\ngraph LR\nA-->B\n```\n![[plan]]", ...large, height: 400 }),
    card("page", 40, 500, { type: "file", file: "docs/plan.md", ...large }),
    card("lost", 400, 500, { type: "file", file: "docs/gone.md", width: 340 }),
    card("open", 800, 80, { text: "```\nunclosed" }),
    card("fields", 800, 200, { text: "---\nowner: ops\n---\n" }),
  ]);

  const svg = String(await exported(board, "SVG"));
  const drawn = await page.evaluate(async (source) => {
    const picture = new DOMParser().parseFromString(source, "image/svg+xml");
    const inks = [...picture.querySelectorAll("image")].map(async (image) => {
      const bitmap = await createImageBitmap(
        await new Promise<HTMLImageElement>((loaded) => {
          const element = Object.assign(new Image(), {
            src: image.getAttribute("href"),
            onload: () => loaded(element),
          });
        }),
      );
      const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
      context.imageSmoothingQuality = "high";
      context.drawImage(bitmap, 0, 0, 1, 1);
      const [red, green, , alpha] = context.getImageData(0, 0, 1, 1).data;
      return alpha === 0 ? "empty" : red > green + 100 ? "red" : "lines";
    });
    return { words: picture.documentElement.textContent, inks: await Promise.all(inks) };
  }, svg);
  expect(drawn.inks).toEqual(["lines", "red", "lines", "red", "red"]);
  expect(drawn.words).toContain("Not found: docs/gone.md");
  expect(drawn.words).not.toMatch(/frac|graph|~~|a: b/);

  const markdown = String(await exported(board, "Markdown"));
  const targets = [...markdown.replace("`[not](a.md)`", "").matchAll(/\]\(<?([^)>#]+)/g)].map(([, url]) =>
    decodeURI(url),
  );
  expect(targets).toHaveLength(6);
  expect(targets.filter((target) => !existsSync(join(desk.project, "boards", target)))).toEqual([]);
  expect(markdown).toContain("[the plan](../docs/plan.md#Plan)");
  expect(markdown).toContain("```\nunclosed\n```");
  expect(markdown).toContain("```yaml\nowner: ops\n```");
  expect(markdown).toContain("gone (Not found: docs/gone.md)");
});

test("near and far, a transparent picture's lines get a ground that they show on, and a lost file stands out", async ({
  board,
  page,
  desk,
}) => {
  desk.write("black.svg", lineArt("black"));
  desk.write("white.svg", lineArt("white"));
  const square = { type: "file", width: 200, height: 200 } as const;
  await page.emulateMedia({ colorScheme: "dark" });
  await board.start([
    card("black", 100, 400, { ...square, file: "black.svg" }),
    card("white", 400, 400, { ...square, file: "white.svg" }),
    card("inside", 100, 100, { text: "![](black.svg)", height: 140 }),
    card("lost", 400, 100, { ...square, file: "gone.md" }),
  ]);
  const PAPER = [245, 245, 247];
  for (const id of ["black", "inside"])
    await expect(board.card(id).locator("img")).toHaveCSS("background-color", `rgb(${PAPER.join(", ")})`);
  await expect(board.card("white").locator("img")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");

  await desk.request("viewport.set", { path: board.path, viewport: { x: 0, y: 0, zoom: 0.06 } });
  await board.open();
  const spots: [number, number][] = [
    [12, 26],
    [30, 26],
    [30, 12],
  ];
  await expect.poll(() => board.paintAtAll(spots)).toEqual([PAPER, [20, 20, 23], [242, 145, 143]]);
  desk.write("gone.md", "Back");
  await expect.poll(() => board.paintAt(spots[2])).not.toEqual([242, 145, 143]);
});
