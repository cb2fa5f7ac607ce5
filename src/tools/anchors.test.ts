import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { moveEntry } from "../workspace/entries.ts";
import { personAct, TYPING } from "../workspace/log/act.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";
import { inPauses } from "./testing/pauses.ts";

const PAGE = "# Plan\n\n## Risks\n\nlate\n\n### Small\n\nrain\n\n## Pay\n\nSECRET\n";
const RISKS = "## Risks\n\nlate\n\n### Small\n\nrain";
const risks = { kind: "section", path: "a.md", heading: ["Risks"] };
const cards = (...ids) => ({ kind: "cards", path: "b.canvas", ids });

function fencedTo(files, ...pointers) {
  const desk = openTestDesk(files);
  desk.workspace.fence.set(pointers);
  return Object.assign(desk, {
    fence: () => desk.workspace.fence.state().pointers,
    /** The text that the fence holds. */
    held: () =>
      desk.workspace.fence
        .held()
        .map((pointer) => {
          const { snapshot, range } = desk.workspace.locator.locate(pointer);
          return snapshot.plain.slice(range.from, range.to).trimEnd();
        })
        .join("|"),
    /** As the editor saves a keystroke: exactly where it was typed. The fence is looked at after each. */
    key(after, remove, insert) {
      const at = desk.read("a.md").indexOf(after) + after.length;
      desk.workspace.documents.write(personAct(TYPING), [{ path: "a.md", text: [{ at, remove, insert }] }]);
      desk.fence();
    },
  });
}

test("P9: a fenced and queued heading is followed while it is typed anew, key by key, and after a restart", async () => {
  const desk = fencedTo({ "a.md": PAGE }, risks);
  desk.workspace.queue.add([risks], { byPerson: true });
  let line = "## Risks";
  for (; line; line = line.slice(0, -1)) desk.key(`# Plan\n\n${line.slice(0, -1)}`, line.at(-1), "");
  expect(desk.fence()[0].loss).toEqual({ what: "Its heading has been removed.", words: "R" });
  for (const key of "## Payments") {
    desk.key(`# Plan\n\n${line}`, "", key);
    line += key;
    expect(desk.held()).not.toContain("SECRET");
  }
  await desk.restart();
  expect(desk.fence()).toMatchObject([{ label: "Section “Payments”", loss: undefined }]);
  expect((await desk.call("canvas_pull")).text).toContain(RISKS.replace("Risks", "Payments"));
});

test.each([
  ["removed", "## Pay\n\n", ""],
  ["demoted", "## Pay", "### Pay"],
  ["made plain text", "## Pay", "Pay"],
  ["put in a comment", "## Pay", "<!-- ## Pay -->"],
])("P9: a fence does not widen when the next heading is %s, by anyone", async (_, old, text) => {
  for (const change of [
    (desk) => desk.type("a.md", old, text),
    (desk) => desk.outside("a.md", PAGE.replace(old, text)),
  ]) {
    const desk = fencedTo({ "a.md": PAGE }, risks);
    const receipt = change(desk);
    expect(desk.held()).not.toMatch(/Pay|SECRET/);
    expect(desk.held()).toContain(RISKS);
    expect((await desk.call("link_read", { link: desk.link(risks) })).code).toBe("OUTSIDE_FENCE");
    const [{ link, loss }] = desk.fence();
    expect(loss.what).toMatch(/left out/);
    const append = (text) => desk.call("file_patch", { path: link, edits: [{ append: true, new: text }] });
    expect((await append("## Mitigations")).code).toBe("OUTSIDE_FENCE");
    desk.undo(receipt);
    expect(desk.fence()).toMatchObject([{ pointer: risks, loss: undefined }]);
  }
});

test.each([
  ["a line inside", "late", "\nand dear", "late\nand dear"],
  ["a paragraph at the end", "rain\n", "\nwind\n", "rain\n\nwind"],
  ["a subheading", "late", "\n\n### Big", "### Big\n\n### Small\n\nrain"],
  ["a list under a paragraph", "late", "\n- one", "- one\n\n### Small\n\nrain"],
])("P9: %s that the person types joins the fenced section", (_, after, keys, held) => {
  const desk = fencedTo({ "a.md": PAGE }, risks);
  for (const [index, key] of [...keys].entries()) desk.key(after + keys.slice(0, index), "", key);
  expect(desk.held()).toContain(held);
  expect(desk.held()).not.toContain("Pay");
});

