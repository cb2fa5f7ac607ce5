import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { moveEntry, trashEntry } from "../workspace/entries.ts";
import { findingStrays } from "../workspace/history/strays.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const PLAN = "# Plan\n\nShip on Monday.\n\nPack the van.\n\n# Notes\n\nBook the hall on Monday.\n\nTell the crew.\n";
const SECTION = { kind: "section", path: "plan.md", heading: ["Plan"] };
const FRIDAY = PLAN.replaceAll("Monday", "Friday");
const KEPT = PLAN.replace("Monday", "Friday");

/** `run` is one shell command. Each of its steps is a file and what is saved in it, or its new name, or null. */
function openFenced(files, fence = () => [SECTION]) {
  const desk = openTestDesk(files);
  for (const path of Object.keys(files)) desk.workspace.documents.read(path);
  desk.workspace.fence.set(fence(desk), { writesOnly: true });
  const at = (path) => join(desk.projectRoot, path);
  const flagged = () => desk.workspace.log.receipts.list({ outsideFence: true }).map(({ id }) => id);
  async function run(...steps) {
    await desk.client("one").use("Bash", {}, async () => {
      for (const [path, content] of steps) {
        if (content === null) rmSync(at(path));
        else if (content.to) renameSync(at(path), at(content.to));
        else desk.write(path, content);
        desk.workspace.documents.catchUp(content?.to ?? path, { wasSaved: true });
        await Promise.resolve();
      }
    });
    return flagged()[0];
  }
  return Object.assign(desk, {
    run,
    strays: () => finish(findingStrays(desk.workspace, flagged())),
    undoStrays: () => desk.undo({ strays: flagged() }),
    receipt: (id) => desk.workspace.log.receipts.get(id),
  });
}

test("P8: undoing what strayed keeps the files inside, and the rest can be undone later", async () => {
  const files = { "in.md": "In.\n", "out.md": "Out.\n", "gone.md": "Gone.\n", "old.md": "Moved.\n" };
  const desk = openFenced(files, () => [{ kind: "whole", path: "in.md" }]);
  const mixed = await desk.run(["in.md", "Allowed.\n"], ["out.md", "Stray.\n"], ["old.md", { to: "new.md" }]);
  const stray = await desk.run(["gone.md", null], ["made.md", "Made.\n"]);
  expect(desk.undoStrays().duringCommand).toContain("out.md");
  expect(Object.keys(files).map(desk.read)).toEqual(["Allowed.\n", "Out.\n", "Gone.\n", "Moved.\n"]);
  expect(() => desk.read("made.md")).toThrow("ENOENT");
  expect(desk.strays().paths).toEqual([]);
  expect([desk.receipt(mixed).isPartlyUndone, Boolean(desk.receipt(stray).undoneBy)]).toEqual([true, true]);
  desk.undo(mixed);
  expect(Object.keys(files).map(desk.read)).toEqual(Object.values(files));
});

test.for([
  ["in one save", [FRIDAY], KEPT],
  ["in two saves", [KEPT, FRIDAY], KEPT],
  ["with a section added at the fence's edge", [KEPT.replace("# Notes", "# More\n\nNew.\n\n# Notes")], KEPT],
  ["with lines that end in CRLF", [FRIDAY.replaceAll("\n", "\r\n")], KEPT.replaceAll("\n", "\r\n")],
])("P8: of a page changed on both sides %s, only the outside is undone", async ([, saves, left]) => {
  const first = left.includes("\r") ? PLAN.replaceAll("\n", "\r\n") : PLAN;
  const desk = openFenced({ "plan.md": first });
  const command = await desk.run(...saves.map((text) => ["plan.md", text]));
  desk.workspace.fence.lift();
  await desk.restart();
  const { receipt } = desk.undoStrays();
  expect([desk.read("plan.md"), desk.strays().paths]).toEqual([left, []]);
  desk.undo(receipt);
  expect([desk.read("plan.md"), desk.strays().paths]).toEqual([saves.at(-1), ["plan.md"]]);
  desk.undoStrays();
  desk.undo(command);
  expect(desk.read("plan.md")).toBe(first);
});

