import { expect, test } from "vitest";
import { parseJson } from "./parse.ts";

test.each([
  ["a line break in a string", '{"a":\n"one\ntwo"}', 'line 2, column 5: unexpected "\\n"'],
  ["a bad escape in a string", '{"a":"some \\q"}', 'line 1, column 12: unexpected "\\\\"'],
  ["an end in a string", '{"a":"some', "line 1, column 11: it ends too early"],
  ["an end in deep lists", "[".repeat(100_000), "line 1, column 100001: it ends too early"],
])("%s is refused at its very place", (_, text, place) => {
  expect(() => parseJson(text, "The board")).toThrow(`The board is not valid JSON at ${place}.`);
});