test("P9: a section that the person starts below the fenced one stays outside, even without its heading", () => {
  const desk = fencedTo({ "a.md": "## Risks\n\nlate\n" }, risks);
  desk.key("late\n", "", "\n## Pay\n\nSECRET\n");
  desk.key("late\n\n", "## Pay\n", "");
  expect(desk.held()).toBe("## Risks\n\nlate");
});

test("P9: a deleted section does not live on in a twin line below it", () => {
  const desk = fencedTo({ "a.md": "## Risks\nnone\n## Pay\nnone\n" }, risks);
  desk.key("none\n", "## Pay\n", "");
  desk.key("", "## Risks\nnone\n", "");
  expect(desk.held()).toBe("");
});

test("P9: what another program writes in a section joins it, and what it moves there does not", () => {
  const desk = fencedTo({ "a.md": PAGE }, risks);
  desk.outside("a.md", PAGE.replace("rain\n", "rain\nwind\n"));
  expect(desk.held()).toBe(`${RISKS}\nwind`);
  desk.outside("a.md", desk.read("a.md").replace("SECRET\n", "").replace("wind\n", "wind\nSECRET\n"));
  expect(desk.held()).toBe(`${RISKS}\nwind`);
});

test("P9: a new line joins its section though the same save edits a look-alike outside", () => {
  const row = (name, state) => `- Ship the ${name} build to staging: ${state}`;
  const page = (own, other) => `## Risks\n${own}\n## Pay\n${other}\n`;
  const desk = fencedTo({ "a.md": page("rain", row("web", "open")) }, risks);
  desk.outside("a.md", page(`rain\n${row("phone", "done")}`, row("web", "done")));
  expect(desk.held()).toBe(`## Risks\nrain\n${row("phone", "done")}`);
});

test.each([
  ["ticked", "rain\n- [ ] wind", "- [ ] SECRET", "rain\n- [x] wind", "- [x] SECRET"],
  ["renumbered", "1. rain", "1. SECRET", "1. rain", "2. SECRET"],
  ["reworded", "rain", "The SECRET bonus is paid in May", "rain", "The SECRET bonus is paid in June"],
])(
  "P9: an item that another program moves into a section stays out, also when it is %s",
  (_, own, other, kept, moved) => {
    const desk = fencedTo({ "a.md": `## Risks\n${own}\n## Pay\n${other}\n` }, risks);
    desk.outside("a.md", `## Risks\n${kept}\n${moved}\n## Pay\n`);
    expect(desk.held()).toBe(`## Risks\n${kept}`);
  },
);

test("P8: an agent may move text between two fenced sections, and cards between two fenced frames", async () => {
  const nodes = [frame("f", 0, 0, 400, 400), frame("g", 500, 0, 400, 400), card("c", 20, 20)];
  const pay = { ...risks, heading: ["Pay"] };
  const desk = fencedTo({ "a.md": PAGE, "b.canvas": { nodes } }, risks, pay, cards("f"), cards("g"));
  const edits = [
    { old: "rain\n", new: "" },
    { old: "SECRET", new: "rain\nSECRET" },
  ];
  expect((await desk.call("file_patch", { path: "a.md", edits })).code).toBeUndefined();
  expect((await desk.call("canvas_edit", { ops: [{ op: "update", id: "c", x: 520 }] })).code).toBeUndefined();
  expect(desk.fence().map(({ pointer }) => pointer)).toEqual([risks, pay, cards("f"), cards("g")]);
});

test.each([
  [{ append: true, new: "## Mitigations\n\nnone" }],
  [{ append: true, new: "# Archive" }],
  [{ append: true, new: "\nArchive\n=======" }],
  [{ old: "### Small", new: "## Small" }],
  [{ old: "## Risks", new: "#### Risks" }],
  [{ new: "## Risks\n\nfew\n\n## Mitigations" }],
])("P8: %j would leave text outside the fenced section, and is refused", async (edit) => {
  const desk = fencedTo({ "a.md": PAGE }, risks);
  const patch = (each) => desk.call("file_patch", { path: desk.link(risks), edits: [each] });
  expect((await patch(edit)).code).toBe("OUTSIDE_FENCE");
  expect(desk.read("a.md")).toBe(PAGE);
  expect((await patch({ append: true, new: "\n### Mitigations" })).code).toBeUndefined();
  expect(desk.held()).toBe(`${RISKS}\n\n### Mitigations`);
});

const BOARD = { nodes: [frame("f", 0, 0, 400, 400), card("in", 250, 250), card("SECRET", 900, 0)] };

