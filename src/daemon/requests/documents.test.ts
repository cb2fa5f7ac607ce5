import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sideOf } from "../../model/change/merge.ts";
import { applyChange } from "../../model/change/text.ts";
import { openTab } from "../../model/page/testing/scripted-tab.ts";
import { typeAgainstSaves } from "../../model/page/testing/stale-saves.ts";
import { openTestWorkspace } from "../../workspace/testing/workspace.ts";
import { boardRequests, documentRequests } from "./documents.ts";

/** The real requests on a real workspace, with no socket between them and a tab. */
function openDaemon() {
  const project = openTestWorkspace({});
  const tab = { openDocument: (path) => project.workspace.documents.open(path) };
  const request = async (method, params) => documentRequests[method](params, { workspace: project.workspace, tab });
  return {
    restart: project.restart,
    request,
    read: project.read,
    remove: (path) => rmSync(join(project.projectRoot, path)),
    write(path, text) {
      project.write("../saving", text);
      renameSync(join(project.folder, "saving"), join(project.projectRoot, path));
    },
    connect: async (tell) => ({
      send: async ({ id, method, params }) => tell({ id, result: await request(method, params) }),
      close: project.workspace.events.onAny(tell),
    }),
  };
}

/** The caret starts at the `|`. */
async function open(marked: string) {
  const daemon = openDaemon();
  daemon.write("a.md", marked.replace("|", ""));
  const tab = await openTab(daemon, "a.md");
  tab.caret = marked.indexOf("|");
  const save = () => Promise.all([tab.session.save(), tab.flow()]);
  const conflicts = () => daemon.request("conflict.list", { path: "a.md" });
  return {
    daemon,
    tab,
    save,
    conflicts,
    file: () => daemon.read("a.md"),
    sides: async () => (await conflicts()).map(({ mine, theirs }) => [mine, theirs]),
    async typeAndSave(...bursts: string[]) {
      for (const keys of bursts) {
        tab.press(keys);
        await save();
      }
    },
    async saveOutside(text: string) {
      daemon.write("a.md", text);
      await tab.flow();
    },
  };
}

test("W5: typing against stale and fresh outside saves leaves each sentence whole, in the file or in a conflict", {
  tags: "slow",
}, async () => {
  await typeAgainstSaves(openDaemon(), {
    seed: Number(process.env.SEED ?? 5),
    numRuns: Number(process.env.RUNS ?? 40),
  });
});

test.each([
  ["a sentence", "A.|\n\nOld.\n", [" Bring ca", "ke."], "A.\n\nNew.\n", "A. Bring cake.\n\nNew.\n"],
  ["its end", "A.|\n\nOld.\n", [" Bring ca", "ke."], "A. Bring ca\n\nNew.\n", "A. Bring cake.\n\nNew.\n"],
  ["a paragraph beside theirs", "A.|\n\nOld.\n", ["\n\n", "Mine."], "A.\n\nAll new\n", "A.\n\nMine.\n\nAll new\n"],
  [
    "words in their sentence",
    "We ship| on Monday.\n",
    [" it all"],
    "We ship on Friday.\n",
    "We ship it all on Friday.\n",
  ],
  ["Chinese", "计划|\n\n旧\n", ["：周一发布"], "计划\n\n新\n", "计划：周一发布\n\n新\n"],
  ["a question mark", "We ship|\n\nOld.\n", ["?"], "We ship\n\nNew.\n", "We ship?\n\nNew.\n"],
  ["a plural", "Buy|\n\nOld.\n", [" cake", "s", "."], "Buy cake\n\nNew.\n", "Buy cakes.\n\nNew.\n"],
  [
    "a look-alike",
    "Item 1 is due.|\n\nx\n",
    [" Item 2 is due."],
    "Item 1 is due.\n\nx\n\nItem 3 is due.\n",
    "Item 1 is due. Item 2 is due.\n\nx\n\nItem 3 is due.\n",
  ],
])(
  "W5: an older copy that drops %s is one conflict, and keeping mine gives both edits",
  async (_, page, bursts, stale, both) => {
    const { typeAndSave, saveOutside, conflicts, file, tab } = await open(page);
    await typeAndSave(...bursts);
    await saveOutside(stale);
    expect([file(), tab.shown]).toEqual([stale, both]);
    expect(await conflicts()).toHaveLength(1);
    expect(applyChange(stale, (await conflicts()).map(sideOf))).toBe(both);
  },
);

