import { expect, test } from "vitest";
import { candidatePorts } from "./port.ts";

test.each([
  ["a new project starts at the default", undefined, undefined, [], [4399, 4400]],
  ["a project returns to its own port", undefined, 4402, [], [4402, 4399]],
  ["the ports of other projects are left alone", undefined, undefined, [4399, 4401], [4400, 4402]],
  ["CANVAS_PORT comes first", "5000", 4402, [], [5000, 4402]],
  ["but not if it is another project's", "5000", 5001, [5000], [5001, 5002]],
  ["zero means any, after the project's own", "0", 40_000, [], [40_000, 0]],
  ["the scan stops at the last port", "65535", undefined, [], [65_535, 0]],
])("A1: %s", (_title, setting, own, others, first) => {
  expect(candidatePorts(setting, own, new Set(others)).slice(0, 2)).toEqual(first);
});

test.each(["-1", "65536", "80.5", "http"])("CANVAS_PORT=%s is refused", (setting) => {
  expect(() => candidatePorts(setting, undefined, new Set())).toThrow("CANVAS_PORT");
});
