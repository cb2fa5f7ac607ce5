import { describe, expect, test } from "vitest";
import { diffText } from "../change/diff.ts";
import { applyChange } from "../change/text.ts";
import { type Draft, mergeDraft } from "./draft.ts";
import { widenToLines } from "./lines.ts";
import { baseOf } from "./rebase.ts";

function recover(base: string, typed: string, today: string, { history = false } = {}) {
  const unsent = diffText(base, typed);
  const draft: Draft = { path: "a.md", base: "old", unsent, lines: widenToLines(base, unsent), conflicts: [] };
  const { typing, clashes } = mergeDraft(draft, baseOf("new", today), history ? diffText(base, today) : undefined);
  return { text: applyChange(today, typing), mine: clashes.map((clash) => clash.mine) };
}

test("W5: a draft merges by word with what happened since", () => {
  expect(recover("one two", "ONE two", "one TWO", { history: true })).toEqual({ text: "ONE TWO", mine: [] });
});

describe("W5: a draft whose version history no longer has", () => {
  test("goes where its lines still stand", () => {
    expect(recover("a\nb\nc", "a\nb typed\nc", "new\na\nb\nc")).toEqual({ text: "new\na\nb typed\nc", mine: [] });
  });

  test("is not applied again if the file has it", () => {
    expect(recover("a\nb", "a typed\nb", "a typed\nb")).toEqual({ text: "a typed\nb", mine: [] });
    expect(recover("a\nb", "a\ntyped\nb", "a\ntyped\nb")).toEqual({ text: "a\ntyped\nb", mine: [] });
  });

  test("becomes a conflict if its line has changed, or stands twice", () => {
    expect(recover("a\nb", "a\nb typed", "a\nB")).toEqual({ text: "a\nB", mine: ["b typed"] });
    expect(recover("a\nb", "a\nb typed", "b\na\nb")).toEqual({ text: "b\na\nb", mine: ["b typed"] });
  });
});
