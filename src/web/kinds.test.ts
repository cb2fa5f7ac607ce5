import { expect, test } from "vitest";
import { lookOf, wholeDocument } from "./kinds.ts";

test.each([
  ["notes/a.md", "text", "excerpt", true],
  ["a.canvas", "board", "summary", false],
  ["a.excalidraw.md", "drawing", "summary", false],
  ["a.ts", "text", "media", true],
  ["a.PNG", "picture", "media", true],
  ["a.svg", "media", "media", false],
  ["a.HTML", "mock-up", "mock-up", true],
  ["a.zip", "media", "media", false],
])("P2: %s opens in the %s view, has a %s card, and can be pointed at whole: %s", (path, view, card, isWhole) => {
  expect(lookOf(path)).toMatchObject({ view, card });
  expect(wholeDocument(path)).toEqual(isWhole ? [{ kind: "whole", path }] : []);
});