test("P9: among lines that look alike, each stray edit is undone and each allowed one is kept", async () => {
  const line = (value, row) => `const row${row} = total(${value});\n`;
  const edited = fc.array(fc.boolean(), { minLength: 9, maxLength: 9 });
  const property = fc.asyncProperty(edited, edited, async (once, again) => {
    const first = once.map((is, row) => (is ? 10 + row : 0));
    const second = again.map((is, row) => (is ? 20 + row : first[row]));
    const code = (row) => Array.from({ length: 9 }, (_, at) => line(row(at), at)).join("");
    const inside = [3, 4, 5].map((row) => line(0, row)).join("");
    const desk = openFenced({ "a.ts": code(() => 0) }, (desk) => [desk.passage("a.ts", inside.trimEnd())]);
    for (const each of [first, second]) await desk.run(["a.ts", code((row) => each[row])]);
    desk.type("a.ts", /^/, "// Mine\n");
    if (desk.strays().paths.length > 0) expect(desk.undoStrays().undone).toBe(true);
    expect(desk.read("a.ts")).toBe(`// Mine\n${code((row) => (row >= 3 && row <= 5 ? second[row] : 0))}`);
    expect(desk.strays().paths).toEqual([]);
  });
  await fc.assert(property, { numRuns: 10 });
});

test.for([
  ["one deletion crosses the edge", "# Plan\n\nShip on Monday.\n\nTell the crew.\n"],
  ["a line is moved out", `${PLAN.replace("Pack the van.\n\n", "")}\nPack the van.\n`],
  ["the line endings change too", FRIDAY.replaceAll("\n", "\r\n")],
])("P9: where %s, the file is left and named", async ([, text]) => {
  const desk = openFenced({ "plan.md": PLAN, "out.md": "Out.\n" });
  const command = await desk.run(["plan.md", text], ["out.md", "Stray.\n"]);
  const { changes } = finish(desk.workspace.review.detailing(command));
  expect(changes.map(({ outsideFence }) => outsideFence)).toEqual(["some", "all"]);
  expect(desk.undoStrays().skipped).toEqual([{ path: "plan.md", obstacle: "mixed" }]);
  expect([desk.read("plan.md"), desk.read("out.md")]).toEqual([text, "Out.\n"]);
  expect(desk.strays()).toMatchObject({ paths: ["plan.md"], mixed: ["plan.md"] });
  expect(desk.undoStrays).toThrow("plan.md (mixed with work inside the fence) cannot be undone");
});

test("P9: two saves of thousands of edits each are told apart", async () => {
  const code = (value) =>
    Array.from({ length: 3000 }, (_, row) => `const row${row} = total(${value(row)});\n`).join("");
  const desk = openFenced({ "a.ts": code(() => 0) }, (desk) => [desk.passage("a.ts", "const row4 = total(0);")]);
  await desk.run(["a.ts", code((row) => row % 2)], ["a.ts", code(() => 1)]);
  desk.undoStrays();
  expect(desk.read("a.ts")).toBe(code((row) => Number(row === 4)));
});

test("P9: a new file is left if the same command deleted one inside, whose only copy it may be", async () => {
  const desk = openFenced({ "in.md": "In.\n" }, () => [{ kind: "whole", path: "in.md" }]);
  await desk.run(["copy.md", "In, reworded.\n"], ["in.md", null]);
  expect(desk.strays().mixed).toEqual(["copy.md"]);
});

const LINE = "The only copy of this line.\n";
const [CUT, PASTE] = [
  ["in.md", "In.\n"],
  ["out.md", `Out.\n${LINE}`],
];

test.for([
  ["into another file", [[CUT, PASTE]], ["out.md"]],
  ["into a new file, indented", [[["new.md", `  ${LINE}`], CUT]], ["new.md"]],
  ["by a later command", [[CUT], [PASTE]], ["out.md"]],
  ["before its file is deleted", [[PASTE], [["in.md", null]]], ["out.md"]],
  ["into a file that takes its own file's name", [[["in.md", null]], [["in.md", "Anew.\n"]]], ["in.md"]],
  [
    "in two saves of one page",
    [
      [
        ["plan.md", `${PLAN}\nShip on Monday.\n`],
        ["plan.md", `${PLAN.replace("Ship on Monday.\n\n", "")}\nShip on Monday.\n`],
      ],
    ],
    ["plan.md"],
  ],
  ["and then put back inside", [[CUT, PASTE], [["in.md", `${LINE}In.\n`]]], []],
  ["as a copy", [[PASTE]], []],
])("P9: undoing strays loses no text that was taken out %s", async ([, commands, mixed]) => {
  const files = { "in.md": `In.\n${LINE}`, "out.md": "Out.\n", "other.md": "Other.\n", "plan.md": PLAN };
  const desk = openFenced(files, () => [{ kind: "whole", path: "in.md" }, SECTION]);
  desk.workspace.log.conversations.beginTurn({ id: "one", kind: "mcp", client: "c", startedAt: 0 }, "1", "Tidy up");
  for (const steps of commands) await desk.run(...steps);
  await desk.run(["other.md", "Stray.\n"]);
  expect(desk.strays().mixed).toEqual(mixed);
  const left = mixed.map(desk.read);
  desk.undoStrays();
  expect([desk.read("other.md"), mixed.map(desk.read), desk.strays().paths]).toEqual(["Other.\n", left, mixed]);
});

