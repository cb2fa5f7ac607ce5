import * as fc from "fast-check";
import { expect, test } from "vitest";
import { textWidth, wrapText } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import { boardShapes } from "./board-shapes.ts";
import { paintSvg } from "./svg.ts";

const card = (id: string, more: Partial<Card>): Card => ({
  id,
  type: "text",
  x: 0,
  y: 0,
  width: 300,
  height: 200,
  ...more,
});

function textsOf(data: Parameters<typeof boardShapes>[0], zoom = 1) {
  return boardShapes(data, { theme: "light", zoom }).shapes.filter((shape) => shape.type === "text");
}

test("wrapping keeps every character, and no line is wider than its room", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "W", "word", " ", "计", "😀"), maxLength: 200 });
  const property = fc.property(text, fc.integer({ min: 40, max: 400 }), (words, width) => {
    const lines = wrapText(words, width, { size: 15 });
    expect(lines.join("").replaceAll(" ", "")).toBe(words.replaceAll(" ", ""));
    for (const line of lines) expect(textWidth(line.trimEnd(), { size: 15 })).toBeLessThanOrEqual(width + 1e-6);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("P1: an edge with an end outside the cards is not drawn, nor its label", () => {
  const cards = [card("a", { text: "" }), card("b", { text: "", x: 600 })];
  const edges = ["b", "out"].map((toNode) => ({ id: toNode, fromNode: "a", toNode, label: `to ${toNode}` }));
  expect(textsOf({ cards, edges }).map(({ text }) => text)).toEqual(["to b"]);
});

test.for([0.4, 0.25])("at zoom %d a card's title and a frame's label are still legible", (zoom) => {
  const cards = [card("a", { text: "# Title\n\nbody" }), card("f", { type: "group", label: "Frame", width: 900 })];
  const texts = textsOf({ cards, edges: [] }, zoom);
  expect(texts.map(({ text }) => text)).toEqual(["Title", "Frame"]);
  for (const { size } of texts) expect(size * zoom).toBeGreaterThan(10);
});

test.for([
  ["Checkout", 480, 0.14],
  ["Outside world", 280, 0.22],
  ["Payments and refunds", 280, 0.33],
] as const)("the name %j of a frame %d wide is whole at zoom %d", ([label, width, zoom]) => {
  const [name] = textsOf({ cards: [card("f", { type: "group", label, width })], edges: [] }, zoom);
  expect(name?.text).toBe(label);
  expect((name?.size ?? 0) * zoom).toBeGreaterThanOrEqual(6);
});

test("A5: text and colours from a file stay text in the SVG", () => {
  const text = '</text><script>"&\u0000\ud800';
  const svg = paintSvg([{ type: "text", text, x: 0, y: 0, size: 9, fill: "url(http://host/x)" }], {
    box: { x: 0, y: 0, width: 9, height: 9 },
    imageUrl: () => undefined,
  });
  expect(svg).toContain('fill="none">&#60;/text&#62;&#60;script&#62;&#34;&#38; \ufffd</text>');
});
