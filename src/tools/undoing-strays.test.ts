import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { moveEntry, trashEntry } from "../workspace/entries.ts";
import { detailing } from "../workspace/history/details.ts";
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
    tryUndo: (despite) => desk.undo({ strays: flagged(), despite }),
    /** If asked, the person chooses the outside alone. */
    undoStrays() {
      const outcome = desk.tryUndo();
      return outcome.cuts ? desk.tryUndo(outcome.cuts.last) : outcome;
    },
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
  const { changes } = finish(detailing(desk.workspace, command));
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

test.for([
  [
    "the second only inside",
    ["delta|alpha beta|gamma alpha beta", "alpha|alpha beta|delta alpha alpha", "alpha|alpha alpha|delta alpha alpha"],
  ],
  [
    "each on both sides",
    [
      "beta|alpha delta|delta alpha beta",
      "beta alpha|alpha alpha|delta alpha alpha",
      "beta alpha|alpha alpha|delta beta alpha",
      "beta alpha|alpha|delta beta alpha",
    ],
  ],
])("P9: commands among look-alike lines, %s, are no overlap to each other", async ([, versions]) => {
  const page = (version) => {
    const [above, inside, below] = version.split("|").map((words) => words.replace(/(\w+) ?/g, "- $1\n"));
    return `${above}# Plan\n${inside}# Notes\n${below}`;
  };
  const [first, ...later] = versions;
  const desk = openFenced({ "plan.md": page(first) });
  for (const version of later) await desk.run(["plan.md", page(version)]);
  const { undone, receipt } = desk.undoStrays();
  const kept = page(first.replace(/\|.*\|/, /\|.*\|/.exec(later.at(-1))[0]));
  expect([undone, desk.read("plan.md"), desk.strays().paths]).toEqual([true, kept, []]);
  desk.undo(receipt);
  expect(desk.read("plan.md")).toBe(page(later.at(-1)));
});

const LINE = "The only copy of this line.\n";
const FILES = { "in.md": `In.\n${LINE}`, "out.md": "Out.\n", "plan.md": PLAN };
const [CUT, PASTE] = [
  ["in.md", "In.\n"],
  ["out.md", `Out.\n${LINE}`],
];
const openWithLine = () => openFenced(FILES, () => [{ kind: "whole", path: "in.md" }, SECTION]);
const PATCH = { path: "in.md", edits: [{ old: LINE, new: "" }] };

async function inTurns(desk, commands) {
  const conversation = { id: "one", kind: "mcp", client: "c", startedAt: 0 };
  for (const [turn, steps] of commands.entries()) {
    desk.workspace.log.conversations.beginTurn(conversation, `${turn}`, "Tidy up");
    await (typeof steps === "function" ? steps(desk) : desk.run(...steps));
  }
}

test.for([
  ["into another file", [[CUT, PASTE]]],
  ["in other words", [[CUT, ["out.md", "Out.\nNo twin exists.\n"]]]],
  [
    "though it is one word",
    [
      [
        ["in.md", LINE],
        ["out.md", "Out.\nIn.\n"],
      ],
    ],
  ],
  ["into a new file", [[["new.md", `  ${LINE}`], CUT]]],
  [
    "after it was written on both sides",
    [[["plan.md", FRIDAY]], [["plan.md", FRIDAY.replace("Ship on Friday.\n\n", "")]]],
  ],
  ["in an earlier turn", [[CUT], [PASTE]]],
  ["in a later turn", [[PASTE], [CUT]]],
  ["with our own tool", [(desk) => desk.client("one").call("file_patch", PATCH), [PASTE]]],
  ["before the fence was switched", [[CUT], (desk) => desk.workspace.fence.switch({ writesOnly: true }), [PASTE]]],
  [
    "before the fence was set again",
    [[CUT], (desk) => desk.workspace.fence.set([SECTION], { writesOnly: true }), [PASTE]],
  ],
  ["before its file is deleted", [[PASTE], [["in.md", null]]]],
  ["into a file that takes its own file's name", [[["in.md", null]], [["in.md", "Anew.\n"]]]],
  [
    "from a file that cannot be undone apart",
    [
      [
        ["plan.md", "# Plan\n\nTell the crew.\n"],
        ["out.md", "Out.\nBook it.\n"],
      ],
    ],
  ],
  [
    "in two saves of one page",
    [
      [
        ["plan.md", `${PLAN}\nShip on Monday.\n`],
        ["plan.md", `${PLAN.replace("Ship on Monday.\n\n", "")}\nShip on Monday.\n`],
      ],
    ],
  ],
])("P9: the person is asked before text goes that was taken out %s, and can have it back", async ([, commands]) => {
  const desk = openWithLine();
  await inTurns(desk, commands);
  desk.workspace.fence.lift();
  await desk.restart();
  const last = desk.workspace.log.steps.latestId();
  const { undone, cuts } = desk.tryUndo();
  expect([undone, desk.workspace.log.steps.latestId()]).toEqual([false, last]);
  desk.undo({ receipts: cuts.whole });
  expect([Object.keys(FILES).map(desk.read), desk.strays().paths]).toEqual([Object.values(FILES), []]);
});