test.each([
  [[{ op: "remove", id: "f" }]],
  [
    [
      { op: "remove", id: "in" },
      { op: "remove", id: "f" },
    ],
  ],
  [[{ op: "update", id: "f", width: 200, height: 200 }]],
])("P8: %j would take the fence from around its cards, and is refused", async (ops) => {
  const desk = fencedTo({ "b.canvas": BOARD }, cards("f"));
  expect((await desk.call("canvas_edit", { ops })).code).toBe("OUTSIDE_FENCE");
  expect(JSON.parse(desk.read("b.canvas"))).toEqual(BOARD);
});

test.each([
  ["moves a card in", { id: "SECRET", x: 20, y: 20 }],
  ["widens the frame", { id: "f", width: 2000 }],
])("P9: a fenced frame grows when the person %s, and not when another program does", async (_, fields) => {
  const desk = fencedTo({ "b.canvas": BOARD }, cards("f"));
  const listed = async () => (await desk.call("canvas_list")).text;
  const nodes = BOARD.nodes.map((node) => (node.id === fields.id ? { ...node, ...fields } : node));
  desk.outside("b.canvas", { nodes });
  expect(await listed()).toContain("inword");
  expect(await listed()).not.toContain("SECRET");
  expect(desk.fence()[0].loss.what).toMatch(/1 card from elsewhere/);
  desk.outside("b.canvas", BOARD);
  expect(desk.fence()).toMatchObject([{ pointer: cards("f"), loss: undefined }]);
  desk.edit("b.canvas", { op: "update", ...fields });
  expect(await listed()).toContain("SECRET");
});

test("of two queued cards, the agent gets the one that is left, and only the person sees the other's words", async () => {
  const desk = openTestDesk({ "b.canvas": { nodes: [card("a", 0, 0), card("b", 200, 0)] } });
  desk.workspace.queue.add([cards("a", "b")], { byPerson: true });
  desk.edit("b.canvas", { op: "remove", id: "b" });
  desk.edit("b.canvas", { op: "add", type: "text", id: "b", text: "another", x: 200, y: 0 });
  const loss = { what: "1 of the 2 cards has been deleted.", words: "bword" };
  expect(desk.workspace.queue.state().items).toMatchObject([{ loss }]);
  const { text } = await desk.call("canvas_pull");
  expect(text).toContain("aword");
  expect(text).toContain(loss.what);
  expect(text).not.toMatch(/bword|another/);
  expect(desk.workspace.queue.waiting()).toEqual([]);
});

test.each([
  ["passage", (desk) => [desk.passage("a.md", "late"), () => desk.type("a.md", "late\n\n", "", "edit")], "late"],
  ["section", (desk) => [risks, () => desk.type("a.md", `${RISKS}\n\n`, "", "edit")], "rain"],
  ["frame", (desk) => [cards("f"), () => desk.edit("b.canvas", { op: "remove", id: "f" })], "fword"],
])(
  "a deleted %s is not sent, shows its words to the person alone, and is back after an undo",
  async (_, make, words) => {
    const desk = openTestDesk({ "a.md": PAGE, "b.canvas": BOARD });
    const [pointer, remove] = make(desk);
    desk.workspace.queue.add([pointer], { byPerson: true });
    const receipt = remove();
    for (const tool of ["canvas_pull", "prompt_context"]) {
      const { text } = await desk.call(tool, tool === "canvas_pull" ? {} : { prompt: "Go" });
      expect(text).toMatch(/has been deleted.*stays queued/);
      expect(text).not.toContain(words);
    }
    desk.type("a.md", "SECRET", "later", "edit");
    await desk.restart();
    expect(desk.workspace.queue.state().items).toMatchObject([{ loss: { words: expect.stringContaining(words) } }]);
    desk.undo(receipt);
    expect(desk.workspace.queue.state().items).toMatchObject([{ pointer: { kind: pointer.kind }, loss: undefined }]);
    expect((await desk.call("canvas_pull")).text).toContain(words);
    expect(desk.workspace.queue.waiting()).toEqual([]);
  },
);

test("P4: a passage whose last word is deleted has it again after an undo", () => {
  const desk = fencedTo({ "a.md": "one two three four\n" }, { kind: "whole", path: "a.md" });
  desk.workspace.fence.set([desk.passage("a.md", "one two three")]);
  desk.key("one two", " three", "");
  expect(desk.held()).toBe("one two");
  desk.key("one two", "", " three");
  expect(desk.held()).toBe("one two three");
});

