import { readFileSync, renameSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { EventBus } from "../workspace/events.ts";
import { detailing } from "../workspace/history/details.ts";
import { personAct } from "../workspace/log/act.ts";
import { ChangeLog } from "../workspace/log/log.ts";
import { Database } from "../workspace/state/database.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const about = (desk, path) => desk.workspace.log.receipts.list({ path, limit: -1 }).map(({ id }) => id);
const move = (desk, from, to) => desk.workspace.documents.write(personAct("move"), [], [{ from, to }]).receipt;
const read = async (desk, path) => (await desk.call("file_read", { path })).receipt;
const askedIn = (desk, { receipt }) => finish(detailing(desk.workspace, receipt)).receipt.asked;
const fileCard = (id, x, file) => card(id, x, 10, { type: "file", text: undefined, file });

test("a file's history has every call that served it: far down a pull, through a card, in a search, by a symlink", async () => {
  const paths = Array.from({ length: 60 }, (_, index) => `p${index}.md`);
  const desk = openTestDesk({
    ...Object.fromEntries(paths.map((path) => [path, "ferry\n"])),
    "b.canvas": { nodes: [frame("f", 0, 0, 500, 100), fileCard("in", 10, "p59.md"), fileCard("out", 900, "p58.md")] },
  });
  const pointers = paths.map((path) => ({ kind: "whole", path }));
  for (const pointer of pointers) desk.workspace.queue.add([pointer], { byPerson: true });
  const pull = await desk.call("canvas_pull");
  const framed = await desk.call("link_read", { link: "onlythis://project/b.canvas#f" });
  symlinkSync("p59.md", join(desk.projectRoot, "alias.md"));
  const aliased = await desk.call("link_read", { link: "onlythis://project/alias.md" });
  expect(about(desk, "p59.md")).toEqual([aliased.receipt, framed.receipt, pull.receipt]);
  expect(about(desk, "p58.md")).toEqual([pull.receipt]);

  const search = await desk.call("knowledge_query", { query: "ferry" });
  expect(search.details.hits.length).toBeGreaterThan(1);
  for (const { path } of search.details.hits) expect(about(desk, path)).toContain(search.receipt);
});

test("a file's history follows it through swaps and folder moves, and never takes in another file's", async () => {
  for (let seed = 1; seed <= 3; seed++) {
    let state = seed;
    const pick = (list) => {
      state = (state * 48271) % 2147483647;
      return list[state % list.length];
    };
    const files = ["a", "b", "c"].map((name) => ({ name, receipts: [] }));
    const desk = openTestDesk(Object.fromEntries(files.map(({ name }) => [`x/${name}.md`, "Same.\n"])));
    for (const { name } of files) desk.workspace.documents.read(`x/${name}.md`);
    let folder = "x";
    for (let turn = 0; turn < 30; turn++) {
      const file = pick(files);
      const path = `${folder}/${file.name}.md`;
      const act = pick(["read", "read", "rename", "rename", "folder"]);
      if (act === "read") file.receipts.unshift(await read(desk, path));
      else if (act === "rename") {
        file.name = ["a", "b", "c", "d"].find((name) => !files.some((each) => each.name === name));
        file.receipts.unshift(move(desk, path, `${folder}/${file.name}.md`));
      } else {
        const next = folder === "x" ? "y" : "x";
        const receipt = move(desk, folder, next);
        folder = next;
        for (const each of files) each.receipts.unshift(receipt);
      }
    }
    for (const { name, receipts } of files) expect(about(desk, `${folder}/${name}.md`), `${seed}`).toEqual(receipts);
  }
});

test("an image that a card served keeps its history when it takes the name of another", async () => {
  const desk = openTestDesk({ "a.png": "", "b.png": "", "b.canvas": { nodes: [fileCard("c", 0, "a.png")] } });
  const { receipt } = await desk.call("prompt_context", { prompt: "onlythis://project/b.canvas#c" });
  const away = move(desk, "b.png", "c.png");
  const moved = move(desk, "a.png", "b.png");
  expect([about(desk, "b.png"), about(desk, "c.png")]).toEqual([[moved, receipt], [away]]);
});

test("after another program's rename, the old name stands for the file until a new one takes it", async () => {
  const desk = openTestDesk({ "a.md": "First.\n" });
  const first = await read(desk, "a.md");
  // The disk cannot prove the move of a file that was made and last written within the present tick.
  utimesSync(join(desk.projectRoot, "a.md"), new Date(), new Date(Date.now() + 5000));
  renameSync(join(desk.projectRoot, "a.md"), join(desk.projectRoot, "b.md"));
  await read(desk, "b.md");
  expect(about(desk, "a.md")).toContain(first);
  const made = await desk.call("file_write", { path: "a.md", content: "Second.\n" });
  expect(about(desk, "a.md")).toEqual([made.receipt]);
  expect(about(desk, "b.md")).toContain(first);
  expect((await desk.call("receipt_list", { path: "b.md", since: 0 })).text).toMatch(
    new RegExp(`^receipt=${first} .* you \\(file_read\\): b.md read$`, "m"),
  );
  await desk.workspace.retention.clear();
  expect(desk.workspace.db.all("SELECT * FROM mentions")).toEqual([]);
});

test("version 1's receipts are found by each of their pointers, also after a move", () => {
  const file = join(openTestDesk().folder, "released.db");
  const old = new DatabaseSync(file);
  old.exec(readFileSync("e2e/upgrade/0.1.0/state.sql", "utf8"));
  old.close();
  const db = new Database(file);
  const { receipts } = new ChangeLog(db, new EventBus());
  expect(receipts.list({ path: "plan.md", kind: "read" }).map(({ id }) => id)).toEqual([27, 1]);
  expect(receipts.list({ path: "notes/speech.md" }).map(({ id }) => id)).toEqual([26, 22]);
  db.close();
});

test("A6: a receipt keeps what was asked for, also when refused, cut to size and with no part of a secret", async () => {
  const desk = openTestDesk({ "a.md": "alpha\n" });
  const edits = [{ old: "alpha", new: "beta" }];
  const asked = { path: "./a.md", edits: JSON.stringify(edits) };
  const [done, refused] = [
    await desk.call("file_patch", { path: "./a.md", edits }),
    await desk.call("file_patch", { path: "./a.md", edits }),
  ];
  expect([done.code, refused.code]).toEqual([undefined, "NO_MATCH"]);
  expect([askedIn(desk, done), askedIn(desk, refused)]).toEqual([asked, asked]);
  expect(askedIn(desk, await desk.call("file_read", 7))).toEqual({ arguments: "7" });

  const secret = "ZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZ";
  desk.workspace.secrets.add(secret);
  const long = askedIn(
    desk,
    await desk.call("nothing", { content: `${secret} `.repeat(9000), path: "b.md", [secret]: 1 }),
  );
  expect(long).toMatchObject({ path: "b.md", content: expect.stringMatching(/more characters\)$/) });
  expect(JSON.stringify(long)).not.toContain("Z");
  expect(JSON.stringify(long).length).toBeLessThan(2200);

  const prompt = "My private thoughts on onlythis://project/a.md and more";
  expect(askedIn(desk, await desk.call("prompt_context", { prompt }))).toEqual({ links: "onlythis://project/a.md" });
});

