import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cardName } from "../board/card.ts";
import { fillInsets } from "../board/content/fill.ts";
import { contains, inflate } from "../board/geometry.ts";
import { sizeFor } from "../board/size.ts";
import { textWidth } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import { cardShapes } from "./card-shapes.ts";
import { inkOf } from "./ink.ts";
import { type Look, PALETTES } from "./palette.ts";

const cardOf = (more: Partial<Card>): Card => ({ id: "a", type: "text", x: 0, y: 0, width: 900, height: 900, ...more });
const fitted = (more: Partial<Card>) => cardOf({ ...more, ...sizeFor(cardOf(more)) });
const shapesOf = (card: Card, look?: Partial<Look>) => cardShapes(card, { palette: PALETTES.light, zoom: 1, ...look });
const textsOf = (card: Card, look?: Partial<Look>) => shapesOf(card, look).filter((shape) => shape.type === "text");

/** The painted words, a line for each baseline, with `~` around those that a line strikes through. */
function painted(card: Card, look?: Partial<Look>): string[] {
  const boxes = shapesOf(card, look).filter((shape) => shape.type === "box");
  const lines = Map.groupBy(textsOf(card, look), ({ y }) => Math.round(y));
  return [...lines.values()].map((line) =>
    line
      .map(({ text, x, y, size }) =>
        boxes.some((box) => box.x === x && box.height < size / 8 && box.y < y && box.y > y - size / 2)
          ? `~${text}~`
          : text,
      )
      .join(""),
  );
}

describe("a painted card says what its Markdown says", () => {
  test.each<[string, string[]]>([
    ["~~Use JWT~~ Use sessions", ["~Use JWT~ Use sessions"]],
    ["## **Big** [[x|plan]] and [it](u)", ["Big plan and it"]],
    ["a * b * c, snake_case_name, 2\\*3 and `**as is**`", ["a * b * c, snake_case_name, 2*3 and **as is**"]],
    ["list[0][1] and [known]\n\n[known]: u", ["list[0][1] and known"]],
    ["$a_1 * b_2 * c$", ["$a_1 * b_2 * c$"]],
    ["![Chart](a.png) ![[plan#Risks]]", ["Embed: Chart (a.png) Embed: plan#Risks"]],
    ["3. one\n3. two\n   - in\n     more", ["3.one", "4.two", "•in", "more"]],
    ["> quoted\n> on\n\n> [!tip] Title\n> body", ["quoted", "on", "Title", "body"]],
    ["> ```\n> # **code**\n>   in\n> ```", ["# **code**", "  in"]],
    ["```mermaid\nA-->B\n```", ["A-->B"]],
    ["---\na: b\n---\nBody", ["Body"]],
    ["---\na: b\n---\n", ["a: b"]],
    ["---\ncssclasses: circle\n---\n", []],
    ["<del>Use JWT</del> &amp; &alpha; #auth ^id", ["~Use JWT~ & α #auth"]],
    ["Seen %%not this%%<!-- nor this -->\n\n%%\nnor\n\nthis\n%%\n\n<!--\nor this\n-->", ["Seen "]],
    ["List<String> and <script>x</script>", ["List<String> and <script>x</script>"]],
    ["<div><h2>Title</h2>\n<s>old</s> new<ol start=2><li>a<li>b</ol></div>", ["Title", "~old~ new", "2.a", "3.b"]],
    ["Steps: <ol start=2><li>a</li><li>b</li></ol>", ["Steps:", "2. a", "3. b"]],
    ["<table><tr><td><ol><li>a<li>b</ol></table>", ["1. a", "2. b"]],
    ['<img src="a.png" alt="Chart" width=90>', ["Embed: Chart (a.png)"]],
    ["```math\na_1\n```", ["$$a_1$$"]],
    ["one\r\ntwo<br>three", ["one", "two", "three"]],
  ])("%j", (text, lines) => expect(painted(cardOf({ text }))).toEqual(lines));

  test("plain text keeps its marks", () => {
    expect(painted(cardOf({ text: "# ~~a~~", plain: true }))).toEqual(["# ~~a~~"]);
  });

  test.each([
    "| a | b | c |\n|-|-|-|\n| 1 | | 3 |\n|| x\\|y |",
    "<table><tr><td>a<td>b<td>c<tr><td colspan=2>1<td>3<tr><td></td><td>x|y</td></tr></table>",
  ])("a cell stays under its heading, past empty cells, in %j", (text) => {
    const texts = textsOf(cardOf({ text }));
    const heads = new Map(texts.slice(0, 3).map(({ x, text }) => [x, text]));
    expect(texts.slice(3).map(({ x, text }) => `${heads.get(x)}=${text}`)).toEqual(["a=1", "c=3", "b=x|y"]);
  });

  test("an exponent is not a digit of its number", () => {
    const [ten, two] = textsOf(cardOf({ text: "10<sup>2</sup>" }));
    expect((ten?.y ?? 0) - (two?.y ?? 0)).toBeGreaterThan(4);
  });

  test("a task that is done has a tick, and an open one has none", () => {
    const ticks = (text: string) => shapesOf(cardOf({ text })).filter(({ type }) => type === "path").length;
    expect([ticks("- [x] a\n- [ ] b"), ticks("- [ ] a")]).toEqual([1, 0]);
  });

  test("pictures and embedded pages are drawn, each from the page that names it, and a circle ends in a link", async () => {
    const text = "![](a.png) ![[sub/page]]";
    const insets = await fillInsets([text], "board.canvas", {
      locate: (from, target) => ({
        path: target.endsWith(".png") ? target : "sub/page.md",
        media: () => ({ source: `${from} ${target}`, width: 50, height: 50 }),
        text: () => "Inside ![](a.png)\n\n![[page]]",
      }),
    });
    const [card, look] = [cardOf({ text }), { insetsOf: () => insets }];
    const sources = shapesOf(card, look).flatMap((shape) => (shape.type === "image" ? shape.source : []));
    expect(sources).toEqual(["board.canvas a.png", "sub/page.md a.png"]);
    expect(painted(card, look)).toEqual(["page", "Inside ", "page"]);
  });
});

