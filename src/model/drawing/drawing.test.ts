import * as fc from "fast-check";
import lzString from "lz-string";
import { describe, expect, test } from "vitest";
import { unlessRefused } from "../errors.ts";
import { paintSvg } from "../paint/svg.ts";
import { drawingFrames, drawingScope, drawingText, drawingTexts, parseDrawing } from "./drawing.ts";
import { decompressScene } from "./obsidian.ts";
import { drawingBox, drawingShapes } from "./shapes.ts";
import { element, obsidianDrawing, scene, textElement, twoFrames } from "./testing/drawings.ts";

function read(text: string, ...ids: string[]) {
  const drawing = parseDrawing(text);
  const { elements, ...counts } = drawingScope(drawing, ids);
  const svg = paintSvg(drawingShapes(drawing, elements), {
    box: drawingBox(elements),
    imageUrl: (id) => drawing.images.get(id),
  });
  return { ...counts, text: drawingText(elements), svg };
}

describe("P3 a drawing's frame", () => {
  test("holds the word of each live element that names it, and no other, in text and in picture", async () => {
    const item = fc.record({
      kind: fc.constantFrom("text", "rectangle", "arrow"),
      frame: fc.constantFrom("f0", "f1", "gone", null),
      labelFrame: fc.constantFrom("f0", "f1", null),
      isDeleted: fc.boolean(),
      boundTo: fc.nat(11),
    });
    await fc.assert(
      fc.property(fc.array(item, { maxLength: 12 }), fc.boolean(), (items, isObsidian) => {
        const elements = items.flatMap(({ kind, frame, labelFrame, isDeleted, boundTo }, at) => {
          const own = { frameId: frame, isDeleted };
          if (kind === "text") return [textElement(`e${at}e`, `w${at}w`, own)];
          const ends = kind === "arrow" && {
            points: [
              [0, 0],
              [90, 40],
            ],
            endBinding: { elementId: `e${boundTo}e` },
          };
          const label = textElement(`t${at}`, `w${at}w`, { containerId: `e${at}e`, frameId: labelFrame, isDeleted });
          return [element(`e${at}e`, kind, { ...own, ...ends }), label];
        });
        const json = scene([element("f0", "frame"), element("f1", "frame", { name: "w99w" }), ...elements]);
        const { text, svg } = read(isObsidian ? obsidianDrawing(json) : json, "f0");
        const members = items.flatMap(({ frame, isDeleted }, at) => (frame === "f0" && !isDeleted ? at : []));
        for (const shown of [text, svg])
          expect(new Set(shown.match(/w\d+w/g))).toEqual(new Set(members.map((at) => `w${at}w`)));
        for (const id of text.match(/\be\d+e\b/g) ?? []) expect(members).toContain(Number(id.slice(1, -1)));
      }),
      { seed: 6, numRuns: 300 },
    );
  });

  test("leaves out deleted text that names it, and counts text that only lies across it", () => {
    const drawing = JSON.parse(twoFrames());
    drawing.elements.push(textElement("old", "Deleted words", { frameId: "login", isDeleted: true }));
    expect(read(JSON.stringify(drawing), "login")).toMatchObject({
      text: 'Frame "Login" id=login\n- id=button rectangle: Sign in',
      allFrames: true,
      leftOut: 1,
    });
  });

  test("reads text as it was typed, and arrows as connections", () => {
    const text = scene([
      element("f", "frame"),
      textElement("a", "one long line", { text: "one long\nline", frameId: "f" }),
      element("b", "ellipse", { y: 200, frameId: "f" }),
      element("arrow", "arrow", { frameId: "f", startBinding: { elementId: "a" }, endBinding: { elementId: "b" } }),
      textElement("label", "leads to", { containerId: "arrow" }),
      element("ink", "freedraw", { frameId: "f" }),
    ]);
    expect(read(text, "f").text).toBe(
      "Frame id=f\n- id=a text: one long line\n- id=b ellipse\nWithout words: 1 pen stroke\nConnections:\n- a -> b: leads to",
    );
  });

  test.each([[[]], [["missing"]], [["deleted"]], [["twin"]], [["live", "missing"]]])("P2 %j fails closed", (ids) => {
    const frames = ["live", "twin", "twin"].map((id) => element(id, "frame"));
    const text = scene([...frames, element("deleted", "frame", { isDeleted: true })]);
    expect(() => read(text, ...ids)).toThrow(expect.objectContaining({ code: "FRAME_SCOPE_UNAVAILABLE" }));
  });

  test("is listed in reading order with its count", () => {
    expect(drawingFrames(parseDrawing(twoFrames())).map(({ name, count }) => [name, count])).toEqual([
      ["Login", 2],
      ["Billing", 1],
    ]);
  });
});