test("P8: a fenced agent learns neither what others asked for nor that they read the rest of its page", async () => {
  const desk = openTestDesk({ "a.md": "## In\nalpha\n## Out\nzanzibar\n" });
  const other = desk.agent("other");
  await other("file_read", { path: "a.md" });
  await other("file_patch", { path: "a.md", edits: [{ old: "zanzibar", new: "zanzibar twice" }] });
  const fenced = desk.agent("fenced", { fence: [{ kind: "section", path: "a.md", heading: ["In"] }] });
  const result = await fenced("receipt_list", { path: "a.md", since: 0 });
  expect(result.text).toBe("Nothing has changed since then.");
  expect(JSON.stringify(result)).not.toContain("zanzibar");
});

test("P5: a frame counts the cards and edges that cannot be used, and the files whose content it did not give", async () => {
  const audit = async (path, content) => {
    const { text } = await openTestDesk({ [path]: content }).call("link_read", {
      link: `onlythis://project/${path}#f`,
    });
    return text.split("left out ")[1];
  };
  const board = (nodes, edges = []) =>
    audit("b.canvas", { nodes: [frame("f", 0, 0, 500, 100), card("a", 10, 10), ...nodes], edges });
  expect(await board([])).toBe("nothing.");
  expect(await board([card("b", 200, 10, { type: "poll" })], [{ id: "e", fromNode: "a", toNode: "b" }])).toBe(
    "1 unusable card, 1 unusable edge.",
  );
  expect(await board([card("a", 200, 10), card("b", "left", 10)])).toBe("2 unusable cards.");
  expect(await board([card("b", 900, 10, { type: "poll" })])).toBe("1 card.");
  expect(await board([fileCard("b", 120, "missing.md"), fileCard("c", 240, "/etc/none.pdf")])).toBe("2 file contents.");
  const elements = [
    { id: "f", type: "frame" },
    { id: "t", frameId: "f", text: "No type" },
  ];
  expect(await audit("d.excalidraw", { elements })).toBe("1 unusable element.");
});

function cancellable(desk, name = "first") {
  const stop = new AbortController();
  return (...args) => {
    const answer = desk.agent(name, { signal: stop.signal })(...args);
    stop.abort();
    return answer;
  };
}

test.each([
  ["canvas_pull", {}],
  ["prompt_context", { prompt: "Go on" }],
  ["receipt_list", {}],
])("%s, cancelled while under way, takes nothing and moves no bookmark", async (tool, args) => {
  const desk = openTestDesk({ "a.md": "alpha\n" });
  await desk.call("receipt_list");
  desk.type("a.md", "alpha", "ferry");
  desk.workspace.queue.add([{ kind: "whole", path: "a.md" }], { byPerson: true });
  expect((await cancellable(desk)(tool, args)).code).toBe("CANCELLED");
  expect((await desk.call(tool, args)).text).toContain("ferry");
});

test("W6: a cancelled write does not happen, and its retry happens once, even if it overtakes the cancellation", async () => {
  const desk = openTestDesk({ "a.md": "alpha\n" });
  const patch = ["file_patch", { path: "a.md", edits: [{ old: "alpha", new: "alpha beta" }] }];
  expect((await cancellable(desk)(...patch)).code).toBe("CANCELLED");
  expect(desk.read("a.md")).toBe("alpha\n");
  const answers = await Promise.all([
    cancellable(desk)(...patch, "id"),
    desk.call(...patch, "id"),
    desk.call(...patch, "id"),
  ]);
  expect(answers.map(({ code }) => code)).toEqual(["CANCELLED", undefined, undefined]);
  expect(desk.read("a.md")).toBe("alpha beta\n");

  desk.workspace.queue.add([{ kind: "whole", path: "a.md" }], { byPerson: true });
  await cancellable(desk)("canvas_pull", {}, "pull");
  for (const _ of [1, 2]) expect((await desk.call("canvas_pull", {}, "pull")).text).toContain("alpha beta");
});
