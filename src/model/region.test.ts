import { expect, test } from "vitest";
import { parseRegion, printRegion } from "./region.ts";
import { holdsRegion, sharedRegion, wholeBoxIn } from "./region-geometry.ts";

const region = (fragment: string) => parseRegion(fragment) ?? expect.unreachable(fragment);

test.each(["xywh=0,0,1,1", "xywh=10,20,300,40", "page=3", "page=12&xywh=0,5,6,7"])("%s prints as it parses", (text) => {
  expect(printRegion(region(text))).toBe(text);
});

test.each([
  "",
  "xywh=1,2,3",
  "xywh=1,2,0,4",
  "xywh=-1,2,3,4",
  "xywh=1.5,2,3,4",
  "page=0",
  "page=3&",
  "page=3xywh=1,1,1,1",
])("P2: “%s” names no region", (text) => expect(parseRegion(text)).toBeUndefined());

test("P8: a region holds only what lies inside it, on its own page", () => {
  const holds = (outer: string, inner: string) => holdsRegion(region(outer), region(inner));
  expect([holds("page=3", "page=3&xywh=1,1,5,5"), holds("xywh=1,1,5,5", "xywh=2,2,4,4")]).toEqual([true, true]);
  expect(holds("xywh=1,1,5,5", "xywh=2,2,5,4")).toBe(false);
  expect([holds("page=3", "page=4"), holds("page=3&xywh=0,0,900,900", "page=3")]).toEqual([false, false]);
  expect(sharedRegion(region("page=3"), region("page=3&xywh=1,1,5,5"))).toEqual(region("page=3&xywh=1,1,5,5"));
  expect(sharedRegion(region("xywh=0,0,4,4"), region("xywh=2,1,9,9"))).toEqual(region("xywh=2,1,2,3"));
  expect(sharedRegion(region("xywh=0,0,4,4"), region("xywh=4,0,4,4"))).toBeUndefined();
});

test("a box that is dragged to the edge of an A4 page has whole sides, so that a link can name it", () => {
  const box = wholeBoxIn({ width: 595.28, height: 841.89 }, { x: 500.5, y: 800, width: 94.8, height: 60 });
  expect(box).toEqual({ x: 500, y: 800, width: 96, height: 42 });
});