test.for([
  ["it is a copy", [[PASTE]]],
  ["text was only added inside", [[["in.md", `In.\n${LINE}More.\n`], PASTE]]],
  ["text was only removed outside", [[CUT, ["out.md", ""]]]],
  ["a line only moved inside", [[["in.md", `${LINE}In.\n`], PASTE]]],
  ["a formatter only added punctuation outside", [[CUT, ["out.md", '"Out.";\n']]]],
  ["the same word was replaced on both sides", [[["plan.md", FRIDAY]]]],
  ["the cut was put back", [[CUT, PASTE], [["in.md", FILES["in.md"]]]]],
  ["the person made the cut", [(desk) => desk.type("in.md", LINE, ""), [PASTE]]],
  [
    "the cut is older than the fence",
    [
      ({ workspace }) => workspace.fence.lift(),
      [CUT],
      ({ workspace }) => workspace.fence.set([SECTION], { writesOnly: true }),
      [PASTE],
    ],
  ],
])("P8: strays are undone with no question where %s", async ([, commands]) => {
  const desk = openWithLine();
  await inTurns(desk, commands);
  expect([desk.tryUndo().undone, desk.read("out.md")]).toEqual([true, "Out.\n"]);
});

const rewording = (inside, outside) => ["plan.md", PLAN.replace(...inside).replace(...outside)];

test.for([
  ["another word is replaced", ["Monday", "Friday"], ["crew", "band"], false],
  ["a word is added", ["van", "truck"], ["the crew", "the whole crew"], false],
  ["a word of two of its letters is added", ["Monday", "Friday"], ["the crew", "on the crew"], false],
  ["the same word is written", ["van", "truck"], ["crew", "Van"], true],
  ["a short form of it is written", ["Monday", "Friday"], ["crew", "Mon"], true],
  ["the two words change places, one in another language", ["van", "crew"], ["Tell the crew", "Tell the camion"], true],
  ["a sentence is written", ["van", "truck"], ["crew.", "crew. We drove something smaller."], true],
  ["a sentence with no spaces is written", ["van", "truck"], ["crew", "我们以前开的是小货车"], true],
  ["a word is replaced, and the one inside is only deleted", [" van", ""], ["crew", "camion"], true],
])(
  "P9: with one word changed inside, only a possible move is asked about: %s",
  async ([, inside, outside, isAsked]) => {
    const desk = openWithLine();
    await desk.run(rewording(inside, outside));
    expect(desk.tryUndo().undone).toBe(!isAsked);
    expect(desk.read("plan.md")).toBe(isAsked ? rewording(inside, outside)[1] : PLAN.replace(...inside));
  },
);

test("P8: a word that our own tool or a card replaced inside raises no question about another word", async () => {
  const board = (text) => ({ nodes: [card("a", 0, 0, { text })], edges: [] });
  const desk = openFenced({ ...FILES, "b.canvas": board("Paint the door red.") }, () => [
    SECTION,
    { kind: "whole", path: "b.canvas" },
  ]);
  const edits = [{ old: "Pack the van.", new: "Pack the truck." }];
  await desk.client("one").call("file_patch", { path: "plan.md", edits });
  await desk.run(["b.canvas", board("Paint the door blue.")], ["out.md", "Away.\n"]);
  expect([desk.tryUndo().undone, desk.read("out.md")]).toEqual([true, "Out.\n"]);
});

test("P9: the question shows both texts, spares another's work, and is put again after a further cut", async () => {
  const desk = openWithLine();
  await desk.agent("two")("file_patch", PATCH);
  await desk.run(PASTE);
  const { cuts } = desk.tryUndo();
  expect([cuts.removed.first, cuts.written.first, cuts.whole]).toEqual([
    [{ path: "in.md", text: LINE.trim() }],
    [{ path: "out.md", text: LINE.trim() }],
    undefined,
  ]);
  await desk.run(["in.md", ""]);
  expect(desk.tryUndo(cuts.last).cuts.removed.first).toEqual([{ path: "in.md", text: `${LINE}In.` }]);
});