test("P9: a fence stays with its file, and never opens a new one of the same name", async () => {
  const desk = fencedTo({ "a.md": "mine\n" }, { kind: "whole", path: "a.md" });
  const read = async (path) => (await desk.call("file_read", { path })).code;
  await desk.restart(() => {
    renameSync(join(desk.projectRoot, "a.md"), join(desk.projectRoot, "b.md"));
    desk.write("a.md", "SECRET\n");
  });
  expect([await read("a.md"), await read("b.md")]).toEqual(["OUTSIDE_FENCE", undefined]);

  rmSync(join(desk.projectRoot, "b.md"));
  desk.workspace.documents.find("b.md");
  desk.outside("b.md", "SECRET too\n");
  await desk.workspace.retention.clear();
  await desk.restart();
  expect(await read("b.md")).toBe("OUTSIDE_FENCE");
  expect(desk.fence()).toMatchObject([{ loss: { what: "The file has been deleted.", words: "mine\n" } }]);
  desk.outside("b.md", "mine\n");
  expect(await read("b.md")).toBeUndefined();
});

test("a card follows the heading that the person renames, through a name that it cannot use", async () => {
  const shown = (id, subpath) => card(id, 0, 0, { type: "file", file: "a.md", subpath });
  const desk = fencedTo({ "a.md": PAGE, "b.canvas": { nodes: [shown("r", "#Risks"), shown("p", "#Pay")] } }, risks);
  desk.workspace.start();
  const subpaths = () => JSON.parse(desk.read("b.canvas")).nodes.map(({ subpath }) => subpath);
  const asked = vi.spyOn(desk.workspace.search, "linkingTo");
  desk.key("\n## ", "Risks", "");
  await expect.poll(() => asked.mock.settledResults, { timeout: 20_000 }).toMatchObject([{ type: "fulfilled" }]);
  desk.key("\n## ", "", "Dangers");
  await expect.poll(subpaths, { timeout: 20_000 }).toEqual(["#Dangers", "#Pay"]);
});

function withBoards(count) {
  const boards = Array.from({ length: count }, (_, index) => `${index}.canvas`);
  const board = { nodes: [card("r", 0, 0, { type: "file", file: "a.md", subpath: "#Risks" })] };
  const desk = fencedTo({ "a.md": PAGE, ...Object.fromEntries(boards.map((path) => [path, board])) }, risks);
  desk.workspace.start();
  const shown = (path) => JSON.parse(desk.read(path)).nodes.map(({ file, subpath }) => file + subpath)[0];
  return Object.assign(desk, { boards, shown });
}

test("a card follows a heading whose page is renamed straight after it", async () => {
  const desk = withBoards(1);
  await desk.workspace.search.linkingTo("a.md");
  desk.key("\n## ", "Risks", "Dangers");
  await moveEntry(desk.workspace, "a.md", "c.md", "move");
  await expect.poll(() => desk.shown("0.canvas"), { timeout: 20_000 }).toBe("c.md#Dangers");
});

test("a board that is renamed while others are given a heading's new name gets it too", async () => {
  const desk = withBoards(12);
  const { documents, search } = desk.workspace;
  await search.linkingTo("a.md");
  desk.key("\n## ", "Risks", "Dangers");
  inPauses(() => {
    const waiting = desk.boards.filter((path) => desk.shown(path) === "a.md#Risks");
    if (waiting.length === desk.boards.length) return false;
    documents.write(personAct("move"), [], [{ from: waiting[0], to: "moved.canvas" }]);
    return true;
  });
  await expect.poll(() => desk.shown("moved.canvas"), { timeout: 20_000 }).toBe("a.md#Dangers");
});

test("a heading's new name reaches its card after a stop that came straight after it", async () => {
  const desk = withBoards(1);
  desk.key("\n## ", "Risks", "Dangers");
  await desk.restart();
  await expect.poll(() => desk.shown("0.canvas"), { timeout: 20_000 }).toBe("a.md#Dangers");
  await expect.poll(() => desk.workspace.records.list("section-cards")).toEqual([]);
});

test("P9: after a stop among many boards the rest get a heading's new name, and none is renamed twice", async () => {
  const desk = withBoards(30);
  await desk.workspace.search.linkingTo("a.md");
  // The new name is another heading's old one.
  desk.type("a.md", "# Pay", "# Wages");
  desk.key("\n## ", "Risks", "Pay");
  const shown = () => new Set(desk.boards.map(desk.shown));
  const stopped = Promise.withResolvers();
  let atStop: Set<string> | undefined;
  inPauses(() => {
    if (shown().size < 2) return false;
    stopped.resolve(desk.restart(() => (atStop = shown())));
    return true;
  });
  await stopped.promise;
  expect(atStop).toEqual(new Set(["a.md#Pay", "a.md#Risks"]));
  await expect.poll(() => desk.workspace.records.list("section-cards"), { timeout: 20_000 }).toEqual([]);
  expect([...shown()]).toEqual(["a.md#Pay"]);
});

