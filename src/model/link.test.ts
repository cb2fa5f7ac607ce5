import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "./errors.ts";
import { findLinks, parseLink, printLink } from "./link.ts";

const roots = [
  { name: "shop", folder: "/code/shop", writable: true, isProject: true },
  { name: "My 笔记", folder: "/notes/My 笔记", writable: false, isProject: false },
];
const name = fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: "grapheme", minLength: 1 }));
const pathOf = (ending) =>
  fc
    .tuple(fc.constantFrom("", "a b/", "/notes/My 笔记/"), name)
    .map(([at, stem]) => `${at}${stem.replaceAll("/", "")}${ending}`);
const position = fc.record({ line: fc.integer({ min: 1, max: 999 }), column: fc.integer({ min: 1, max: 99 }) });
const pointer = fc.oneof(
  fc.record({ kind: fc.constant("whole"), path: pathOf(".md") }),
  fc.record({
    kind: fc.constant("section"),
    path: pathOf(".md"),
    heading: fc.array(name, { minLength: 1, maxLength: 3 }),
  }),
  fc.record({
    kind: fc.constant("passage"),
    path: pathOf(".ts"),
    version: fc.constant("0a1b2c"),
    from: position,
    to: position,
  }),
  fc.record({
    kind: fc.constant("cards"),
    path: pathOf(".canvas"),
    ids: fc.uniqueArray(name, { minLength: 1, maxLength: 3 }),
  }),
);
const sentence = fc.constantFrom(
  "§",
  "see §.",
  "(§)",
  "请看§，谢谢",
  "请看§这个",
  "「§」",
  "[here](§), ok",
  "<§>",
  "**§**",
  "`§`",
  "§?",
  '"§"',
  "[§](§)",
  "§を見て",
  "§… so",
);

test("a printed link is found in any sentence, and parses to its pointer", async () => {
  await fc.assert(
    fc.property(pointer, sentence, (wanted, around) => {
      const found = findLinks(around.replaceAll("§", () => printLink(wanted, roots)));
      expect(found.map((link) => parseLink(link, roots))).toEqual([wanted]);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

test.each([
  ["看 onlythis://shop/计划.md#heading=风险。好", "onlythis://shop/计划.md#heading=风险"],
  ["onlythis://shop/v1.x计划.md这个", "onlythis://shop/v1.x计划.md"],
  ["onlythis://shop/a.md#heading=Café, then", "onlythis://shop/a.md#heading=Café"],
  ["(mindraw://localhost?documentId=a&amp;elementId=f_)", "mindraw://localhost?documentId=a&elementId=f_"],
  ["mindraw://localhost?documentId=a&elementId=f1这个框", "mindraw://localhost?documentId=a&elementId=f1"],
])("finds the link in %s", (text, link) => expect(findLinks(text)).toEqual([link]));

test.each([
  ["onlythis://other/a.md", "OUTSIDE_ROOTS"],
  ["onlythis://shop/a.md#", "INVALID"],
  ["onlythis://shop/a.md?v=0a1b", "INVALID"],
  ["onlythis://shop/%E8.md", "INVALID"],
])("P2: %s is refused", (link, code) => {
  expect(() => parseLink(link, roots)).toThrow(expect.objectContaining({ code }));
});

test("any text after the scheme parses or is refused", async () => {
  const tail = fc.string({ unit: fc.constantFrom(..."shop/a.md#?v=L1C-,%2(计", "heading=", "shop/") });
  await fc.assert(
    fc.property(tail, (text) => {
      for (const link of findLinks(`onlythis://${text}`)) {
        try {
          expect(parseLink(link, roots).path).not.toBe("");
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
        }
      }
    }),
    { seed: 4, numRuns: 2000 },
  );
});
