import { existsSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { card, frame, openTestDesk } from "../testing/desk.ts";
import { inPauses } from "../testing/pauses.ts";
import { editsInPatch } from "./patch.ts";

const PLAN = "# Plan\n\nZebra first. Apple is inside. Zebra last.\n\nZebra below.\n";
const CODE = "const a = 1;\nconst b = 1;\nconst c = 1;\n";
const board = { nodes: [frame("f", 0, 0, 400, 300), card("in", 20, 20), card("out", 900, 0)], edges: [] };
const FILES = { "plan.md": PLAN, "src/a.ts": CODE, "other.md": "Zebra.\n", ".env": "A=1\n", "b.canvas": board };

function fenced(writesOnly) {
  const desk = openTestDesk(FILES);
  const cards = { kind: "cards", path: "b.canvas", ids: ["f"] };
  const inside = [desk.passage("plan.md", "Apple is inside."), desk.passage("src/a.ts", "const b = 1;"), cards];
  desk.workspace.fence.set(inside, { writesOnly });
  return desk;
}

const edit = (file_path, old_string, new_string, replace_all) => [
  "Edit",
  { file_path, old_string, new_string, replace_all },
];
const patch = (...lines) => ["apply_patch", { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") }];
const update = (...lines) => patch("*** Update File: src/a.ts", ...lines);
const changes = (desk) => desk.workspace.log.receipts.list({ kind: "change" });
const told = (desk) =>
  changes(desk).map((r) => `${r.conversation.id} ${r.tool} ${r.changes.map((c) => c.path).sort()}`);

async function verdicts(desk, calls) {
  const { use } = desk.client("one");
  const answers = [];
  for (const [tool, input] of calls) answers.push((await use(tool, input)).refuse);
  return answers;
}

test("P10: under Only change this, an edit is judged by its result, and reading is free", async () => {
  const desk = fenced(true);
  const allowed = [
    edit("plan.md", "Apple", "Pear"),
    edit("plan.md", "first. Apple is inside. Zebra", "first. Apple is inside. So is this. Zebra"),
    ["Write", { file_path: "plan.md", content: PLAN.replace("is inside", "stays") }],
    edit("src/a.ts", "b = 1", "b = 2"),
    edit("b.canvas", "inword", "changed"),
    update("@@", " const a = 1;", "-const b = 1;", "+const b = 2;", "+const bb = 1;", " const c = 1;"),
    ["Write", { file_path: join(desk.folder, "scratch.txt"), content: "" }],
    ["Read", { file_path: "other.md" }],
    ["Read", { file_path: ".env" }],
    ["Grep", { pattern: "Zebra" }],
    ["Bash", { command: "ls" }],
  ];
  expect(await verdicts(desk, allowed)).toEqual(allowed.map(() => undefined));

  symlinkSync("other.md", join(desk.projectRoot, "alias.md"));
  const refused = [
    edit("plan.md", "Zebra last", "Yak last"),
    edit("plan.md", "is inside. Zebra", "was inside. Yak"),
    edit("plan.md", "“Apple”", "Pear"),
    edit("src/a.ts", "= 1", "= 2", true),
    edit("b.canvas", "outword", "changed"),
    edit("alias.md", "Zebra", "Yak"),
    ["Write", { file_path: "plan.md", content: "Apple is inside." }],
    ["Write", { file_path: "new.md", content: "New." }],
    ["Write", { file_path: ".env", content: "" }],
    ["Write", { file_path: join(desk.stateFolder, "fenced"), content: "" }],
    ["NotebookEdit", { notebook_path: "n.ipynb", new_source: "" }],
    ["Edit", { path: "plan.md" }],
    update("@@", "-const c = 1;", "+const c = 2;"),
    update("@@ const b = 1;", "+const appended = 1;"),
    update("*** Move to: src/z.ts", "@@", "-const b = 1;", "+const b = 2;"),
    update("@@", "-const b = 1;", "+const b = 2;", "  *** Delete File: other.md"),
    patch("*** Delete File: src/a.ts"),
  ];
  expect(await verdicts(desk, refused)).toEqual(refused.map(() => expect.stringMatching(/^OUTSIDE_FENCE/)));
  expect((await verdicts(desk, refused))[0]).toMatch(/change only: onlythis:.*widen or lift/);
});

test("P10: under Only this, nothing that would show outside words runs, and the refusal names our tool", async () => {
  const desk = fenced(false);
  const refused = await verdicts(desk, [
    ["Read", { file_path: "plan.md" }],
    edit("plan.md", "Apple", "Pear"),
    ["Grep", { pattern: "Zebra" }],
    ["Read", { file_path: "plan.md", offset: 3, limit: 1 }],
    ["Read", { file_path: "src/a.ts", offset: 2 }],
    ["Read", { file_path: "other.md" }],
    ["Read", { file_path: ".env" }],
    ["view_image", { path: "shot.png" }],
    ["Grep", { pattern: "Zebra", path: desk.folder }],
    ["Glob", { pattern: "../project/*", path: join(desk.folder, "elsewhere") }],
    edit("src/a.ts", "const a", "let a"),
    edit("src/a.ts", "not there", "let a"),
  ]);
  expect(refused).toEqual(refused.map(() => expect.stringMatching(/^OUTSIDE_FENCE/)));
  expect(refused.slice(0, 3)).toEqual(
    ["link_read", "file_patch", "knowledge_query"].map((name) => expect.stringContaining(name)),
  );
  expect(refused.join()).not.toContain("Zebra");
  expect(refused.at(-1)).toBe(refused.at(-2));
  expect(desk.workspace.log.receipts.list({ kind: "refusal" })).toHaveLength(refused.length);

  const allowed = [["Read", { file_path: "src/a.ts", offset: 2, limit: 1 }], update("@@", "-const b = 1;", "+let b;")];
  expect(await verdicts(desk, allowed)).toEqual([undefined, undefined]);
  expect(await desk.client("one").use("Bash", { command: "ls" })).toEqual({
    ask: expect.stringContaining("Only this"),
  });
  expect((await desk.client("two", "codex").use("Bash", { command: "ls" })).refuse).toContain("Only change this");
});

test("P10: lines may be read only where the client shows just those, and counts them as we do", async () => {
  const desk = openTestDesk({
    "n.ipynb": "[\nApple\nZebra\n",
    "cr.log": "a\rApple\nZebra\n",
    "crlf.txt": "a\r\nApple\r\nZebra\r\n",
  });
  const paths = ["n.ipynb", "cr.log", "crlf.txt"];
  desk.workspace.fence.set(paths.map((path) => desk.passage(path, "Apple")));
  const reads = paths.map((file_path) => ["Read", { file_path, offset: 2, limit: 1 }]);
  const refusal = expect.stringContaining("link_read");
  expect(await verdicts(desk, reads)).toEqual([refusal, refusal, undefined]);
  expect((await desk.client("one").hook({ hook: "prompt", prompt: "@n.ipynb#L2" })).refuse).toContain("fence");
});

test("P10: a Write may not change the line endings or BOM of a file that is only partly inside", async () => {
  const raw = "\uFEFFa\r\nApple\r\nb\r\n";
  const desk = openTestDesk({ "part.txt": raw, "whole.txt": raw });
  const inside = [desk.passage("part.txt", "Apple"), { kind: "whole", path: "whole.txt" }];
  desk.workspace.fence.set(inside, { writesOnly: true });
  const kept = raw.replace("Apple", "Pear");
  const contents = [kept, kept.slice(1), kept.replaceAll("\r", "")];
  const writes = (file_path) => contents.map((content) => ["Write", { file_path, content }]);
  const refusal = expect.stringContaining("line endings");
  expect(await verdicts(desk, writes("part.txt"))).toEqual([undefined, refusal, refusal]);
  expect(await verdicts(desk, writes("whole.txt"))).toEqual([undefined, undefined, undefined]);
});

test("P10: a prompt that mentions a file outside is held back; with no fence it is a read", async () => {
  const desk = fenced(false);
  const submit = async (prompt) => (await desk.client("one").hook({ hook: "prompt", prompt })).refuse;
  for (const prompt of ["See @other.md.", '@"plan.md"', "In @src", "@src/a.ts#L1-2"])
    expect(await submit(prompt)).toContain("fence");
  for (const prompt of ["Ask @nobody", "me@other.md", "@src/a.ts#L2"]) expect(await submit(prompt)).toBeUndefined();
  desk.workspace.fence.lift();
  expect(await submit("See @other.md")).toBeUndefined();
  expect(desk.workspace.log.receipts.list({})[0]).toMatchObject({ kind: "read", pointers: [{ path: "other.md" }] });
});

test("P10: with no fence, or one narrowed to another client, nothing is refused or asked", async () => {
  const desk = fenced(false);
  const codex = { id: "two", kind: "mcp", client: "codex", startedAt: 0 };
  desk.workspace.fence.narrow("two", [codex]);
  const calls = [
    edit(".env", "1", "2"),
    ["Read", { file_path: "other.md" }],
    ["Bash", { command: "ls" }],
    ["Edit", {}],
  ];
  for (const [tool, input] of calls) expect(await desk.client("one").use(tool, input)).toEqual({});
  expect(await desk.client("one").use("Bash", {}, () => desk.write("other.md", "Yak.\n"))).toEqual({});
  expect(desk.workspace.log.receipts.list({ outsideFence: true })).toEqual([]);
});

test("W10: a read keeps its lines, an edit its change, and a command all that happened while it ran", async () => {
  const desk = openTestDesk(FILES);
  const { use, call } = desk.client("one");
  await use("Read", { file_path: "src/a.ts", offset: 2, limit: 90 });
  expect(desk.workspace.log.receipts.list({})[0]?.pointers).toMatchObject([{ from: { line: 2 }, to: { line: 3 } }]);

  await use(...edit("src/a.ts", "b = 1", "b = 2"), () => desk.write("src/a.ts", CODE.replace("b = 1", "b = 2")));
  await use("Bash", { command: "true" });
  desk.write("other.md", "Before the command.\n");
  await use("Bash", { command: "make" }, () => {
    desk.type("plan.md", "Zebra below", "Typed meanwhile");
    desk.write("deep/new.txt", "made\n");
    renameSync(join(desk.projectRoot, "src/a.ts"), join(desk.projectRoot, "src/z.ts"));
    rmSync(join(desk.projectRoot, "b.canvas"));
  });
  expect(told(desk)).toEqual([
    "one Bash b.canvas,deep/new.txt,src/z.ts",
    "person typing plan.md",
    "outside outside other.md",
    "one Edit src/a.ts",
  ]);
  const [command, , , edited] = changes(desk);
  expect([command.duringCommand, edited.duringCommand, command.asked]).toEqual([true, undefined, { command: "make" }]);
  expect((await call("receipt_undo", { receipt: command.id })).code).toBe("READ_ONLY");
  for (const { id } of [command, edited]) desk.undo(id);
  expect([desk.read("src/a.ts"), JSON.parse(desk.read("b.canvas"))]).toEqual([CODE, board]);
});

test("W10: a command gets neither another agent's edit, nor what changed while both ran commands", async () => {
  const desk = openTestDesk(FILES);
  const [one, two] = [desk.client("one"), desk.client("two")];
  const write = { tool: "Write", input: { file_path: "other.md", content: "Two.\n" }, call: "w" };
  await one.use("Bash", {}, async () => {
    await two.hook({ hook: "before", ...write });
    desk.write("other.md", "Two.\n");
  });
  await two.hook({ hook: "after", ...write });
  await one.use("Bash", {}, async () => {
    await two.use("Bash", {}, () => desk.write("plan.md", "Whose?\n"));
    desk.write("src/a.ts", "Alone.\n");
  });
  expect(told(desk)).toEqual(["one Bash src/a.ts", "outside outside plan.md", "two Write other.md"]);
});

test("W10: a command that wrote a thousand files does not take one that an edit claims while they are counted", async () => {
  const desk = openTestDesk(FILES);
  const [one, two] = [desk.client("one"), desk.client("two")];
  const command = { tool: "Bash", input: {}, call: "1" };
  await one.hook({ hook: "before", ...command });
  const paths = Array.from({ length: 1100 }, (_, index) => `made/${index}.txt`);
  for (const path of paths) desk.write(path, path);
  for (const path of paths) desk.workspace.documents.find(path);
  await desk.workspace.tree.settled();
  await desk.workspace.documents.survey.finished();
  const all = vi.spyOn(desk.workspace.db, "all");
  inPauses(() => {
    const isCounting = all.mock.calls.some(([sql]) => sql.includes("r.conversation = 'outside'"));
    if (isCounting)
      void two.hook({ hook: "after", tool: "Write", input: { file_path: paths[500], content: "" }, call: "2" });
    return isCounting;
  });
  await one.hook({ hook: "after", ...command });
  expect(changes(desk).map((r) => [r.conversation.id, r.changeCount])).toEqual([
    ["one", 1099],
    ["two", 1],
  ]);
});

test("W10: a declined command stands in nobody's way, and the wait for a yes is no part of a command", async () => {
  const desk = openTestDesk(FILES);
  const [one, two] = [desk.client("one"), desk.client("two")];
  const command = { tool: "Bash", input: {}, call: "1" };
  await two.hook({ hook: "before", ...command });
  await two.hook({ hook: "prompt", prompt: "No, not that." });
  await one.hook({ hook: "before", ...command });
  desk.outside("other.md", "Saved while the client asked.\n");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  desk.write("src/a.ts", "Made.\n");
  await one.hook({ hook: "after", ...command, ranFor: 30_000 });
  await two.hook({ hook: "after", ...command });
  expect(told(desk)).toEqual(["one Bash src/a.ts", "outside outside other.md"]);
});

test("W10: a command gets what it wrote after a patch of that file failed, which Codex does not report", async () => {
  const desk = fenced(true);
  const { hook, use } = desk.client("one", "codex");
  const [tool, input] = update("@@", "-const b = 1;", "+const b = 2;");
  await hook({ hook: "before", tool, input, call: "1" });
  expect((await use("Bash", {}, () => desk.write("src/a.ts", "gone\n"))).tell).toContain("receipt=");
  expect(told(desk)).toEqual(["one Bash src/a.ts"]);
});

test("W10: a long command keeps what it wrote before and after another conversation's short one", async () => {
  const desk = openTestDesk(FILES);
  const [one, two] = [desk.client("one"), desk.client("two")];
  await one.use("Bash", {}, async () => {
    desk.write("other.md", "Before.\n");
    await two.use("Bash", {}, () => desk.write("plan.md", "Whose?\n"));
    desk.write("src/a.ts", "After.\n");
  });
  expect(told(desk).sort()).toEqual(["one Bash other.md,src/a.ts", "outside outside plan.md"]);
});

test("W10: an undo names what only changed while a command ran, and so does an agent's history", async () => {
  const desk = openTestDesk(FILES);
  const { use, call } = desk.client("one");
  await use(...edit("plan.md", "Apple", "Pear"), () => desk.write("plan.md", PLAN.replace("Apple", "Pear")));
  await use("Bash", { command: "npm test" }, () => desk.write("other.md", "Saved in an editor.\n"));
  const { text } = await call("receipt_list", { since: 0 });
  expect(text).toContain("you (Edit): plan.md");
  expect(text).toContain("you or another program (while Bash ran): other.md");
  const outcome = desk.undo({ conversation: "one" });
  expect(outcome.duringCommand).toEqual(["other.md"]);
  expect(desk.undo(outcome.receipt).duringCommand).toBeUndefined();
});

test("W10: an edit that failed gets nothing, and one that left something else is marked", async () => {
  const desk = openTestDesk(FILES);
  const { hook, use } = desk.client("one");
  const [tool, input] = edit("other.md", "Zebra", "Yak");
  await hook({ hook: "before", tool, input, call: "1" });
  desk.outside("other.md", "Zebra, saved by an editor.\n");
  await hook({ hook: "after", tool, input, call: "1", failed: true });
  await use(tool, input, () => desk.write("other.md", "Yak, and formatted.\n"));
  expect(changes(desk)).toMatchObject([{ tool: "Edit", duringCommand: true }, { tool: "outside" }]);
});

test("P10: a write beyond the fence is flagged, the agent is told, and it can take that back", async () => {
  const desk = fenced(true);
  const { hook, use, call } = desk.client("one");
  const flagged = () => desk.workspace.log.receipts.list({ outsideFence: true });
  expect(await use("Bash", {}, () => desk.write("plan.md", PLAN.replace("Apple", "")))).toEqual({});
  const { tell } = await use("Bash", {}, () => desk.write("src/a.ts", "gone\n"));
  expect(flagged()).toMatchObject([{ tool: "Bash", conversation: { id: "one" } }]);
  expect(tell).toContain("src/a.ts");
  const told = { receipt: /receipt=(\d+)/.exec(tell)[1] };
  expect((await call("receipt_undo", told)).text).toContain("nothing_moved=true");
  await call("receipt_undo", { ...told, nothing_moved: true });
  expect(desk.read("src/a.ts")).toBe(CODE);

  // As when the hook before it is not trusted.
  desk.write("other.md", "Yak.\n");
  const [tool, input] = edit("other.md", "Zebra", "Yak");
  expect((await hook({ hook: "after", tool, input, call: "1" })).tell).toContain("receipt=");
  expect(flagged().map(({ tool }) => tool)).toEqual(["Edit", "Bash"]);
});

test("P10: an agent is not told to undo what its command put back", async () => {
  const desk = fenced(true);
  const { use } = desk.client("one");
  const save = (path, text) => {
    desk.write(path, text);
    desk.workspace.documents.catchUp(path, { wasSaved: true });
  };
  const thereAndBack = () => {
    save("src/a.ts", "stashed\n");
    save("src/a.ts", CODE);
  };
  expect((await use("Bash", {}, thereAndBack)).tell).toBeUndefined();
  const { tell } = await use("Bash", {}, () => {
    thereAndBack();
    save("other.md", "Yak.\n");
  });
  expect(tell).toContain("that changed: other.md.");
});

test("P10: an agent is told of the files that its command changed outside, and not of those inside", async () => {
  const desk = fenced(true);
  const { tell } = await desk.client("one").use("Bash", {}, () => {
    desk.write("plan.md", PLAN.replace("Apple", "Pear"));
    desk.write("other.md", "Yak.\n");
  });
  expect(tell).toContain("that changed: other.md.");
});

test("P10: the client goes on before a command's change is credited, unless it passed the fence", async () => {
  const lines = Array.from({ length: 12 }, (_, line) => `const value${line} = 0;\r\n`);
  const code = lines.join("");
  const moved = [...lines.slice(0, 5), ...lines.slice(6), lines[5]].join("");
  for (const [text, isInside] of [
    [code.replace("value5 = 0", "value5 = 1"), true],
    [code.replace("const value3", "let value3"), true],
    [code.replace("value2 = 0", "value2 = 1"), false],
    [code.replace("value5 = 0", "value5 = 1").replace("value9 = 0", "value9 = 1"), false],
    [code.replace(lines[8] + lines[9], ""), false],
    [moved, false],
  ]) {
    const desk = openTestDesk({ "a.ts": code });
    desk.workspace.fence.set([{ kind: "passage", path: "a.ts", from: { line: 4 }, to: { line: 9 } }], {
      writesOnly: true,
    });
    const { hook } = desk.client("one");
    const command = { tool: "Bash", input: {}, call: "1" };
    await hook({ hook: "before", ...command });
    desk.write("a.ts", text);
    const whenReleased = [];
    const { tell } = await hook({ hook: "after", ...command }, () => whenReleased.push(...told(desk)));
    expect([whenReleased.length, tell === undefined], text).toEqual([Number(isInside), isInside]);
    expect(whenReleased).not.toContain("one Bash a.ts");
    expect(told(desk)).toEqual(["one Bash a.ts"]);
  }
});

test.each([0, 4096])("P10: a file that a command has written %i bytes of is not yet a change", async (written) => {
  const code = Array.from({ length: 300 }, (_, line) => `export const value${line} = 0;\n`).join("");
  const next = code.replace("value150 = 0", "value150 = 1");
  const desk = openTestDesk({ "a.ts": code });
  const { documents, fence, log } = desk.workspace;
  fence.set([{ kind: "passage", path: "a.ts", from: { line: 100 }, to: { line: 200 } }], { writesOnly: true });
  const { hook } = desk.client("one");
  const run = async (call, effect) => {
    await hook({ hook: "before", tool: "Bash", input: {}, call });
    await effect();
    return (await hook({ hook: "after", tool: "Bash", input: {}, call })).tell;
  };
  const writePart = async (goesOn) => {
    await documents.survey.finished();
    desk.write("a.ts", next.slice(0, written));
    // An idle survey looks before this returns.
    documents.survey.check(["a.ts"]);
    if (goesOn) desk.write("a.ts", next);
  };
  expect(await run("slow", () => writePart(true))).toBeUndefined();
  expect(fence.held()).toMatchObject([{ from: { line: 100 }, to: { line: 200 } }]);
  expect(log.steps.ofReceipt(log.receipts.lastId())).toHaveLength(1);
  // One that is left so is a change once the command has ended.
  expect(await run("cut", () => writePart(false))).toContain("outside the person's fence");
  expect(told(desk)).toEqual(["one Bash a.ts", "one Bash a.ts"]);
});

/** Files are timed by a coarser clock. What is written after this is later than what came before, by either. */
async function afterATick(desk) {
  const now = Date.now();
  await vi.waitUntil(
    () => {
      desk.write("../tick", "x");
      return statSync(join(desk.folder, "tick")).ctimeMs > now + 1;
    },
    { interval: 1, timeout: 10_000 },
  );
}

test("W10: what is found long after a command was answered goes to its turn, by the time that it was changed", async () => {
  const more = { "early.md": "A\n", "late.md": "B\n", "gone/early.md": "C\n", "gone/late.md": "D\n", "next.md": "E\n" };
  const desk = openTestDesk({ ...FILES, ...more });
  const { credit, documents, fence, log, tree } = desk.workspace;
  const { hook, use } = desk.client("one");
  const beginTurn = (key) =>
    log.conversations.beginTurn({ id: "one", kind: "mcp", client: "c", startedAt: 0 }, key, key);
  const remove = (path) => rmSync(join(desk.projectRoot, path));
  fence.set([{ kind: "whole", path: "plan.md" }], { writesOnly: true });
  beginTurn("first");
  await use("Bash", {});

  // The machine is so busy that the survey gets no turn, and each wait for it runs out.
  const busy = Promise.withResolvers();
  for (const name of ["check", "finished"]) {
    const work = documents.survey[name].bind(documents.survey);
    documents.survey[name] = (...args) => busy.promise.then(() => work(...args));
  }
  const wait = globalThis.setTimeout;
  vi.stubGlobal("setTimeout", (done, ms, ...args) => wait(done, ms === 2000 ? 0 : ms, ...args));
  onTestFinished(() => vi.unstubAllGlobals());
  const does = async (gone, effect) => {
    await afterATick(desk);
    const heard = new Promise((resolve) => tree.renamed.on((path) => path === gone && resolve()));
    effect();
    await heard;
    await afterATick(desk);
  };
  await does("gone/early.md", () => [desk.write("early.md", "Before.\n"), remove("gone/early.md")]);
  const command = await use("Bash", {}, () =>
    does("other.md", () => {
      desk.write("plan.md", "Made.\n");
      desk.write("deep/new.txt", "Made.\n");
      renameSync(join(desk.projectRoot, "src"), join(desk.projectRoot, "lib"));
      remove("other.md");
    }),
  );
  await does("gone/late.md", () => [desk.write("late.md", "After.\n"), remove("gone/late.md")]);
  beginTurn("second");
  await use("Bash", {}, () => does("b.canvas", () => [desk.write("next.md", "Next.\n"), remove("b.canvas")]));
  expect([command, told(desk)]).toEqual([{}, []]);

  busy.resolve();
  await credit.settled();
  const pathsOf = (filter) =>
    log.receipts
      .list({ ...filter, kind: "change" })
      .flatMap(({ changes }) => changes.map(({ path }) => path))
      .sort();
  expect(pathsOf({ conversation: "one", turn: 1 })).toEqual(["deep/new.txt", "lib/a.ts", "other.md", "plan.md"]);
  expect(pathsOf({ conversation: "one", turn: 2 })).toEqual(["b.canvas", "next.md"]);
  expect(pathsOf({ conversation: "outside" })).toEqual(["early.md", "gone/early.md", "gone/late.md", "late.md"]);
  const read = { hook: "after", tool: "Read", input: { file_path: "plan.md" }, call: "r" };
  expect([(await hook(read)).tell, (await hook(read)).tell]).toEqual([expect.stringContaining("next.md"), undefined]);
  desk.undo({ conversation: "one", turn: 1 });
  expect(["plan.md", "src/a.ts", "other.md", "late.md"].map(desk.read)).toEqual([PLAN, CODE, "Zebra.\n", "After.\n"]);
});

test("W10: a command that went ahead of a stalled daemon's answer keeps its changes", async () => {
  const desk = openTestDesk(FILES);
  const { hook, use } = desk.client("one");
  await use("Bash", {});
  const command = { tool: "Bash", input: {}, call: "1" };
  const at = Date.now();
  await afterATick(desk);
  desk.outside("other.md", "Made.\n");
  vi.useFakeTimers({ toFake: ["Date"], now: at + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  await hook({ hook: "before", ...command, at });
  await hook({ hook: "after", ...command, at: at + 4500, ranFor: 100 });
  expect(told(desk)).toEqual(["one Bash other.md"]);
});

test("W10: what the person saves while the daemon is stalled is not the ended command's", async () => {
  const desk = openTestDesk(FILES);
  const { hook, use } = desk.client("one");
  await use("Bash", {});
  const command = { tool: "Bash", input: {}, call: "1" };
  await hook({ hook: "before", ...command });
  desk.write("plan.md", "Made.\n");
  rmSync(join(desk.projectRoot, "src/a.ts"));
  const at = Date.now();
  // Nothing else runs meanwhile, so the system's events are heard late too.
  do desk.write("other.md", "Mine.\n");
  while (statSync(join(desk.projectRoot, "other.md")).ctimeMs <= at + 1);
  rmSync(join(desk.projectRoot, "b.canvas"));
  vi.useFakeTimers({ toFake: ["Date"], now: at + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  await hook({ hook: "after", ...command, at });
  const { receipts } = desk.workspace.log;
  const credited = receipts.list({ conversation: "one", kind: "change" }).flatMap(({ changes }) => changes);
  expect(credited.map(({ path }) => path).sort()).toEqual(["plan.md", "src/a.ts"]);
});

test("W8: an undo that comes straight after a command removes the folders that it made", async () => {
  const desk = openTestDesk(FILES);
  const folders = Array.from({ length: 12 }, (_, index) => `made${index}`);
  const { events } = desk.workspace;
  let left: string[] | undefined;
  await desk.client("one").use("Bash", {}, async () => {
    // A folder's birth is told by a coarser clock than the command's start.
    await new Promise((resolve) => setTimeout(resolve, 20));
    for (const folder of folders) desk.write(`${folder}/a.txt`, folder);
    const stop = events.on("history.cleared", () => {
      stop();
      queueMicrotask(() => {
        desk.undo({ conversation: "one" });
        left = folders.filter((folder) => existsSync(join(desk.projectRoot, folder)));
      });
    });
    inPauses(() => left !== undefined);
  });
  await expect.poll(() => left).toEqual([]);
});

test("W10: a command's change in a worktree under a hidden folder is seen", async () => {
  const desk = openTestDesk({ ".claude/worktrees/w/a.ts": CODE });
  desk.workspace.access.addWorktree(join(desk.projectRoot, ".claude/worktrees/w"));
  await desk.client("one").use("Bash", {}, () => desk.write(".claude/worktrees/w/a.ts", "let a;\n"));
  expect(changes(desk)).toMatchObject([{ tool: "Bash", changes: [{ undoable: true }] }]);
});

test("A6: a receipt keeps no secret of a command, and no text of an edit", async () => {
  const desk = openTestDesk(FILES);
  desk.workspace.secrets.add("hunter2-known");
  const { use } = desk.client("one");
  for (const command of [
    "echo hunter2-known",
    "API_KEY=hunter2 AWS_SECRET_ACCESS_KEY='hunter2 hunter2' make",
    'curl -H "Authorization: Bearer hunter2" -u me:hunter2 "https://me:hunter2@example.com/?token=hunter2&page=2"',
    `login --password hunter2 -d '{"client_secret": "hunter2"}' ghp_hunter2hunter2hunter2`,
  ])
    await use("Bash", { command });
  await use("Write", { file_path: ".env", content: "A=hunter2" });
  await use(...patch("*** Add File: .env", "+A=hunter2"));
  const kept = JSON.stringify(desk.workspace.log.receipts.list({}));
  expect(kept).not.toContain("hunter2");
  expect(kept).toContain("API_KEY=[withheld] AWS_SECRET_ACCESS_KEY=[withheld] make");
  expect(kept).toContain("&page=2");
});

test.each([
  ["the first of two alike", "a\nx\nb\nx\n", "@@\n-x\n+y", "a\ny\nb\nx\n"],
  ["the one below a heading", "a\nx\nb\nx\n", "@@ b\n-x\n+y", "a\nx\nb\ny\n"],
  ["the one at the end", "a\nx\nb\nx\n", "@@\n-x\n+y\n*** End of File", "a\nx\nb\ny\n"],
  ["an exact match before a loose one", " x\nx\n", "@@\n-x\n+y", " x\ny\n"],
  ["two chunks", "a\n\nb\nc", "@@\n-a\n\n@@\n b\n+b2", "\nb\nb2\nc"],
  ["nothing, if it is not there", "a\n", "@@\n-x\n+y", undefined],
])("a patch changes %s", (_, before, body, after) => {
  const [{ result }] = editsInPatch(`*** Begin Patch\n*** Update File: f\n${body}\n*** End Patch\n`);
  expect(result(before)).toBe(after);
});

test("P10: a patch that lands on a twin outside is told to add context, as is one that matches nothing", async () => {
  const desk = openTestDesk({ "src/a.ts": "stop();\nrun();\nstop();\n" });
  desk.workspace.fence.set([desk.passage("src/a.ts", "run();\nstop();")]);
  const [twin, nothing, placed] = await verdicts(desk, [
    update("@@", "-stop();", "+halt();"),
    update("@@", "-wait();", "+halt();"),
    update("@@", " run();", "-stop();", "+halt();"),
  ]);
  expect([twin, nothing, placed]).toEqual([expect.stringContaining("add context lines"), twin, undefined]);
});

const BUTTONS = "<h1>Pay</h1>\n<button>Pay now</button>\n<button>Cancel</button>\n<p>End</p>\n";
const CANCEL = "<button>Cancel</button>";

test.for([
  ["Edit", "<button>Back</button>", "\n"],
  ["Edit", "<button>Back</button>", "\r\n"],
  ["Edit", `${CANCEL}\n<a>Help</a>`, "\n"],
  ["Edit", `<a>Help</a>\n${CANCEL}`, "\n"],
  ["Write", "<button>Back</button>", "\n"],
  ["Write", `${CANCEL}\n<button>Help</button>`, "\n"],
  ["apply_patch", "Nothing like it", "\n"],
])("P10: a fence holds what an allowed %s made of it, %j, with endings %j", async ([tool, words, ending]) => {
  const desk = openTestDesk({ "a.html": BUTTONS.replaceAll("\n", ending) });
  desk.workspace.fence.set([desk.passage("a.html", CANCEL)], { writesOnly: true });
  const { use, call } = desk.client("one");
  const content = BUTTONS.replace(CANCEL, words).replaceAll("\n", ending);
  const [, input] = {
    Edit: edit("a.html", CANCEL, words),
    Write: [tool, { file_path: "a.html", content }],
    apply_patch: patch("*** Update File: a.html", "@@", `-${CANCEL}`, `+${words}`),
  }[tool];
  expect(await use(tool, input, () => desk.write("a.html", content))).toEqual({});
  const held = desk.workspace.fence.held().map((pointer) => desk.link(pointer));
  expect(held).toHaveLength(1);
  const { text } = await call("link_read", { link: held[0] });
  expect(text.split("\n").slice(1, -1).join("\n")).toBe(words);
  await call("receipt_undo", { receipt: changes(desk)[0].id });
  expect(desk.read("a.html")).toBe(BUTTONS.replaceAll("\n", ending));
});

test("P9: a link follows an Edit of its words among look-alikes, but not another save that comes in its place", async () => {
  for (const [saved, answer] of [
    ["Back", "<button>Back</button>"],
    ["Quit", "POINTER_GONE"],
  ]) {
    const desk = openTestDesk({ "a.html": BUTTONS });
    const link = desk.link(desk.passage("a.html", CANCEL));
    const { use, call } = desk.client("one");
    await use(...edit("a.html", "Cancel", "Back"), () => desk.write("a.html", BUTTONS.replace("Cancel", saved)));
    expect((await call("link_read", { link })).text).toContain(answer);
  }
});

test.for(["Write", "file_patch"])("P8: a fence outlasts the undo of a %s that replaced all it held", async (tool) => {
  const [list, old, other] = ["- Buy milk\n- Book the hall\n- Call the crew\n", "- Book the hall", "- Rent a van"];
  const desk = openTestDesk({ "a.md": list });
  desk.workspace.fence.set([desk.passage("a.md", old)], { writesOnly: true });
  const { use, call } = desk.client("one");
  const held = async () => (await call("link_read", { link: desk.workspace.fence.held().map(desk.link).join() })).text;
  const content = list.replace(old, other);
  if (tool === "Write") await use(tool, { file_path: "a.md", content }, () => desk.write("a.md", content));
  else await call(tool, { path: "a.md", edits: [{ old, new: other }] });
  expect(await held()).toContain(other);
  desk.undo(changes(desk)[0].id);
  expect(await held()).toContain(old);
});

test.for(["- van\n- crew\n- band\n- van\n- crew\n- band", "- van\n- band\n- van\n- crew\n- band"])(
  "P10: an Edit that repeats a fenced passage, as %j, is allowed, is not flagged, and stays inside",
  async (words) => {
    const old = "- van\n- crew\n- band";
    const list = `- the big band\n${old}\n- cake\n`;
    const desk = openTestDesk({ "a.md": list });
    desk.workspace.fence.set([desk.passage("a.md", old)], { writesOnly: true });
    const save = () => desk.write("a.md", list.replace(old, words));
    expect(await desk.client("one").use(...edit("a.md", old, words), save)).toEqual({});
    expect(desk.workspace.anchors.of("fence")).toMatchObject([{ words }]);
  },
);

test.for([
  ["reworded", ["-- Pay the rent", "+- Ask for more time"], "- Ask for more time"],
  [
    "moved, as another takes its place",
    ["-- Pay the rent", "+- Call home", " - Walk", "+- Pay the rent"],
    "- Pay the rent",
  ],
  ["replaced by two", ["-- Pay the rent", "+- Call home", "+- Sleep"], undefined],
])("P9: a passage on a list item that a patch has %s", async ([, lines, expected]) => {
  const before = "- Buy milk\n- Pay the rent\n- Walk\n";
  const desk = openTestDesk({ "a.md": before });
  const link = desk.link(desk.passage("a.md", "- Pay the rent"));
  const [tool, input] = patch("*** Update File: a.md", "@@", " - Buy milk", ...lines);
  const [{ result }] = editsInPatch(input.command);
  await desk.client("one", "codex").use(tool, input, () => desk.write("a.md", result(before)));
  const { text, code } = await desk.call("link_read", { link });
  expect([code, /^- .*/m.exec(code ? "" : text)?.[0]]).toEqual([expected ? undefined : "POINTER_GONE", expected]);
});
