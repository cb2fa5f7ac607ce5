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
