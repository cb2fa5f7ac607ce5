import { expect, test } from "vitest";
import { cellTexts } from "./table-row.ts";

test.each([
  ["| a | b |", ["a", "b"]],
  ["a|b", ["a", "b"]],
  ["> > | | b |  ", ["", "b"]],
  ["  a | `b\\|c` \\|", ["a", "`b|c` |"]],
  ["| a \\\\| b |", ["a \\| b"]],
])("%j has the cells %j", (row, cells) => {
  expect(cellTexts(row)).toEqual(cells);
});