test("W5: an older copy that brings back a deleted sentence is a conflict", async () => {
  const { tab, save, saveOutside, sides } = await open("Keep this. Drop that.|\n\nOld.\n");
  tab.press("", " Drop that.".length);
  await save();
  await saveOutside("Keep this. Drop that.\n\nNew.\n");
  expect(await sides()).toEqual([["", " Drop that."]]);
  await saveOutside("Keep this.\n\nNew.\n");
  expect(await sides()).toEqual([]);
});

test.each([
  ["another paragraph", "A. We bring teh cake to the party.\n\nNew.\n"],
  ["a typo in the typing", "A. We bring the cake to the party.\n\nOld.\n"],
  ["the wrapping", "A. We bring teh\ncake to the party.\n\nOld.\n"],
  ["the order", "Old.\n\nA. We bring teh cake to the party.\n"],
  ["the line endings", "A. We bring teh cake to the party.\r\n\r\nOld.\r\n"],
])("W5: a fresh save that changes %s is no conflict", async (_, fresh) => {
  const { typeAndSave, saveOutside, sides, file } = await open("A.|\n\nOld.\n");
  await typeAndSave(" We bring teh", " cake to the party.");
  await saveOutside(fresh);
  expect([await sides(), file()]).toEqual([[], fresh]);
});

test.each([
  ["bullets", "\n\n* one\n* two\n* three", "\n\n- one\n- two\n- three"],
  ["emphasis", " It is *very* __good__", " It is _very_ **good**"],
  ["numbers", "\n\n1. a\n3. b\n7. c", "\n\n1. a\n2. b\n3. c"],
  ["a rule", "\n\n*****", "\n\n---"],
  ["a table", "\n\n|a|b|\n|--------|--------|\n|1|2|", "\n\n| a | b |\n| - | - |\n| 1 | 2 |"],
  ["slips", " i agreed on teh plann.", " I agreed on the plan."],
])("W5: a program that tidies %s in the typing raises no conflict", async (_, typed, tidied) => {
  const { typeAndSave, saveOutside, sides } = await open("A.|\n");
  await typeAndSave(typed);
  await saveOutside(`A.${tidied}\n`);
  expect(await sides()).toEqual([]);
});

test.each([
  [
    "- [ ] Send the new draft to Ann today.",
    "- [ ] Send the new draft to Bob today.",
    "- [ ] Send the new draft to Cy today.",
  ],
  ["1 Ann, yes, paid, done.", "2 Bob, yes, paid, done.", "2 Cy, yes, paid, done."],
])("W5: an older copy that adds a look-alike of %j where one was typed is a conflict", async (first, mine, theirs) => {
  const { typeAndSave, saveOutside, sides } = await open(`${first}|\n`);
  await typeAndSave(`\n${mine}`);
  await saveOutside(`${first}\n${theirs}\n`);
  expect(await sides()).toEqual([[expect.stringContaining(mine), expect.any(String)]]);
});

test("the last word counts as half typed only until a pause", async () => {
  const { typeAndSave, saveOutside, sides } = await open("A.|\n");
  await typeAndSave(" We ship it all on Monday");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await saveOutside("A. We ship it all on Friday\n");
  expect(await sides()).toEqual([]);
});

test("W5: an editor that takes the file away while it saves is weighed like any other", async () => {
  const { daemon, tab, typeAndSave, saveOutside, sides } = await open("A.|\n\nOld.\n");
  await typeAndSave(" Bring ca");
  for (const [text, dropped] of [
    ["A. Bring ca\n\nFresh.\n", []],
    ["A.\n\nStale.\n", [[" Bring ca", ""]]],
  ] as const) {
    daemon.remove("a.md");
    await tab.flow();
    await saveOutside(text);
    expect(await sides()).toEqual(dropped);
  }
  await typeAndSave("ke.");
  expect([tab.shown, await sides()]).toEqual(["A. Bring cake.\n\nStale.\n", [[" Bring cake.", ""]]]);
});

