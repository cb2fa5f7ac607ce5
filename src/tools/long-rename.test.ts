import fs, { existsSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { Call } from "../workspace/desk/call.ts";
import { temporaryOf } from "../workspace/disk/disk.ts";
import { moveEntry } from "../workspace/entries.ts";
import { carryOut, undoOf } from "../workspace/history/carry-out.ts";
import { personAct } from "../workspace/log/act.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";
import { inPauses } from "./testing/pauses.ts";

const PAGES = Array.from({ length: 55 }, (_, index) => `old/${String(index).padStart(2, "0")}.md`);
const MOVED = PAGES.map((path) => `to/${path}`);

/** Each page's link would also lead somewhere if it were mended twice, or read from the old place once mended. */
function withLinkedPages(options) {
  const pages = PAGES.map((path) => [`in/${path}`, "Words. [x](../top.md)\n"]);
  const desk = openTestDesk({ ...Object.fromEntries(pages), "in/top.md": "Words.\n", "top.md": "Other.\n" }, options);
  const { workspace, projectRoot } = desk;
  workspace.start();
  const isMended = (path) => existsSync(join(projectRoot, "in", path)) && desk.read(`in/${path}`).includes("../../");
  const moments = {
    staged: () => workspace.log.steps.pending().length > 30,
    landing: () => PAGES.some(isMended),
  };
  return Object.assign(desk, {
    isMended,
    move: () => moveEntry(workspace, "in/old", "in/to/old", "move"),
    texts: (paths) => paths.map((path) => desk.read(`in/${path}`)),
    async when(moment, meanwhile) {
      await workspace.search.planLinkUpdates("top.md", "other.md");
      inPauses(() => {
        if (!moments[moment]()) return false;
        meanwhile();
        return true;
      });
    },
  });
}

test.each(["staged", "landing"])(
  "W5: pages saved while a move's many links are %s are kept, and mended once",
  async (moment) => {
    const desk = withLinkedPages();
    const typed = [];
    await desk.when(moment, () => {
      typed.push(
        PAGES.find((path) => desk.isMended(path)) ?? PAGES[0],
        PAGES.findLast((path) => !desk.isMended(path)),
      );
      for (const path of typed) desk.type(`in/${path}`, "Words.", "Typed.");
      desk.type("in/top.md", "Words.", "[y](old/01.md)");
    });
    expect(await desk.move()).toEqual({ path: "in/to/old", relinked: 56 });
    const words = (path) => (typed.includes(path) ? "Typed." : "Words.");
    expect(typed).toHaveLength(2);
    expect(desk.texts([...MOVED, "top.md"])).toEqual([
      ...PAGES.map((path) => `${words(path)} [x](../../top.md)\n`),
      "[y](to/old/01.md)\n",
    ]);
    expect(readdirSync(join(desk.projectRoot, "in/to/old"))).toHaveLength(55);

    desk.undo(desk.workspace.log.steps.lastOfCall("move").receipt);
    expect(desk.texts([...PAGES, "top.md"])).toEqual([
      ...PAGES.map((path) => `${words(path)} [x](../top.md)\n`),
      "[y](old/01.md)\n",
    ]);
  },
);

test("a page that is made while a move's many links are staged has its link mended too", async () => {
  const desk = withLinkedPages();
  await desk.when("staged", () => desk.outside("in/old/new.md", "[x](../top.md)\n"));
  expect(await desk.move()).toEqual({ path: "in/to/old", relinked: 56 });
  expect(desk.texts(["to/old/new.md", MOVED[0]])).toEqual(["[x](../../top.md)\n", "Words. [x](../../top.md)\n"]);
});

test("W6: a retry that comes while a move's many links land gets the same answer, and mends nothing again", async () => {
  const desk = withLinkedPages();
  const retried = Promise.withResolvers();
  await desk.when("landing", () => retried.resolve(desk.move()));
  expect(await Promise.all([desk.move(), retried.promise])).toEqual(Array(2).fill({ path: "in/to/old", relinked: 55 }));
  expect(new Set(desk.texts(MOVED))).toEqual(new Set(["Words. [x](../../top.md)\n"]));
});

test("a move whose place is taken while its links land says so, and one undo takes the links back", async () => {
  const desk = withLinkedPages();
  await desk.when("landing", () => desk.write("in/to/old/theirs.md", "Theirs.\n"));
  for (const _ of [1, 2]) await expect(desk.move()).rejects.toThrow("were mended, but it could not be moved");
  desk.undo(desk.workspace.log.steps.lastOfCall("move").receipt);
  expect(new Set(desk.texts(PAGES))).toEqual(new Set(["Words. [x](../top.md)\n"]));
  expect(desk.read("in/to/old/theirs.md")).toBe("Theirs.\n");
});

test("W2: a stop that comes while a move's many links land waits for the move, and what is kept by path follows", async () => {
  const desk = withLinkedPages();
  const viewport = { x: 1, y: 2, zoom: 3 };
  desk.workspace.boards.setViewport("in/old/map.canvas", viewport);
  const restarted = Promise.withResolvers();
  await desk.when("landing", () => {
    desk.type(`in/${PAGES.findLast((path) => !desk.isMended(path))}`, "Words.", "Typed.");
    restarted.resolve(desk.restart());
  });
  expect(await desk.move()).toEqual({ path: "in/to/old", relinked: 55 });
  await restarted.promise;
  expect(desk.texts(MOVED)).toContain("Typed. [x](../../top.md)\n");
  expect(desk.workspace.boards.viewport("in/to/old/map.canvas")).toEqual(viewport);
});

test("W2: a page that cannot be mended once the other links have landed is named, and the move is made", async () => {
  let isFull = false;
  const writevSync = (...given) => {
    if (isFull) throw Object.assign(new Error("No room"), { code: "ENOSPC", syscall: "write" });
    return fs.writevSync(...given);
  };
  const desk = withLinkedPages({ fileCalls: { ...fs, writevSync } });
  let typed: string | undefined;
  await desk.when("landing", () => {
    typed = PAGES.findLast((path) => !desk.isMended(path));
    desk.type(`in/${typed}`, "Words.", "Typed.");
    isFull = true;
  });
  expect(await desk.move()).toEqual({ path: "in/to/old", relinked: 54, unmended: [`in/to/${typed}`] });
  expect(desk.read(`in/to/${typed}`)).toBe("Typed. [x](../top.md)\n");
  expect(readdirSync(join(desk.projectRoot, "in/to/old"))).toHaveLength(55);
});

test("W8: history has a move after all that happened while its many links were mended", async () => {
  const desk = withLinkedPages();
  const { log } = desk.workspace;
  let [through, read] = [0, undefined];
  await desk.when("staged", () => {
    desk.type("in/old/03.md", "Words.", "Typed.");
    through = log.steps.latestId();
    read = desk.call("file_read", { path: "in/old/03.md" });
  });
  await desk.move();
  // A tab that connected just then asks for the moves since.
  expect(log.steps.movesAfter(through)).toMatchObject([{ from: "in/old", to: "in/to/old" }]);
  expect(log.steps.lastOfCall("move").moved_from).toBe("in/old");
  expect(log.receipts.list({ kind: "read", path: "in/to/old/03.md" })).toMatchObject([{ id: (await read).receipt }]);
});

test("pages that another program renames while a move's many links land are each mended once", async () => {
  const desk = withLinkedPages();
  await desk.when("landing", () => {
    const renamed = {
      "old/mended.md": PAGES.find(desk.isMended),
      "old/waiting.md": PAGES.findLast((path) => !desk.isMended(path)),
    };
    for (const [to, from] of Object.entries(renamed)) {
      renameSync(join(desk.projectRoot, "in", from), join(desk.projectRoot, "in", to));
      desk.workspace.documents.find(`in/${to}`);
      desk.workspace.tree.refresh(`in/${to}`);
    }
  });
  await desk.move();
  expect(desk.texts(["to/old/mended.md", "to/old/waiting.md"])).toEqual(Array(2).fill("Words. [x](../../top.md)\n"));
});

test("P8: a picture in a fenced frame stays inside all through a rename that mends many links, and its undo", async () => {
  const picture = { id: "c", type: "file", file: "old.png", x: 10, y: 10, width: 100, height: 100 };
  const desk = openTestDesk({
    ...Object.fromEntries(PAGES.map((path) => [path, "![](../old.png)\n"])),
    "a.canvas": { nodes: [frame("f", 0, 0, 500, 500), picture], edges: [] },
    "old.png": "",
  });
  const { workspace } = desk;
  workspace.start();
  await workspace.search.planLinkUpdates("a.md", "b.md");
  workspace.fence.set([{ kind: "cards", path: "a.canvas", ids: ["f"] }]);
  const caller = { conversation: { id: "first", kind: "mcp", client: "first", startedAt: 0 } };
  const wasInside = new Set();
  const look = () => {
    const path = workspace.documents.exists("new.png") ? "new.png" : "old.png";
    wasInside.add(new Call(workspace, caller, "file_read").reach().readable(path).isAll);
  };
  inPauses(look);
  await moveEntry(workspace, "old.png", "new.png", "move");
  look();
  const { receipt } = workspace.log.steps.lastOfCall("move");
  expect(await carryOut(workspace, undoOf(workspace, personAct("undo"), { receipt }))).toMatchObject({ undone: true });
  look();
  expect([...wasInside]).toEqual([true]);
});

test.each([
  ["picture", "old/a.png", "old/b.png", "old/b.png"],
  ["folder", "old", "new", "new/a.png"],
])("P8: a frame that is fenced while a %s's rename mends many boards holds its picture", async (_, from, to, moved) => {
  const picture = { id: "c", type: "file", file: "old/a.png", x: 10, y: 10, width: 100, height: 100 };
  const boards = PAGES.map((_, index) => `${index}.canvas`);
  const board = { nodes: [frame("f", 0, 0, 500, 500), picture], edges: [] };
  const desk = openTestDesk({ ...Object.fromEntries(boards.map((path) => [path, board])), "old/a.png": "" });
  const { workspace } = desk;
  workspace.start();
  await workspace.search.planLinkUpdates("a.md", "b.md");
  const caller = { conversation: { id: "first", kind: "mcp", client: "first", startedAt: 0 } };
  const seen = new Set();
  const look = () => {
    const mended = boards.find((path) => desk.read(path).includes(moved));
    if (mended && !workspace.fence.isUp) workspace.fence.set([{ kind: "cards", path: mended, ids: ["f"] }]);
    const path = workspace.documents.exists(moved) ? moved : "old/a.png";
    if (workspace.fence.isUp && new Call(workspace, caller, "file_read").reach().readable(path).isAll) seen.add(path);
    else if (workspace.fence.isUp) seen.add("outside");
  };
  inPauses(look);
  expect(await moveEntry(workspace, from, to, "move")).toMatchObject({ relinked: boards.length });
  look();
  expect([...seen]).toEqual(["old/a.png", moved]);
  const { receipt } = workspace.log.steps.lastOfCall("move");
  expect(await carryOut(workspace, undoOf(workspace, personAct("undo"), { receipt }))).toMatchObject({ undone: true });
  look();
  expect([...seen]).toEqual(["old/a.png", moved]);
});

test("a board that a view shows names its file's new place only once the file is there", async () => {
  const board = { nodes: [card("c", 0, 0, { type: "file", file: "old.png" })] };
  const boards = PAGES.map((_, index) => [`${index}.canvas`, board]);
  const desk = openTestDesk({ ...Object.fromEntries(boards), "old.png": "" });
  const { workspace } = desk;
  workspace.start();
  await workspace.search.planLinkUpdates("a.md", "b.md");
  workspace.documents.open("0.canvas");
  const seen = new Set();
  inPauses(
    () => void seen.add(`${desk.read("0.canvas").includes("new.png")} ${workspace.documents.exists("new.png")}`),
  );
  await moveEntry(workspace, "old.png", "new.png", "move");
  expect([...seen]).toEqual(["false false", "true true"]);
});

test("W3: a page with two names among a move's many links is mended once", async () => {
  const desk = withLinkedPages();
  fs.linkSync(join(desk.projectRoot, "in", PAGES[0]), join(desk.projectRoot, "in/old/twin.md"));
  await desk.move();
  expect(desk.texts([MOVED[0], "to/old/twin.md"])).toEqual(Array(2).fill("Words. [x](../../top.md)\n"));
});

test("W2: a move that the system refuses after its links have landed names the cause", async () => {
  const desk = withLinkedPages();
  await desk.when("landing", () => desk.write("in/to", "A file, where a folder is needed.\n"));
  await expect(desk.move()).rejects.toThrow(/could not be moved \((?!it, or)/);
});

test("P6: a call made while a move's many links land knows its page by the new name afterwards", async () => {
  const desk = withLinkedPages();
  const { mentions, receipts } = desk.workspace.log;
  const read = Promise.withResolvers();
  await desk.when("landing", () => read.resolve(desk.call("file_read", { path: "in/old/03.md" })));
  await desk.move();
  expect(mentions.pathSince("in/old/03.md", (await read.promise).receipt)).toBe("in/to/old/03.md");
  desk.outside("in/old/03.md", "Another page.\n");
  expect(mentions.pathSince("in/old/03.md", receipts.lastId())).toBe("in/old/03.md");
});

/** Leaves a move as a crash would, with some of its pages mended, and starts again. */
async function crashInMove(desk, { meanwhile = () => {}, whileDown = () => {} }) {
  const { documents, log, search } = desk.workspace;
  const move = { from: "in/old", to: "in/to/old" };
  const { ahead } = await search.planLinkUpdates(move.from, move.to);
  const write = documents.beginLongWrite(personAct("move", "move"));
  finish(
    write.staging(
      ahead.toSorted((a, b) => a.path.localeCompare(b.path)),
      [move],
    ),
  );
  meanwhile(desk);
  const landing = write.landing(() => {});
  while (log.steps.pending().length > 30) landing.next();
  await desk.restart(() => whileDown(desk));
  return write.receipt;
}

const noticesOf = (desk) => desk.workspace.info().notices.map(({ message }) => message);

test.for([
  ["nothing else happened", {}, [MOVED[53], "Words. [x](../../top.md)\n"]],
  [
    "a page was typed in",
    { meanwhile: (desk) => desk.type(`in/${PAGES[54]}`, "Words.", "Typed.") },
    [MOVED[54], "Typed. [x](../../top.md)\n"],
  ],
  [
    "an editor saved a page",
    { meanwhile: (desk) => desk.write(`in/${PAGES[20]}`, "[x](../top.md)\n") },
    [MOVED[20], "[x](../../top.md)\n"],
  ],
  [
    "a page gained a link",
    { meanwhile: (desk) => desk.type("in/top.md", "Words.", "[y](old/01.md)") },
    ["top.md", "[y](to/old/01.md)\n"],
  ],
  [
    "an editor saves a page before the next start",
    { whileDown: (desk) => desk.write(`in/${PAGES[54]}`, "[x](../top.md)\n") },
    [MOVED[54], "[x](../../top.md)\n"],
  ],
  [
    "a checkout puts every page back before the next start",
    { whileDown: (desk) => PAGES.map((path) => desk.write(`in/${path}`, "Words. [x](../top.md)\n")) },
    [MOVED[0], "Words. [x](../../top.md)\n"],
  ],
])("W2: after a crash in mid-move each link is mended once, if %s", async ([, events, [path, text]]) => {
  const desk = withLinkedPages();
  const board = (file) => ({ nodes: [card("c", 0, 0, { type: "file", file })] });
  desk.outside("b.canvas", board("in/old/01.md"));
  desk.workspace.tree.refresh("b.canvas");
  const receipt = await crashInMove(desk, events);
  // Nor is it forgotten if that start ends at once.
  await desk.restart();
  desk.workspace.start();
  await expect.poll(() => existsSync(join(desk.projectRoot, "in/to/old")), { timeout: 20_000 }).toBe(true);

  const others = MOVED.filter((each) => each !== path);
  expect([desk.read(`in/${path}`), ...new Set(desk.texts(others))]).toEqual([text, "Words. [x](../../top.md)\n"]);
  expect([JSON.parse(desk.read("b.canvas")), noticesOf(desk)]).toEqual([board("in/to/old/01.md"), []]);
  desk.undo(receipt);
  expect(desk.texts(PAGES).filter((each) => !each.includes("[x](../top.md)"))).toEqual([]);
});

test("P9: after a crash in mid-move, a mended page that was written anew is named", async () => {
  const desk = withLinkedPages();
  await crashInMove(desk, { whileDown: () => desk.write(`in/${PAGES[0]}`, "Older. [x](../top.md)\n") });
  await desk.workspace.resumedMoves.finish();
  expect(noticesOf(desk)).toEqual([expect.stringContaining(`The links in in/${MOVED[0]} may`)]);
});

test.for([
  ["was saved", (desk) => desk.type("in/top.md", "Words.", "Typed.")],
  ["was not saved", () => {}],
])("W2: a move whose way a file blocks after a crash is given up, if a page %s meanwhile", async ([, meanwhile]) => {
  const desk = withLinkedPages();
  const receipt = await crashInMove(desk, { meanwhile, whileDown: () => desk.write("in/to", "In the way.") });
  await desk.workspace.resumedMoves.finish();
  expect(noticesOf(desk)).toEqual([expect.stringContaining("it was not moved")]);
  desk.undo(receipt);
  expect(new Set(desk.texts(PAGES))).toEqual(new Set(["Words. [x](../top.md)\n"]));
});

test("W6: a retry that comes straight after a crash in mid-move gets the move's answer", async () => {
  const desk = withLinkedPages();
  await crashInMove(desk, { meanwhile: () => desk.type(`in/${PAGES[54]}`, "Words.", "Typed.") });
  expect(await moveEntry(desk.workspace, "in/old", "in/to/old", "move")).toEqual({ path: "in/to/old", relinked: 55 });
});

test("P9: after a crash in mid-move, a page that may have been mended already is named, and left", async () => {
  const desk = withLinkedPages();
  const real = join(desk.projectRoot, "in", PAGES[53]);
  const receipt = await crashInMove(desk, {
    meanwhile: () => desk.type(`in/${PAGES[54]}`, "Words.", "Typed."),
    whileDown() {
      // It had landed, with no record of that yet.
      renameSync(temporaryOf(real), real);
      fs.appendFileSync(real, "More.\n");
    },
  });
  await desk.workspace.resumedMoves.finish();
  expect(desk.texts(MOVED.slice(53))).toEqual(["Words. [x](../../top.md)\nMore.\n", "Typed. [x](../../top.md)\n"]);
  const said = expect.stringContaining(`The links in in/${MOVED[53]} may`);
  expect([noticesOf(desk), desk.workspace.log.receipts.get(receipt).note]).toEqual([[said], said]);
  desk.workspace.fence.set([{ kind: "whole", path: `in/${MOVED[0]}` }]);
  const { text } = await desk.call("receipt_list", { since: 0 });
  expect(text).toContain(`receipt=${receipt} `);
  expect(text).not.toContain(MOVED[53]);
});

const at = (desk, path) => join(desk.projectRoot, "in", path);
const temporariesOf = (desk) =>
  readdirSync(desk.projectRoot, { recursive: true }).filter((path) => path.includes(".onlythis-"));
const [UNMENDED, MENDED] = ["Words. [x](../top.md)\n", "Words. [x](../../top.md)\n"];

test("W2: a move that the person finishes by hand after a crash has each link mended once", async () => {
  const desk = withLinkedPages();
  const board = (file) => ({ nodes: [card("c", 0, 0, { type: "file", file })] });
  desk.outside("z.canvas", board("in/old/01.md"));
  desk.workspace.tree.refresh("z.canvas");
  const receipt = await crashInMove(desk, {
    whileDown() {
      fs.mkdirSync(at(desk, "to"));
      renameSync(at(desk, "old"), at(desk, "to/old"));
      desk.write(`in/${MOVED[54]}`, "Saved. [x](../top.md)\n");
    },
  });
  desk.workspace.start();
  expect(desk.texts(MOVED)).toEqual([...Array(54).fill(MENDED), "Saved. [x](../top.md)\n"]);
  expect(JSON.parse(desk.read("z.canvas"))).toEqual(board("in/to/old/01.md"));
  expect(noticesOf(desk)).toEqual([expect.stringContaining(`The links in in/${MOVED[54]} may`)]);
  await expect.poll(() => temporariesOf(desk)).toEqual([]);
  desk.undo(receipt);
  expect(desk.texts(PAGES.slice(0, 54))).toEqual(Array(54).fill(UNMENDED));
});

test.for([
  ["moved elsewhere", (desk) => renameSync(at(desk, "old"), at(desk, "other"))],
  ["copied", (desk) => fs.cpSync(at(desk, "old"), at(desk, "other"), { recursive: true })],
])("W2: a folder that is %s after a crash in mid-move keeps no temporary file", async ([, whileDown]) => {
  const desk = withLinkedPages();
  await crashInMove(desk, { whileDown });
  // Nor are they forgotten if that start ends at once.
  await desk.restart();
  desk.workspace.start();
  await expect.poll(() => temporariesOf(desk)).toEqual([]);
  expect(readdirSync(at(desk, "other"))).toHaveLength(55);
});

test.for([
  ["nothing was saved", () => {}],
  ["a page was typed in", (desk) => desk.type(`in/${PAGES[54]}`, "Words.", "Typed.")],
])("P9: no copy that is made after a crash in mid-move is mended twice, if %s", async ([, meanwhile]) => {
  const desk = withLinkedPages();
  await crashInMove(desk, {
    meanwhile,
    whileDown() {
      desk.write("in/old/copy.md", desk.read(`in/${PAGES[0]}`));
      desk.write("in/old/edited.md", `More. ${desk.read(`in/${PAGES[0]}`)}`);
      desk.write("in/old/waiting.md", desk.read(`in/${PAGES[53]}`));
    },
  });
  await desk.workspace.resumedMoves.finish();
  const copies = ["copy", "edited", "waiting"].map((name) => `to/old/${name}.md`);
  expect(desk.texts(copies)).toEqual([MENDED, `More. ${MENDED}`, MENDED]);
  expect(noticesOf(desk)).toEqual([expect.stringMatching(/copy\.md.*edited\.md may/)]);
});

test("P9: a mended page that is copied while a move's many links land is named, and not mended twice", async () => {
  const desk = withLinkedPages();
  await desk.when("landing", () => {
    desk.outside("in/old/copy.md", MENDED);
    desk.workspace.tree.refresh("in/old/copy.md");
  });
  expect(await desk.move()).toEqual({ path: "in/to/old", relinked: 55, unmended: ["in/to/old/copy.md"] });
  expect(desk.read("in/to/old/copy.md")).toBe(MENDED);
});

test.for(["with no crash", "after a crash"])(
  "a deeper page that is typed in meanwhile is mended %s, though its own link looks like a mended one",
  async (when) => {
    const desk = withLinkedPages();
    desk.outside("in/old/z/deep.md", MENDED);
    desk.workspace.tree.refresh("in/old/z");
    const meanwhile = () => desk.type("in/old/z/deep.md", "Words.", "Typed.");
    if (when === "after a crash") {
      await crashInMove(desk, { meanwhile });
      await desk.workspace.resumedMoves.finish();
    } else {
      await desk.when("staged", meanwhile);
      await desk.move();
    }
    expect([desk.read("in/to/old/z/deep.md"), noticesOf(desk)]).toEqual(["Typed. [x](../../../top.md)\n", []]);
  },
);
