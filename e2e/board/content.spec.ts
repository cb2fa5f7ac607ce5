import { readdirSync, readFileSync, renameSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { Desk } from "../harness/index.ts";
import { type BoardTab, card, edge, expect, frame, PATH, png, test } from "./fixtures.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function paste(board: BoardTab, text: string) {
  await board.page.evaluate((words) => navigator.clipboard.writeText(words), text);
  await board.press("ControlOrMeta+v");
}

const hasPixels = (image: HTMLImageElement) => image.naturalWidth > 0;

test("cards render tables, code, maths and Mermaid, and their text never runs (A5)", async ({ board }) => {
  const large = { width: 320, height: 200 };
  await board.start([
    card("table", 40, 80, { text: "| a | b |\n| - | - |\n| 1 | 2 |\n\n```js\nconst x = 1;\n```", ...large }),
    card("maths", 400, 80, { text: "$e^{i\\pi}$", ...large }),
    card("chart", 40, 320, { text: "```mermaid\ngraph LR\nA-->B\n```", ...large }),
    card("html", 400, 320, { text: "<img src=x onerror=\"document.title='ran'\"> [x](javascript:alert(1))", ...large }),
    card("plain", 400, 560, { text: "# not *Markdown*", plain: true }),
  ]);
  await expect(board.card("table").getByRole("cell")).toHaveText(["1", "2"]);
  await expect(board.card("table").locator("pre span").first()).toHaveText("const");
  await expect(board.card("maths").locator(".katex, math").first()).toBeVisible();
  await expect(board.card("chart").locator("svg, img").first()).toBeVisible();
  await expect(board.card("plain")).toHaveText("# not *Markdown*");
  await expect(board.card("html").locator("[onerror], [href^=javascript]")).toHaveCount(0);
  await expect(board.card("html")).toContainText("x");
});

test("pasted text, a URL and two images of one name become cards at the pointer", async ({ board, page, desk }) => {
  await board.start([]);
  await board.click([200, 150]);
  await paste(board, "Some **words**");
  await expect(board.surface.locator("strong")).toHaveText("words");
  await board.hover([550, 150]);
  await paste(board, "https://example.com/a?b=1");
  await expect(board.surface.getByText("example.com", { exact: true })).toBeVisible();
  for (const [place, x] of [200, 550].entries()) {
    await board.hover([x, 450]);
    await page.evaluate(
      (bytes) =>
        navigator.clipboard.write([
          new ClipboardItem({ "image/png": new Blob([new Uint8Array(bytes)], { type: "image/png" }) }),
        ]),
      [...png(200, 100, [x % 255, 0, 0])],
    );
    await board.press("ControlOrMeta+v");
    await expect(board.surface.locator("img")).toHaveCount(place + 1);
  }
  await expect
    .poll(() => board.saved().nodes)
    .toMatchObject([
      { type: "text", text: "Some **words**" },
      { type: "link", url: "https://example.com/a?b=1" },
      { type: "file", x: 100, y: 400, width: 200, height: 100 },
      { type: "file", x: 450 },
    ]);
  expect(readdirSync(join(desk.project, "attachments"))).toHaveLength(2);
});

async function recordClip(desk: Desk, page: Page): Promise<void> {
  const recording = await page.evaluate(async () => {
    const canvas = document.createElement("canvas");
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
    const parts: Blob[] = [];
    recorder.ondataavailable = ({ data }) => data.size > 0 && parts.push(data);
    recorder.start(50);
    while (parts.length < 4) {
      canvas.getContext("2d")?.fillRect(0, 0, 300, 150);
      await new Promise(requestAnimationFrame);
    }
    await new Promise((stopped) => Object.assign(recorder, { onstop: stopped }).stop());
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
  });
  desk.write("clip.webm", new Uint8Array(recording));
}

