import { expect, test } from "vitest";
import { readableName, titleOf } from "./title.ts";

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

const LONG = "note ".repeat(600);

test.for([
  ["<!-- note -->", ""],
  ["%% note\nto self %%", ""],
  ["[note]: https://example.com", ""],
  [`<!-- ${LONG} -->\n\nPlan`, "Plan"],
  [`Plan <!-- ${LONG} -->`, "Plan"],
  [`![Plan](data:image/png;base64,${"A".repeat(3000)})`, "Plan"],
  [`[Plan][p]\n\n${LONG}\n\n[p]: plan.md`, "Plan"],
  [`${"\n".repeat(3000)}**Plan**`, "Plan"],
  ["<br>\n\nPlan", "Plan"],
  ["&nbsp;\n\nPlan", "Plan"],
  ["```\n```\nPlan", "Plan"],
  ["-\n- Plan", "Plan"],
  ["| | |\n|-|-|\n| Plan | Monday |", "Plan | Monday"],
])("a card is named by the first words that it shows, and by none that it hides (%#)", ([text, name]) => {
  expect(readableName({ id: "a", type: "text", text, x: 0, y: 0, width: 100, height: 60 })).toBe(name);
});