test("typing that is no longer recent is another program's to remove", async () => {
  const { typeAndSave, saveOutside, sides } = await open("A.|\n");
  await typeAndSave(" Bring cake.");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  await saveOutside("A.\n");
  expect(await sides()).toEqual([]);
});

test("a conflict ends when the next save brings the dropped typing back", async () => {
  const { typeAndSave, saveOutside, sides, tab } = await open("A.|\n");
  await typeAndSave(" Bring cake.");
  await saveOutside("A.\n");
  expect(await sides()).toEqual([[" Bring cake.", ""]]);
  await saveOutside("A. Bring cake.\n");
  expect([await sides(), tab.shown, tab.session.held]).toEqual([[], "A. Bring cake.\n", undefined]);
});

test.each([
  ["not yet saved", false],
  ["saved", true],
])("W5: keys typed after a clash with typing that was %s stay on the person's side", async (_, isSaved) => {
  const { tab, save, typeAndSave, saveOutside, sides, file } = await open("We need ten| chairs.\n");
  tab.press("twe", 3);
  if (isSaved) await save();
  await saveOutside("We need eleven chairs.\n");
  await typeAndSave("nty", "five");
  expect([file(), tab.shown]).toEqual(["We need eleven chairs.\n", "We need twentyfive chairs.\n"]);
  expect(await sides()).toEqual([["twentyfive", "eleven"]]);
  tab.caret = 0;
  await typeAndSave("So. ");
  tab.session.choose("theirs");
  expect([file(), tab.shown]).toEqual(["So. We need eleven chairs.\n", "So. We need eleven chairs.\n"]);
});

test("W5: typing that goes on from what was dropped while the daemon was down joins its conflict", async () => {
  const { daemon, tab, save, typeAndSave, sides, file } = await open("A.|\n\nOld.\n");
  await typeAndSave(" Bring ca");
  tab.press("ke.");
  await daemon.restart(() => daemon.write("a.md", "A.\n\nNew.\n"));
  tab.reload();
  await save();
  expect([file(), await sides()]).toEqual(["A.\n\nNew.\n", [[" Bring cake.", ""]]]);
});

test("W5: a space that is trimmed away between two words being typed is put back", async () => {
  const { tab, typeAndSave, saveOutside, sides, file } = await open("A.|\n");
  await typeAndSave(" Bring ");
  await saveOutside("A. Bring\n");
  await typeAndSave("the ");
  tab.press("cake");
  await saveOutside("A. Bring the\n");
  await typeAndSave(".");
  expect([file(), await sides()]).toEqual(["A. Bring the cake.\n", []]);
});

test("W6: a tab's edits of a board keep their order behind a long one, and its retry is no second write", async () => {
  const ids = Array.from({ length: 210 }, (_, index) => `c${index}`);
  const nodes = ids.map((id, index) => ({ id, type: "text", text: id, x: 0, y: index * 99, width: 90, height: 60 }));
  const { workspace, read } = openTestWorkspace({ "b.canvas": JSON.stringify({ nodes }) });
  const edit = (tab, callId, op) =>
    boardRequests["board.edit"]({ path: "b.canvas", ops: [op], callId }, { workspace, tab });
  const [tab, drag] = [{}, { op: "move", ids, dx: 10, dy: 0 }];
  const [first, , retried] = await Promise.all([
    edit(tab, "drag", drag),
    edit(tab, "place", { op: "update", id: "c0", x: 500 }),
    edit({}, "drag", drag),
  ]);
  expect(retried).toEqual(first);
  expect(JSON.parse(read("b.canvas")).nodes.map(({ x }) => x)).toEqual([500, ...ids.slice(1).map(() => 10)]);
});