test("P9: a file that is moved over another while many cards are read is not taken for that one", () => {
  const desk = openTestDesk({ "a.md": "Mine.\n", "b.md": "SECRET\n" });
  const { anchors, documents } = desk.workspace;
  const id = anchors.add("test", { kind: "whole", path: "a.md" });
  const [anchor] = documents.atOnce(() => {
    documents.find("b.md");
    renameSync(join(desk.projectRoot, "a.md"), join(desk.projectRoot, "b.md"));
    return anchors.get([id]);
  });
  expect(anchor).toMatchObject({ pointer: { path: "b.md" }, words: "Mine.\n" });
});

test("progress is stored: neither a restart nor a save elsewhere reads history or resolves an anchor again", async () => {
  const lines = Array.from({ length: 50 }, (_, index) => `line ${index}.`);
  const desk = openTestDesk({ "a.md": `${lines.join("\n")}\nend\n`, "other.md": "not far off\n" });
  desk.workspace.queue.add(
    [...lines.map((line) => desk.passage("a.md", line)), desk.passage("other.md", "not far off")],
    {
      byPerson: true,
    },
  );
  for (let edits = 0; edits < 20; edits++) desk.type("a.md", "end", "more\nend");
  const traced = vi.spyOn(desk.workspace.log, "past");
  await desk.restart();
  expect(traced).not.toHaveBeenCalled();

  const { anchors, log, queue, resolver } = desk.workspace;
  const [read, described] = [vi.spyOn(log.steps, "recent"), vi.spyOn(resolver, "describe")];
  expect(queue.state().items.map(({ excerpt }) => excerpt)).toEqual([...lines, "not far off"]);
  expect(read).not.toHaveBeenCalled();
  described.mockClear();
  desk.outside("other.md", "above\n\nnot far off\n");
  anchors.catchUp();
  expect(described).not.toHaveBeenCalled();
  desk.type("other.md", "far", "far far");
  anchors.catchUp();
  expect(described.mock.calls.map(([{ path }]) => path)).toEqual(["other.md"]);
});

const showing = (more) => ({
  nodes: [
    frame("f", 0, 0, 500, 500),
    card("c", 10, 10, { type: "file", text: undefined, file: "a.md", subpath: "#Risks" }),
    ...(more ?? []),
  ],
});

test.each([
  ["removes the next heading", (desk) => desk.outside("a.md", PAGE.replace("## Pay\n\n", ""))],
  [
    "points the card at another section",
    (desk) => desk.outside("b.canvas", desk.read("b.canvas").replace("#Risks", "#Pay")),
  ],
  [
    "adds a card for the whole page",
    (desk) => desk.outside("b.canvas", showing([card("d", 200, 10, { type: "file", text: undefined, file: "a.md" })])),
  ],
  [
    "puts another page under the name",
    (desk) => {
      renameSync(join(desk.projectRoot, "a.md"), join(desk.projectRoot, "moved.md"));
      desk.outside("a.md", "## Risks\n\nSECRET\n");
    },
  ],
])("P9: a page card in a fenced frame brings no more when another program %s", async (_, change) => {
  const desk = fencedTo({ "a.md": PAGE, "b.canvas": showing() }, cards("f"));
  change(desk);
  await desk.restart();
  for (const link of ["b.canvas#f", "a.md#heading=Risks", "a.md#heading=Pay", "a.md"])
    expect((await desk.call("link_read", { link: `onlythis://project/${link}` })).text).not.toContain("SECRET");
  expect((await desk.call("file_patch", { path: "a.md", edits: [{ old: "SECRET", new: "x" }] })).code).toBe(
    "OUTSIDE_FENCE",
  );
});

test("P9: a page card in a fenced frame brings its section as it is edited, and what the person chooses next", async () => {
  const desk = fencedTo({ "a.md": PAGE, "b.canvas": showing() }, cards("f"));
  const read = async () => (await desk.call("link_read", { link: "onlythis://project/b.canvas#f" })).text;
  desk.outside("a.md", PAGE.replace("late", "late\n\nand dear"));
  expect(await read()).toContain("and dear");
  desk.edit("b.canvas", { op: "update", id: "c", subpath: "#Pay" });
  expect(await read()).toContain("SECRET");
  desk.workspace.fence.lift();
  expect(desk.workspace.db.all("SELECT * FROM anchors")).toEqual([]);
});