const BLOCKS = ["# Step", "step one, then step two ".repeat(6), "- step\n  - step", "> step", "```\nstep(step)\n```"];
const TABLE = `|${"step|".repeat(9)}\n|${"-|".repeat(9)}\n|step||step|`;

test("P5: a new card paints every word inside itself, and a shorter one says that it holds more", async () => {
  const blocks = fc.array(fc.constantFrom(...BLOCKS, TABLE), { minLength: 1, maxLength: 10 });
  const property = fc.property(blocks, (parts) => {
    const text = parts.join("\n\n");
    const card = fitted({ text });
    const texts = textsOf(card);
    const steps = (words: string) => words.match(/step/gi)?.length;
    expect(steps(texts.map((shape) => shape.text).join(" "))).toBe(steps(text));
    for (const shape of texts) {
      const box = { x: shape.x, y: shape.y, width: textWidth(shape.text, shape), height: 0 };
      expect(contains(inflate(card, -10), box), shape.text).toBe(true);
    }
    expect(painted(card)).not.toContain("more…");
    expect(textsOf({ ...card, height: card.height - 30 }).at(-1)?.text).toBe("more…");
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("no text makes a card's size fail or run away", async () => {
  const marks = [
    "\n",
    "\n\n",
    "> ",
    "- ",
    "1. ",
    "  ",
    "|",
    "-|",
    "`",
    "```",
    "$$",
    "![[",
    "]]",
    "[",
    "](",
    ")",
    "**",
    "a",
    "计",
    "😀",
    "<b>",
    "<table><td>",
    "<ul><li>",
    "%%",
    "\t",
  ];
  const property = fc.property(fc.string({ unit: fc.constantFrom(...marks), maxLength: 60 }), (text) => {
    const card = fitted({ text });
    expect(card.width * card.height).toBeLessThanOrEqual(1600 * 4000);
    for (const zoom of [1, 0.3]) expect(JSON.stringify(shapesOf(card, { zoom }))).not.toContain("null");
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  for (const text of [">".repeat(5000), "- ".repeat(5000), "*a ".repeat(5000) + "b* ".repeat(5000), "x".repeat(1e6)])
    expect(fitted({ text }).height).toBeLessThanOrEqual(4000);
});

describe("from afar", () => {
  test.each([
    "Authentication",
    "Payment service",
    "**Validate the shopping cart**",
    "## Notification worker\nSends mail",
    "Load balancer and TLS termination",
  ])("the title of %j is whole at a third zoom, with no word broken", (text) => {
    const title = text.split("\n")[0]?.replace(/^## |\*\*/g, "");
    expect(painted(fitted({ text }), { zoom: 1 / 3 }).join(" ")).toBe(title);
  });

  test("a title keeps its strike, and is found below long front matter", () => {
    const text = `---\n${"key: value\n".repeat(500)}---\n~~Use JWT~~`;
    expect(painted(cardOf({ text }), { zoom: 0.3 })).toEqual(["~Use JWT~"]);
  });

  test.each(["a.png", "a.md", "a.ts", "a.zip"])("a card whose %s is lost says so at every zoom", (file) => {
    const [card, lossOf] = [cardOf({ type: "file", file }), () => `Not found: ${file}`];
    expect(painted(card, { lossOf })).toContain(`Not found: ${file}`);
    expect(painted(card, { lossOf, zoom: 0.3 })[0]).toMatch(/^Missing: a/);
    expect(shapesOf(card, { lossOf, zoom: 0.01 })).toMatchObject([{ type: "box", fill: PALETTES.light.tones.bad }]);
  });
});

test.each([
  ["#C# and F#", "plan › C# and F#"],
  ["#Languages#C#", "plan › Languages › C#"],
  ["#C##Setup", "plan › C# › Setup"],
  ["#Issue #12", "plan › Issue #12"],
])("the card of %s is called %s", (subpath, name) => {
  expect(cardName({ type: "file", file: "plan.md", subpath })).toBe(name);
});

test("a transparent picture's ink is that of its lines", () => {
  const [clear, black, white, orange] = [
    [0, 0, 0, 0],
    [0, 0, 0, 255],
    [255, 255, 255, 255],
    [255, 150, 0, 255],
  ];
  const pictures = [
    [clear, black],
    [clear, white],
    [clear, white, white, black],
    [clear, orange],
    [black, white],
  ];
  expect(pictures.map((pixels) => inkOf(pixels.flat()))).toEqual(["dark", "light", "dark", undefined, undefined]);
});