test("a video card is dragged by its picture, and plays on when the view leaves it", async ({ board, page, desk }) => {
  await recordClip(desk, page);
  await board.start([
    card("clip", 100, 200, { type: "file", file: "clip.webm", width: 400, height: 300 }),
    card("a", 600, 600),
  ]);
  const video = board.card("clip").locator("video");
  await expect(video).toHaveJSProperty("videoWidth", 300);
  await board.drag([200, 240], [230, 260]);
  await board.expectSaved({ clip: { x: 130, y: 220 } });
  await video.evaluate((element: HTMLVideoElement) => Object.assign(element, { loop: true }).play());
  await page.mouse.wheel(5000, 0);
  await expect(board.card("a")).toHaveCount(0);
  await expect(video).toHaveJSProperty("paused", false);
  await page.getByRole("button", { name: "Back to the cards" }).click();
  await expect(board.card("a")).toBeInViewport();
});

test("a video plays on while the words around it are edited, in a card and in a card's page", async ({
  board,
  page,
  desk,
}) => {
  await recordClip(desk, page);
  desk.write("film.md", "Before\n\n![](clip.webm)\n");
  await board.start([
    card("text", 100, 100, { text: "- [ ] Watch\n\n![](clip.webm)", width: 340, height: 300 }),
    card("page", 100, 420, { type: "file", file: "film.md", width: 340, height: 300 }),
  ]);
  const videos = ["text", "page"].map((id) => board.card(id).locator("video"));
  for (const video of videos) {
    await expect(video).toHaveJSProperty("videoWidth", 300);
    await video.evaluate((element: HTMLVideoElement) => Object.assign(element, { loop: true, muted: true }).play());
  }
  await board.card("text").getByRole("checkbox").click();
  await board.expectSaved({ text: { text: "- [x] Watch\n\n![](clip.webm)" } });
  desk.write("film.md", "After\n\n![](clip.webm)\n");
  await expect(board.card("page")).toContainText("After");
  for (const video of videos) await expect(video).toHaveJSProperty("paused", false);
});

test("a dropped file becomes a card that downloads", async ({ board, page, desk }) => {
  await board.start([]);
  const data = { items: [], files: [desk.write("../report #1.csv", "a,b\n")], dragOperationsMask: 1 };
  const [x, y] = board.onPage([300, 300]);
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await devtools.send("Input.dispatchDragEvent", { type, x, y, data });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: /^Download report/ }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toBe("a,b\n");
});

test("a page dragged from the tree is a live card, and a card may show one heading", async ({ board, page, desk }) => {
  desk.write("plan.md", "# Plan\n\nIntro\n\n## Risks\n\nRain\n");
  await board.start([
    card("part", 40, 560, { type: "file", file: "plan.md", subpath: "#Risks", width: 300, height: 180 }),
  ]);
  await page.getByRole("treeitem", { name: "plan" }).dragTo(board.surface, { targetPosition: { x: 450, y: 300 } });
  await expect.poll(() => board.saved().nodes[1]).toMatchObject({ type: "file", file: "plan.md" });
  const whole = board.card(board.saved().nodes[1].id);
  await expect(whole).toContainText("Intro");
  await desk.call("file_patch", { path: "plan.md", edits: [{ old: "Rain", new: "Snow" }] });
  await expect(whole).toContainText("Snow");
  await expect(board.card("part")).toContainText("Snow");
  await expect(board.card("part")).not.toContainText("Intro");
  await whole.getByRole("button", { name: "Show one heading" }).click();
  await page.getByRole("menuitem", { name: "Risks" }).click();
  await expect.poll(() => board.saved().nodes[1].subpath).toBe("#Risks");
  await expect(whole).not.toContainText("Intro");

  await board.card("part").getByRole("button", { name: "Show one heading" }).press("Enter");
  await expect(page.getByRole("menuitem")).toHaveText(["The whole page", "Plan", "Risks"]);
});