describe("Obsidian's drawings", () => {
  test("take their words from the Text Elements section, whatever an editor did to the line ends", () => {
    const markdown = obsidianDrawing(twoFrames(), { caption: "登录\nsecond line", price: "[[Prices]]" });
    for (const text of [markdown, markdown.replaceAll("\n", "\r\n"), markdown.replace(/(?<!录)\n/g, "  \n")]) {
      expect(drawingTexts(parseDrawing(text)).map((found) => found.text)).toEqual([
        "Login",
        "登录\nsecond line",
        "Stray note",
        "Billing",
        "[[Prices]]",
      ]);
    }
  });

  test("P1 never give one element's words to the next", () => {
    const markdown = obsidianDrawing(twoFrames(), { "_dummy!_": "", price: "Outside words", caption: "x ^2\nInside" });
    for (const text of [markdown, markdown.replace("^price\n\n", "^price\n")]) {
      expect(read(text, "login").text).toBe('Frame "Login" id=login\n- id=button rectangle: x ^2\n  Inside');
    }
  });

  test("may hold plain JSON, whose faults are placed in the file", () => {
    const plain = (json: string) => `---\nexcalidraw-plugin: raw\n---\n# Drawing\n\`\`\`json\n${json}\n\`\`\``;
    expect(parseDrawing(plain(twoFrames())).elements).toHaveLength(6);
    expect(() => parseDrawing(plain("{,}"))).toThrow(/line 6, column 2/);
  });

  test("unpack just as lz-string packed them", async () => {
    const text = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("aaaaaaaa", "abab", "计划")), {
      maxLength: 60,
    });
    await fc.assert(
      fc.property(text, (parts) => {
        expect(decompressScene(lzString.compressToBase64(parts.join("")), 1e6)).toBe(parts.join(""));
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  test("are refused once they unpack past the limit", () => {
    expect(() => decompressScene(lzString.compressToBase64("a".repeat(50_000)), 40_000)).toThrow(
      expect.objectContaining({ code: "TOO_LARGE" }),
    );
  });
});

test("A5 a drawing's words, colours and images cannot run script or fetch anything", () => {
  const files = { remote: { dataURL: "https://example.com/a.png" } };
  const elements = [
    element("f", "frame", { name: "<script>" }),
    textElement("t", '"><script>alert(1)</script>', { frameId: "f", strokeColor: "url(https://example.com/a)" }),
    element("i", "image", { frameId: "f", fileId: "remote" }),
  ];
  expect(read(scene(elements, { files }), "f").svg).not.toMatch(/<script|example\.com/);
});

test("any values in a drawing's fields give a sound picture or a refusal", async () => {
  const keys =
    "x width angle points frameId containerId text originalText name link fontSize opacity strokeColor endBinding endArrowhead";
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(
      "e0",
      "e1",
      [
        [0, 0],
        [0, 0],
        [5, null],
      ],
      1e308,
    ),
  );
  const fields = fc.dictionary(fc.constantFrom(...keys.split(" ")), value);
  const type = fc.constantFrom("frame", "text", "arrow", "line", "diamond", "image", "embeddable", "unheard-of");
  await fc.assert(
    fc.property(fc.array(fc.tuple(type, fields), { minLength: 1 }), fc.nat(), (raws, at) => {
      const json = scene([null, 7, ...raws.map(([kind, more], index) => element(`e${index}`, kind, more))]);
      expect(read(json, ...raws.map((_, index) => `e${index}`)).svg).not.toMatch(/NaN|Infinity/);
      const packed = obsidianDrawing(json);
      const cut = at % packed.length;
      // Anything but a refusal is thrown on.
      unlessRefused(() => parseDrawing(`${packed.slice(0, cut)}Q${packed.slice(cut + 1)}`));
    }),
    { seed: 8, numRuns: 300 },
  );
});

describe("the short form that MCP servers write", () => {
  const short = scene([
    { type: "cameraUpdate", x: 0, y: 0, width: 800, height: 600 },
    element("api", "rectangle", { width: 120, height: 80, label: { text: "API gateway service", fontSize: 16 } }),
    element("db", "ellipse", { x: 400, label: "Store" }),
    {
      id: "go",
      type: "arrow",
      x: 120,
      y: 40,
      width: 280,
      start: { id: "api" },
      end: { id: "db" },
      label: { text: "reads" },
    },
    { id: "ask", type: "diamond", x: 0, y: 200, label: { text: "Found?", strokeColor: "#e03131" } },
  ]);

  test("gives its labels to a model and to search, under the shape's id", () => {
    expect(read(short, "api", "db", "go").text).toBe(
      "- id=api rectangle: API gateway service\n- id=db ellipse: Store\nConnections:\n- api -> db: reads",
    );
    expect(drawingTexts(parseDrawing(short))).toContainEqual({ id: "ask", text: "Found?" });
  });

  test("draws each label wrapped in the middle of its shape, which is sized to it if need be", () => {
    const drawing = parseDrawing(short);
    expect(drawingShapes(drawing, drawing.elements).filter(({ type }) => type === "text")).toMatchObject([
      { text: "API gateway", x: expect.closeTo(60), size: 16, align: "middle" },
      { text: "service", x: expect.closeTo(60) },
      { text: "Store", x: 450 },
      { text: "reads", x: 260, y: 47 },
      { text: "Found?", fill: "#e03131" },
    ]);
    expect(drawing.elements.at(-1)?.width).toBeGreaterThan(130);
  });

  test("yields to text that has since been bound to the shape", () => {
    const bound = [
      element("a", "rectangle", { label: { text: "old" } }),
      textElement("t", "new", { containerId: "a" }),
    ];
    const { text, svg } = read(scene(bound), "a");
    expect([text, svg.includes("old")]).toEqual(["- id=a rectangle: new", false]);
  });
});

test("P3 a marker frame gives what lies wholly inside it, with its bound text, and cuts nothing off", () => {
  const marker = (id: string, more: object) => element(id, "frame", { name: id, frameRole: "marker", ...more });
  const text = scene([
    marker("page", { width: 600, height: 400 }),
    marker("detail", { x: 10, y: 10, width: 200, height: 100 }),
    textElement("a", "nested", { x: 20, y: 20 }),
    element("b", "rectangle", { x: 500, y: 20 }),
    textElement("c", "overhanging", { x: 520, y: 20, containerId: "b" }),
    element("d", "rectangle", { x: 450, y: 200, width: 200 }),
    textElement("e", "straddler", { x: 460, y: 200, containerId: "d" }),
    element("inner", "frame", { name: "inner", x: 10, y: 300, width: 300 }),
    textElement("f", "framed", { x: 20, y: 300, frameId: "inner" }),
    textElement("g", "faraway", { x: 900, frameId: "inner" }),
  ]);
  const page = read(text, "page");
  expect(page.text.split("\n\n").sort()).toEqual([
    'Frame "detail" id=detail\n- id=a text: nested',
    'Frame "inner" id=inner\n- id=f text: framed',
    'Frame "page" id=page\n- id=b rectangle: overhanging',
  ]);
  expect([page.leftOut, /straddler|faraway/.test(page.svg)]).toEqual([2, false]);
  expect(read(text, "detail").text).toBe('Frame "detail" id=detail\n- id=a text: nested');
  expect(Object.fromEntries(drawingFrames(parseDrawing(text)).map(({ id, count }) => [id, count]))).toEqual({
    page: 6,
    detail: 1,
    inner: 2,
  });
});
