import { expect, test } from "vitest";
import { openTestDesk } from "./testing/desk.ts";

const OWN = "We all go to town on Monday.";
const PAGE = `${OWN}\n\nThe safe opens with 7391 and a red key.\n\nThe end is near.\n`;
const REST = "\n\nThe safe opens.\n\nThe end is near.\n";

function fenced(...passages) {
  const desk = openTestDesk({ "a.md": PAGE });
  desk.workspace.fence.set(
    passages.map((words) => desk.passage("a.md", words)),
    {},
  );
  const held = () => desk.workspace.anchors.of("fence").map(({ words, isLost }) => (isLost ? "lost" : words));
  return Object.assign(desk, { held });
}

test.each([
  ["a word into its midst", `We all go to 7391 town on Monday.${REST}`],
  ["a phrase to its end", `We all go to town on Monday with a red key.${REST}`],
])(
  "P9: a fenced passage is lost when another program moves %s from outside, until that is taken back",
  async (_, text) => {
    const desk = fenced(OWN);
    desk.outside("a.md", text);
    expect((await desk.call("file_read", { path: "a.md" })).text).not.toMatch(/7391|red key/);
    expect(desk.held()).toEqual(["lost"]);
    desk.outside("a.md", PAGE);
    await desk.call("file_read", { path: "a.md" });
    expect(desk.held()).toEqual([OWN]);
  },
);

test.each([
  ["are new", "We all go to the old town on Monday.", "\n\nThe safe opens with 7391.\n\nThe end is near.\n"],
  [
    "are common",
    "We all go to the town on Monday.",
    "\n\nThe safe opens with 7391 and a red key.\n\nAn end is near.\n",
  ],
])("a fenced passage takes in words that %s, though the same save cuts others outside", async (_, words, rest) => {
  const desk = fenced(OWN);
  desk.outside("a.md", words + rest);
  await desk.call("file_read", { path: "a.md" });
  expect(desk.held()).toEqual([words]);
});

test("words may pass between two passages of one fence", async () => {
  const desk = fenced(OWN, "The safe opens with 7391 and a red key.");
  desk.outside("a.md", `We all go to 7391 town on Monday.${REST}`);
  await desk.call("file_read", { path: "a.md" });
  expect(desk.held()).toEqual(["We all go to 7391 town on Monday.", "The safe opens."]);
});