test("a frame is cut and pasted into another board with its members, edges and unknown keys", async ({
  board,
  desk,
}) => {
  const odd = { ...card("a", 130, 230), styleAttributes: { shape: "pill" } };
  await board.start(
    [frame("f", 100, 200, 480, 160), odd, card("b", 390, 230), card("out", 390, 500)],
    [edge("a", "b"), edge("b", "out")],
  );
  await board.click([120, 185]);
  await board.press("ControlOrMeta+x");
  await expect.poll(() => board.saved().nodes).toMatchObject([{ id: "out" }]);
  desk.write("other.canvas", "{}");
  await board.open("other.canvas");
  await board.click([400, 400]);
  await board.press("ControlOrMeta+v");
  await expect
    .poll(() => board.saved().nodes)
    .toMatchObject([{ label: "Frame f" }, { styleAttributes: { shape: "pill" } }, { text: "Card b" }]);
  const { nodes, edges } = board.saved();
  expect(edges).toMatchObject([{ fromNode: nodes[1].id, toNode: nodes[2].id }]);
});

test("Alt and a drag leaves the original", async ({ board }) => {
  await board.start([card("a", 100, 200)]);
  await board.holding("Alt", () => board.drag([150, 240], [450, 440]));
  await expect
    .poll(() => board.saved().nodes)
    .toMatchObject([
      { id: "a", x: 100 },
      { text: "Card a", x: 400, y: 400 },
    ]);
});

test("a lost file shows its old path, and Relink mends it", async ({ board, page, desk }) => {
  const old = desk.write("old.png", png(8, 8, [0, 0, 0]));
  await board.start([card("a", 100, 200, { type: "file", file: "old.png", width: 300, height: 200 })]);
  await expect.poll(() => board.card("a").locator("img").evaluate(hasPixels)).toBe(true);
  renameSync(old, join(desk.folder, "moved.png"));
  await expect(board.card("a")).toContainText("Not found: old.png");
  await board.card("a").getByRole("button", { name: "Relink" }).click();
  await page.getByRole("dialog").getByRole("combobox").fill(join(desk.folder, "moved.png"));
  await page.getByRole("option", { name: "moved.png" }).click();
  await expect.poll(() => board.card("a").locator("img").evaluate(hasPixels)).toBe(true);
  await board.expectSaved({ a: { file: join(desk.folder, "moved.png") } });
});

