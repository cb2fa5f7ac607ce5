import { expect, test } from "vitest";
import { matchMaths, parseWikilink, runsRightToLeft, splitImageLabel, toggleTask } from "./syntax.ts";

test.each([
  ["Plan", { target: "Plan" }],
  ["notes/Plan#Risks#Cost|the risks", { target: "notes/Plan", subpath: "#Risks#Cost", alias: "the risks" }],
  ["#^a1", { target: "", subpath: "#^a1" }],
  ["logo.png \\| 300", { target: "logo.png", alias: "300" }],
])("the wikilink [[%s]]", (inner, parts) => {
  expect(parseWikilink(inner)).toEqual(parts);
});

test.each([
  ["$a_1$ and", "a_1"],
  ["$$ x\n+ y $$", " x\n+ y "],
  ["$\\$5$", "\\$5"],
  ["$5 or $10", undefined],
  ["$5-$10", undefined],
  ["$HOME/$USER", undefined],
  ["$HOME$USER", undefined],
  ["$dir/$name", undefined],
  ["$(pwd):$(date)", undefined],
  ["$a->$b", undefined],
  ["$n$th", "n"],
  ["$x$的", "x"],
  ["$`a$b`$", "a$b"],
  ["$HOME and `$PATH`", undefined],
])("the maths at the start of %j", (text, tex) => {
  expect(matchMaths(text, 0)?.tex).toBe(tex);
});

test("an image's label may end in a width, and a year in it is no width", () => {
  expect(splitImageLabel("Logo|300x200")).toEqual({ alt: "Logo", width: 300 });
  expect(splitImageLabel("Sales 2024")).toEqual({ alt: "Sales 2024" });
});

test("W3: ticking a task changes one character", () => {
  expect(toggleTask("- [ ] a\r\n- [ ] b [ ]\n- [X] c", 1)).toBe("- [ ] a\r\n- [x] b [ ]\n- [X] c");
  expect(toggleTask("- [X] c", 0)).toBe("- [ ] c");
});

test.each([
  ["1. مرحبا hello", true],
  ["hello مرحبا", false],
  ["[x] <b>שלום</b>", true],
  ["[!note] שלום", true],
  ["12 + 3", undefined],
])("%j runs right to left: %s", (source, expected) => {
  expect(runsRightToLeft(source)).toBe(expected);
});