/** Runs one command, and gives the arguments that the agent is told to undo it with. */
async function toldAfter(desk, ...files) {
  const { tell } = await desk.client("one").use("Bash", {}, () => {
    for (const [path, text] of files) desk.write(path, text);
  });
  return { receipt: /receipt=(\d+)/.exec(tell)[1], outside_only: tell.includes("outside_only=true") };
}

test("P10: an agent that does as it is told takes back its strays, and keeps its work inside", async () => {
  const desk = openWithLine();
  const kept = PLAN.replace("Pack", "Rest.\n\nPack");
  const told = await toldAfter(desk, ["plan.md", `${kept}\nStray.\n`], PASTE);
  await desk.client("one").call("receipt_undo", told);
  expect([desk.read("plan.md"), desk.read("out.md"), desk.strays().paths]).toEqual([kept, "Out.\n", []]);
});

test("P10: an agent's undo of strays is refused where moved text would be lost, until it has seen to that", async () => {
  const desk = openWithLine();
  const { call } = desk.client("one");
  const cut = await call("file_patch", PATCH);
  const told = await toldAfter(desk, PASTE);
  for (const outside_only of [true, false])
    expect((await call("receipt_undo", { ...told, outside_only })).text).toContain(
      `removed by receipt=${cut.receipt}.`,
    );
  expect(desk.read("out.md")).toContain(LINE);
  await call("file_patch", { path: "in.md", edits: [{ old: "In.", new: `${LINE}In.` }] });
  await call("receipt_undo", { ...told, nothing_moved: true });
  expect([desk.read("in.md"), desk.read("out.md")]).toEqual([`${LINE}In.\n`, "Out.\n"]);
});

test("P8: under Only this, an agent's undo names no file outside, nor another's change there", async () => {
  const desk = openWithLine();
  desk.workspace.fence.set([SECTION]);
  const { call } = desk.client("one");
  const theirs = desk.outside(...CUT);
  const told = await toldAfter(desk, PASTE, ["secret.md", "New.\n"]);
  const asked = await call("receipt_undo", told);
  expect([asked.code, asked.text]).toEqual(["CONFLICT", expect.not.stringContaining(`receipt=${theirs}`)]);
  const done = await call("receipt_undo", { ...told, nothing_moved: true });
  expect([done.text, desk.read("out.md")]).toEqual([expect.not.stringContaining(".md"), "Out.\n"]);

  const { tell } = await desk.client("one").use("Bash", {}, () => {
    renameSync(join(desk.projectRoot, "out.md"), join(desk.projectRoot, "moved.md"));
    desk.workspace.documents.catchUp("moved.md", { wasSaved: true });
  });
  desk.outside("out.md", "Another.\n");
  const blocked = await call("receipt_undo", { receipt: /receipt=(\d+)/.exec(tell)[1] });
  expect([blocked.isError, blocked.text]).toEqual([true, expect.not.stringContaining(".md")]);
});

test("P10: an agent whose strays cannot be told apart is told to undo it all", async () => {
  const desk = openWithLine();
  const { call } = desk.client("one");
  const told = await toldAfter(desk, ["plan.md", "# Plan\n\nTell the crew.\n"], PASTE);
  expect((await call("receipt_undo", { ...told, outside_only: true })).text).toContain("cannot be told");
  await call("receipt_undo", told);
  expect(Object.keys(FILES).map(desk.read)).toEqual(Object.values(FILES));
});

const [F, A, C] = [frame("f", 0, 0, 400, 300), card("a", 20, 20, { text: LINE }), card("c", 900, 0)];
const SHIFTED = [
  { ...F, x: 800 },
  { ...A, x: 820, y: 100 },
];

test.for([
  ["the frame takes the place of a card that is moved away", [...SHIFTED, { ...C, x: 2000 }]],
  ["the frame takes the place of a card that is deleted", SHIFTED],
])("P8, P11: a board is left where %s", async ([, nodes]) => {
  const desk = openFenced({ "b.canvas": { nodes: [F, A, C], edges: [] } }, () => [
    { kind: "cards", path: "b.canvas", ids: ["f"] },
  ]);
  await desk.run(["b.canvas", { nodes, edges: [] }]);
  expect(desk.strays().mixed).toEqual(["b.canvas"]);
});

test("P9: the person is asked before a card goes that was made again outside, in other words", async () => {
  const desk = openFenced({ "b.canvas": { nodes: [F, A, C], edges: [] } }, () => [
    { kind: "cards", path: "b.canvas", ids: ["f"] },
  ]);
  await desk.run(["b.canvas", { nodes: [F, C, card("twin", 600, 20)], edges: [] }]);
  const { removed, written } = desk.tryUndo().cuts;
  expect([removed, written].map(({ first }) => first[0].text)).toEqual([LINE.trim(), "twinword"]);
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