test("a cloned board's outside file and remote image wait for a yes, and a folder says what it is (A3, A5)", async ({
  board,
  page,
  desk,
}) => {
  let requests = 0;
  const server = createServer((_request, response) => {
    requests++;
    response.writeHead(200, { "content-type": "image/png" }).end(png(8, 8, [0, 0, 0]));
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    desk.write("folder/x.md", "");
    const size = { width: 320, height: 200 };
    await board.start([
      card("outside", 40, 100, { type: "file", file: desk.write("../private.png", png(8, 8, [0, 0, 0])), ...size }),
      card("remote", 400, 100, { type: "link", url: `http://${host}/a.png`, ...size }),
      card("folder", 40, 400, { type: "file", file: "folder", ...size }),
    ]);
    await expect(board.card("folder")).toContainText(/is a folder/);
    await expect(board.card("outside")).toContainText("Outside this project");
    await expect(board.surface.locator("img")).toHaveCount(0);
    await page.getByRole("button", { name: "Show this file" }).click();
    await expect.poll(() => board.card("outside").locator("img").evaluate(hasPixels)).toBe(true);
    expect(requests).toBe(0);
    await page.getByRole("button", { name: `Load from ${host}` }).click();
    // A canvas that nothing was drawn on is 300 wide.
    await expect(board.card("remote").locator("canvas")).toHaveJSProperty("width", 512);
    await board.open();
    await expect.poll(() => board.card("remote").locator("img").evaluate(hasPixels)).toBe(true);
  } finally {
    server.close().closeAllConnections();
  }
});

test("a broken board says where, is left alone, and comes back once mended; one bad card costs only itself (W4)", async ({
  board,
  page,
  desk,
}) => {
  const broken = `{"nodes":[\n${JSON.stringify(card("a", 100, 200))},,\n{"id":"sizeless","type":"text","text":"x"}\n]}`;
  desk.write(PATH, broken);
  await desk.open(page, PATH);
  await expect(page.getByRole("alert")).toContainText(/cannot be read.*line 2/);
  await expect(page.getByRole("alert").locator("pre")).toContainText("sizeless");
  await board.press("n");
  expect(desk.read(PATH)).toBe(broken);

  desk.write(PATH, broken.replace(",,", ","));
  await board.shown();
  await page.getByText("1 item in the file cannot be shown").click();
  await expect(page.getByRole("listitem").filter({ hasText: "sizeless" })).toBeVisible();
  await board.card("a").click();
  await board.press("ArrowDown");
  await board.expectSaved({ a: { y: 204 }, sizeless: { text: "x" } });
});

test("a frame exports as Markdown, SVG and PNG, with its members and nothing else (P1)", async ({
  board,
  page,
  desk,
}) => {
  desk.write("dot.png", png(8, 8, [200, 0, 0]));
  const picture = card("picture", 390, 230, { type: "file", file: "dot.png" });
  const cards = [
    frame("f", 100, 200, 480, 160),
    card("a", 130, 230, { text: "1 < 2 & so on" }),
    picture,
    card("out", 390, 500),
  ];
  await board.start(cards, [edge("a", "picture", { label: "shows" }), edge("a", "out", { label: "leak" })]);
  async function exported(format: string): Promise<Buffer> {
    await board.click([120, 185], "right");
    const item = page.getByRole("menuitem", { name: `Export selection as ${format}` });
    const [download] = await Promise.all([page.waitForEvent("download"), item.click()]);
    return readFileSync(await download.path());
  }
  expect(String(await exported("Markdown"))).toBe(
    "# Frame f\n\n1 < 2 & so on\n\n![dot.png](<dot.png>)\n\n**Connections**\n\n- 1 \\< 2 & so on → dot.png: shows\n",
  );
  const svg = String(await exported("SVG"));
  const words = await page.evaluate(
    (source) => new DOMParser().parseFromString(source, "image/svg+xml").documentElement.textContent,
    svg,
  );
  expect(words?.split("\n").filter(Boolean)).toEqual(["shows", "1 < 2 & so on", "Frame f"]);
  expect(svg).toContain('href="data:image/png');
  const picturePixel = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      return [image.width, ...(context?.getImageData(788, 240, 1, 1).data ?? [])];
    },
    [...(await exported("PNG"))],
  );
  expect(picturePixel).toEqual([2 * (480 + 48), 200, 0, 0, 255]);
});

test("an export gives code the colours that it has on screen", async ({ board, page, desk }) => {
  desk.write("a.py", "def run(count):\n    return 'from a file' * 12  # why\n");
  const size = { width: 420, height: 160 };
  await board.start([
    card("fenced", 100, 200, { ...size, text: "```ts\nconst one = 'fenced';\n  // so\n```\n\n```\nconst two\n```" }),
    card("file", 100, 400, { ...size, type: "file", file: "a.py" }),
  ]);
  const tokens = ["const", "'fenced'", "def", "return", "'from a file'"];
  const shown = [];
  for (const token of tokens)
    shown.push(
      await page
        .locator("[class*=tok-]")
        .getByText(token, { exact: true })
        .evaluate((span) => getComputedStyle(span).color),
    );
  expect(new Set(shown).size).toBe(2);
  await board.click([700, 150], "right");
  const item = page.getByRole("menuitem", { name: /Export .*SVG/ });
  const [download] = await Promise.all([page.waitForEvent("download"), item.click()]);
  const svg = readFileSync(await download.path(), "utf8");
  await page.setContent(svg);
  for (const [at, token] of tokens.entries())
    await expect(page.getByText(token, { exact: true })).toHaveCSS("fill", shown[at] ?? "");
  await expect(page.getByText("const two")).toHaveCSS("fill", "rgb(31, 32, 36)");
});
