import { expect, test } from "vitest";
import { easedTo, thinnedTo } from "./pixels.ts";

test.each([2, 3, 16])("P1: squares of %i are averaged, with nothing from outside the box", (side) => {
  const box = { x: 3, y: 2, width: 4 * side + 1, height: side + 1 };
  const width = box.width + 6;
  const data = new Uint8Array(4 * width * (box.height + 4)).fill(90);
  for (let y = 0; y < box.height; y++)
    for (let x = 0; x < box.width; x++) data.set([255, 2 * x, 2 * y, 255], 4 * ((box.y + y) * width + box.x + x));
  // The last column and row are one pixel wide.
  const means = (squares) => [
    ...Array.from({ length: squares }, (_, n) => 2 * n * side + side - 1),
    2 * squares * side,
  ];
  const expected = means(1).flatMap((y) => means(4).flatMap((x) => [255, x, y, 255]));
  expect(thinnedTo(4, { data, width }, box)).toEqual({ width: 5, height: 2, data: Uint8Array.from(expected) });
});

test("a little shrinking keeps a slope even and a flat colour exact, out to the rim", () => {
  const pixels = (columns, rows) => rows.flatMap((y) => columns.flatMap((x) => [x, y, 255, 255]));
  const data = Uint8Array.from(pixels([0, 40, 80, 120, 160], [0, 8, 16, 24, 32]));
  expect(easedTo(4, { data, width: 5, height: 5 })).toEqual({
    data: Uint8Array.from(pixels([5, 55, 105, 155], [1, 11, 21, 31])),
    width: 4,
    height: 4,
  });
});