const [F, A, C] = [frame("f", 0, 0, 400, 300), card("a", 20, 20, { text: LINE }), card("c", 900, 0)];
const SHIFTED = [
  { ...F, x: 800 },
  { ...A, x: 820, y: 100 },
];

test.for([
  ["a card is made again outside", [F, C, { ...A, id: "twin", x: 600 }]],
  ["the frame takes the place of a card that is moved away", [...SHIFTED, { ...C, x: 2000 }]],
  ["the frame takes the place of a card that is deleted", SHIFTED],
])("P8, P11: a board is left where %s", async ([, nodes]) => {
  const desk = openFenced({ "b.canvas": { nodes: [F, A, C], edges: [] } }, () => [
    { kind: "cards", path: "b.canvas", ids: ["f"] },
  ]);
  await desk.run(["b.canvas", { nodes, edges: [] }]);
  expect(desk.strays().mixed).toEqual(["b.canvas"]);
});

test("P8: a deleted page that was partly inside comes back whole", async () => {
  const desk = openFenced({ "plan.md": PLAN });
  await desk.run(["plan.md", null]);
  desk.undoStrays();
  expect(desk.read("plan.md")).toBe(PLAN);
});

test("P8: on a board, the cards outside the frame go back, and so does one that was moved out", async () => {
  const board = (...nodes) => ({ nodes: [frame("f", 0, 0, 400, 300), ...nodes], edges: [] });
  const [a, b, c] = [card("a", 20, 20), card("b", 200, 20), card("c", 900, 0)];
  const desk = openFenced({ "b.canvas": board(a, b, c) }, () => [{ kind: "cards", path: "b.canvas", ids: ["f"] }]);
  const allowed = { ...a, text: "Allowed" };
  const changed = board(allowed, { ...b, x: 600 }, { ...c, text: "Stray" }, card("d", 900, 200));
  const command = await desk.run(["b.canvas", changed]);
  desk.undoStrays();
  expect([JSON.parse(desk.read("b.canvas")), desk.strays().paths]).toEqual([board(allowed, b, c), []]);
  desk.undo(command);
  expect(JSON.parse(desk.read("b.canvas"))).toEqual(board(a, b, c));
});

test.for([
  ["types the old words in", (desk) => desk.type("plan.md", "hall on Friday", "hall on Monday")],
  ["undoes that part in History", (desk, receipt) => desk.undo({ receipt, path: "plan.md", hunk: 1 })],
  ["has a command put it back", (desk) => desk.run(["plan.md", KEPT.replace("crew", "band")])],
])("P8: a stray edit no longer counts once the person %s", async ([, mend]) => {
  const desk = openFenced({ "plan.md": PLAN });
  const receipt = await desk.run(["plan.md", FRIDAY]);
  desk.type("plan.md", "crew", "band");
  expect(desk.strays().paths).toEqual(["plan.md"]);
  await mend(desk, receipt);
  expect(desk.strays().paths).toEqual([]);
});

test.for([
  ["a command renames it back", (desk) => desk.run(["b.md", { to: "a.md" }]), []],
  ["the person renames it back", (desk) => moveEntry(desk.workspace, "b.md", "a.md", "call"), []],
  ["the person throws it away", (desk) => trashEntry(desk.workspace, "b.md", "call"), []],
  ["a command renames it again", (desk) => desk.run(["b.md", { to: "c.md" }]), ["c.md"]],
  ["a twin takes its old name", (desk) => desk.run(["twin.md", { to: "a.md" }]), ["b.md", "a.md"]],
  ["it is edited, and renamed back", (desk) => desk.run(["b.md", "Stray.\n"], ["b.md", { to: "a.md" }]), ["a.md"]],
])("P8: what counts of a renamed file after %s", async ([, next, paths]) => {
  const desk = openFenced({ "plan.md": PLAN, "a.md": "Same.\n", "twin.md": "Same.\n" });
  await desk.run(["a.md", { to: "b.md" }]);
  expect(desk.strays().paths).toEqual(["b.md"]);
  await next(desk);
  expect(desk.strays().paths).toEqual(paths);
  if (paths.length > 0) desk.undoStrays();
  expect(desk.strays().paths).toEqual([]);
});
