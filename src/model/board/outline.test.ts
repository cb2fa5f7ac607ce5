import { expect, test } from "vitest";
import { Board, membersOf, readingOrder } from "./board.ts";
import { cardKind } from "./card.ts";
import { outlineBoard } from "./outline.ts";
import { boardOf, card, frame } from "./testing/boards.ts";
import type { Card } from "./types.ts";

test("P3 a frame's members lie wholly inside it, edge to edge included", () => {
  const outer = frame("f", 0, 0, 500, 500);
  const board = boardOf(
    outer,
    card("corner", 300, 400),
    card("straddles", 301, 0),
    card("touches", 500, 200),
    frame("inner", 0, 0, 50, 50),
  );
  expect(
    membersOf(board, outer)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(["corner", "inner"]);
});

test("reading order forgives a ragged row", () => {
  const cards = [card("c", 0, 150), card("b", 300, 0), card("a", 0, 30)];
  expect(readingOrder(cards).map(({ id }) => id)).toEqual(["a", "b", "c"]);
});

test.each<[Partial<Card>, string]>([
  [{ type: "file", file: "a/Plan.MD" }, "page"],
  [{ type: "file", file: "shot.PNG" }, "image"],
  [{ type: "file", file: "clip", media: "video" }, "video"],
  [{ type: "file", file: "data.csv" }, "code"],
  [{ type: "file", file: "data.zip" }, "file"],
  [{ type: "link", url: "https://example.com/a.mp3?x=1" }, "audio"],
  [{ type: "link", url: "https://example.com/?q=a.png" }, "link"],
  [{ plain: true }, "text"],
])("%j is of kind %s", (fields, kind) => {
  expect(cardKind({ ...card("a", 0, 0), ...fields })).toBe(kind);
});

test("an outline has frames first, then each card's id, kind and first line, then edges", () => {
  const cards: Card[] = [
    { ...card("loose", 900, 0), type: "file", file: "notes/plan.md", subpath: "#Risks" },
    { ...card("a", 60, 60), text: "\n## Goal\nNot the second line" },
    frame("inner", 40, 40, 300, 200),
    frame("outer", 0, 0, 600, 600),
  ];
  expect(outlineBoard(new Board({ cards, edges: [{ id: "e", fromNode: "a", toNode: "loose", label: "needs" }] }))).toBe(
    [
      "2 cards, 2 frames, 1 edge",
      "Frames:",
      "- id=outer frame: label of outer (0 cards)",
      "- id=inner frame: label of inner (1 card, in outer)",
      "Cards in inner:",
      "- id=a markdown: Goal",
      "Cards in no frame:",
      "- id=loose page: notes/plan.md#Risks",
      "Edges:",
      "- a -> loose: needs (edge e)",
    ].join("\n"),
  );
});
