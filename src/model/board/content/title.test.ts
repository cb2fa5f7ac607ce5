import { expect, test } from "vitest";
import { titleOf } from "./title.ts";

test.each([
  ["### Plan\n\nShip it", "Plan"],
  ["Plan\n===\n\nShip it", "Plan"],
  ["---\na: b\n\nc: d\n---\nPlan\n\nShip it", "Plan"],
  ["\n\n***\n\nPlan", "Plan"],
  ["```\n\n\nPlan\n```", "Plan"],
  ["[Plan][p]\n\n[p]: plan.md", "Plan"],
  ["<!-- a\n\nnote -->\n\nPlan", "Plan"],
  ["%%\na\n\nnote\n%%\n\nPlan", "Plan"],
])("the title of %j is %j, whatever follows its first empty line", (text, title) => {
  const spans = titleOf({ text });
  expect(spans.map((span) => span.text).join("")).toBe(title);
});
