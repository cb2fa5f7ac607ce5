import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { card } from "../../model/board/testing/boards.ts";
import type { Card } from "../../model/board/types.ts";
import { drawingScope, parseDrawing } from "../../model/drawing/drawing.ts";
import { element, scene } from "../../model/drawing/testing/drawings.ts";
import { fontsFor } from "./fonts.ts";
import { paintCards, paintDrawing, scaleImage } from "./pictures.ts";
import { BLUE, decodeImage, makeImage, RED } from "./testing/images.ts";

const folder = mkdtempSync(join(tmpdir(), "onlythis-pictures-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, content: Buffer | string): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

describe("an image for a model", { timeout: 60_000 }, () => {
  test("goes as it is when it is small", async () => {
    const png = makeImage(40, 30);
    expect(await scaleImage(saved("small.png", png))).toEqual({
      type: "image",
      mimeType: "image/png",
      data: png.toString("base64"),
    });
  });

  test("is brought within the limits of size and bytes", async () => {
    const noise = randomBytes(2000 * 500 * 3);
    const png = makeImage(2000, 500, (x, y) => [
      noise[y * 2000 + x] ?? 0,
      noise[1e6 + y * 2000 + x] ?? 0,
      noise[2e6 + y * 2000 + x] ?? 0,
      255,
    ]);
    const image = await scaleImage(saved("noise.png", png));
    expect(decodeImage(image)).toMatchObject({ width: 1568, height: 392 });
    expect(Buffer.byteLength(image.data, "base64")).toBeLessThanOrEqual(2 ** 20);
  });

  test("is turned upright as its camera says", async () => {
    const jpeg = makeImage(64, 32, (x) => (x < 32 ? RED : BLUE), "jpeg");
    const turnRight = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
    const image = decodeImage(
      await scaleImage(saved("turned.jpg", Buffer.concat([jpeg.subarray(0, 2), turnRight, jpeg.subarray(2)]))),
    );
    expect([image.width, image.height, image.isColorAt(16, 8, RED), image.isColorAt(16, 56, BLUE)]).toEqual([
      32,
      64,
      true,
      true,
    ]);
  });

  test("is judged by its bytes, not its name", async () => {
    const image = await scaleImage(
      saved(
        "really-webp.png",
        makeImage(20, 20, () => BLUE, "webp"),
      ),
    );
    expect([image.mimeType, decodeImage(image).count(BLUE)]).toEqual(["image/png", 400]);
  });

  test("has a dark ground if it is white lines on nothing", async () => {
    const png = makeImage(20, 20, (x) => (x < 5 ? [255, 255, 255, 255] : [0, 0, 0, 0]));
    expect(decodeImage(await scaleImage(saved("chalk.png", png))).count([44, 44, 44, 255])).toBe(300);
  });

  test("A5 is drawn from SVG, which can bring in no other file", async () => {
    const other = saved("other.png", makeImage(10, 10));
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"><rect width="20" height="10" fill="blue"/><image href="${other}" width="10" height="10"/></svg>`;
    const image = decodeImage(await scaleImage(saved("logo.svg", svg)));
    expect([image.width / image.height, image.count(BLUE)]).toEqual([2, image.width * image.height]);
  });

  test("is refused when it is damaged or vast, and the next one still works", async () => {
    const png = makeImage(300, 300);
    const vast = Buffer.from(png);
    vast.writeUInt32BE(60_000, 16);
    vast.writeUInt32BE(60_000, 20);
    await expect(scaleImage(saved("cut.png", png.subarray(0, 60)))).rejects.toMatchObject({ code: "UNREADABLE" });
    await expect(scaleImage(saved("words.png", "not an image"))).rejects.toMatchObject({ code: "UNREADABLE" });
    await expect(scaleImage(saved("vast.png", vast))).rejects.toMatchObject({ code: "TOO_LARGE" });
    await expect(scaleImage(folder)).rejects.toMatchObject({ code: "NOT_FOUND" });
    expect(decodeImage(await scaleImage(saved("fine.png", png))).width).toBe(300);
  });
});

describe("P1 a picture", { timeout: 60_000 }, () => {
  const paint = (cards: Card[], images: [string, string][] = []) =>
    paintCards({ cards, edges: [], texts: new Map(), images: new Map(images) });
  const saying = async (text: string) => (await paint([{ ...card("a", 0, 0), text }])).data;

  test("of cards shows the images that it is given, past one that is damaged", async () => {
    const cards = ["shown", "withheld", "damaged"].map(
      (id, at): Card => ({
        ...card(id, at * 250, 0),
        type: "file",
        file: saved(
          `${id}.png`,
          makeImage(200, 100, () => BLUE),
        ),
      }),
    );
    const image = decodeImage(
      await paint(cards, [
        ["shown", saved("red.png", makeImage(2000, 1000))],
        ["damaged", saved("bad.png", "?")],
      ]),
    );
    expect(image.count(RED)).toBeGreaterThan(200 * 100);
    expect(image.count(BLUE)).toBe(0);
  });

  // Letters that a font lacks all look the same, so two words of one length then give one picture.
  test("draws Cyrillic with the shipped font", async () => {
    expect(await saying("план")).not.toBe(await saying("цель"));
  });

  test.each([
    ["✅ Ship", "❌ Ship"],
    ["🔴 office", "🟢 office"],
    ["👍🏽 one", "👍🏽 two"],
    ["~~Use JWT~~", "Use JWT"],
    ["a->b", "a→b"],
    ["3x4", "3×4"],
  ])("tells %s from %s", async (one, other) => {
    expect(await saying(one)).not.toBe(await saying(other));
  });

  test("draws a card's diagram", async () => {
    const text = "```mermaid\ngraph LR\nA-->B\nstyle A fill:#0000ff\n```";
    expect(
      decodeImage(await paint([{ ...card("a", 0, 0), width: 500, height: 200, text }])).count(BLUE),
    ).toBeGreaterThan(3000);
  });

  test.skipIf(!fontsFor("计").some((font) => font.length > 2 ** 21))(
    "draws CJK with the system's font, even beside an emoji",
    async () => {
      expect(await saying("🔴 计划")).not.toBe(await saying("🔴 发布"));
    },
  );

  test("of a drawing's frame cuts its members off at its border, unless the drawing turns that off", async () => {
    const elements = [
      element("f", "frame", { width: 300, height: 200 }),
      element("wide", "rectangle", { x: 200, width: 400, frameId: "f", backgroundColor: "#0000ff" }),
      element("beyond", "rectangle", { x: 305, y: 100, frameId: "f", backgroundColor: "#ff0000" }),
      element("whole", "rectangle", { y: 100, frameId: "f", backgroundColor: "#00ff00" }),
    ];
    const shares = async (more = {}) => {
      const drawing = parseDrawing(scene(elements, more));
      const image = decodeImage(await paintDrawing(drawing, drawing.elements));
      return [BLUE, RED].map((color) => Math.round((4 * image.count(color)) / image.count([0, 255, 0])) / 4);
    };
    expect(await shares()).toEqual([1, 0]);
    expect(await shares({ appState: { frameRendering: { enabled: true, clip: false } } })).toEqual([4, 1]);
  });

  test("of a drawing's frame leaves out what only lies across it", async () => {
    const drawing = parseDrawing(
      scene([
        element("f", "frame", { width: 300, height: 200 }),
        element("member", "rectangle", { frameId: "f", backgroundColor: "#0000ff" }),
        element("stranger", "rectangle", { x: 150, y: 100, backgroundColor: "#ff0000" }),
      ]),
    );
    const image = decodeImage(await paintDrawing(drawing, drawingScope(drawing, ["f"]).elements));
    expect([image.count(BLUE) > 4000, image.count(RED)]).toEqual([true, 0]);
  });
});
