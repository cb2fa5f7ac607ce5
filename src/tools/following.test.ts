import { expect, test } from "vitest";
import { openTestDesk } from "./testing/desk.ts";

/** What a link to these words gives once another program has saved the page. */
async function followed(before, words, after) {
  const desk = openTestDesk({ "a.md": before });
  const link = desk.link(desk.passage("a.md", words));
  desk.outside("a.md", after);
  const { code, text } = await desk.call("link_read", { link });
  return code ?? text.split("\n").slice(1, -1).join("\n");
}

test.each([
  [
    "a list item above it",
    "- buy some milk\n",
    "- buy some milk",
    "- secret\n- buy some oat milk\n",
    "- buy some oat milk",
  ],
  [
    "a paragraph above it",
    "Top\n\nThe plan is to ship in May.\n\nMiddle\n\nEnd\n",
    "The plan is to ship in May.",
    "Top\n\nThe salary is secret.\n\nThe plan is to ship in June.\n\nMiddle\n\nFinish\n",
    "The plan is to ship in June.",
  ],
  [
    "its own deletion",
    "The plan is good.\n\nThe secret salary of the boss is 100.\n",
    "The plan is good.",
    "The secret salary of the boss is 200.\n",
    "POINTER_GONE",
  ],
  ["a whole new page", "One\n\nTwo\n\nThree\n", "Two", "Red\n\nSecret\n\nGreen\n\nBlue\n", "POINTER_GONE"],
  ["new line breaks", "aa bb cc dd\nee ff gg hh\n", "dd\nee", "aa bb cc\ndd ee ff\ngg hh\n", "dd ee"],
])("P1: a passage is not mistaken for its neighbour when one save brings an edit and %s", async (_, ...story) => {
  const [before, words, after, expected] = story;
  expect(await followed(before, words, after)).toBe(expected);
});

const longPage = Array.from({ length: 4000 }, (_, n) => `Line ${n} is ${n % 2 ? "odd" : "even"} here.\n`).join("");

test.each([
  ["every second line", (text) => `New\n${text.replaceAll("even", "level")}`, "\n"],
  ["every line", (text) => text.replaceAll("here", "there"), "\n"],
  ["every line ending", (text) => `New\n${text}`.replaceAll("\n", "\r\n"), "\r\n"],
])("P4, W8: a passage and an undo outlive a program that changes %s of a long page", async (_, rewrite, ending) => {
  const desk = openTestDesk({ "a.md": longPage });
  const link = desk.link(desk.passage("a.md", "Line 2001 is odd"));
  const { receipt } = await desk.call("file_patch", { path: "a.md", edits: [{ old: "Line 3001 ", new: "Row 3001 " }] });
  desk.outside("a.md", rewrite(desk.read("a.md")));
  expect((await desk.call("link_read", { link })).text).toContain("\nLine 2001 is odd\n");
  expect(desk.undo(receipt).undone).toBe(true);
  expect(desk.read("a.md").split(ending)).toEqual(rewrite(longPage).split(ending));
});
