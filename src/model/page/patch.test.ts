import { expect, test } from "vitest";
import { applyChange } from "../change/text.ts";
import { finish } from "../work.ts";
import { findSection } from "./outline.ts";
import { planningPatch } from "./patch.ts";

const patched = (page, scope, edit) => applyChange(page, finish(planningPatch(page, scope, [edit])));
const inSection = (page, edit) => patched(page, { ...findSection(page, ["A"]), kind: "section" }, edit);

test.each([
  ["All quiet.\n", "---\nLater", "All quiet.\n\n---\nLater\n"],
  ["All quiet.", "Later\n===", "All quiet.\n\nLater\n==="],
  ["All quiet.\n", "2. Second", "All quiet.\n\n2. Second\n"],
  ["- item\n", "Text", "- item\n\nText\n"],
  ["> quote\n", "Text", "> quote\n\nText\n"],
  ["| a |\n| - |\n", "Text", "| a |\n| - |\n\nText\n"],
  ["</details>\n", "## Next", "</details>\n\n## Next\n"],
  ["one\n", "*two*", "one\n*two*\n"],
  ["- item\n", "- [ ] next\n  more", "- item\n- [ ] next\n  more\n"],
  ["> quote\n", "> more", "> quote\n> more\n"],
  ["| a |\n| - |\n", "| b |", "| a |\n| - |\n| b |\n"],
  ["text\n", "## Next", "text\n## Next\n"],
])("appending to %j the lines %j leaves its last block what it was", (page, addition, expected) => {
  expect(patched(page, { from: 0, to: page.length, kind: "whole" }, { new: addition, append: true })).toBe(expected);
});

test("lines appended to a passage leave it what it was", () => {
  const scope = { from: 0, to: 10, kind: "passage" };
  expect(patched("All quiet.\n\nb", scope, { new: "---\nLater", append: true })).toBe("All quiet.\n\n---\nLater\n\nb");
});

test.each([
  ["## A\nAll quiet.\n## B\n", { new: "---", append: true }, "## A\nAll quiet.\n\n---\n## B\n"],
  ["## A\nB\n---\n", { new: "text", append: true }, "## A\ntext\n\nB\n---\n"],
  ["## A\na\n## B\n", { new: "<div>" }, "## A\n<div>\n\n## B\n"],
  ["## A\na\n- ## B\n  - secret\n", { new: "new" }, "## A\nnew\n- ## B\n  - secret\n"],
  ["- ## A\n  - a\n- b\n", { new: "- new" }, "- ## A\n  - new\n- b\n"],
  ["- ## A\n  - a\n- b\n", { new: "  - more", append: true }, "- ## A\n  - a\n  - more\n- b\n"],
  ["> ## A\n\nb\n", { new: "one\n\ntwo" }, "> ## A\n> one\n>\n> two\n\nb\n"],
])("P9: in %j, the edit %j stays in section A", (page, edit, expected) => {
  expect(inSection(page, edit)).toBe(expected);
});

test("lines that would swallow the next section are refused", () => {
  expect(() => inSection("## A\n\n## B\n", { new: "```\ncode", append: true })).toThrow("leaves a code block");
});
