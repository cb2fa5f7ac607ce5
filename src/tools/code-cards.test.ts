import { renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { boardShapes } from "../model/paint/board-shapes.ts";
import { moveEntry } from "../workspace/entries.ts";
import { auditCards } from "../workspace/kinds/audit.ts";
import { frame, openTestDesk } from "./testing/desk.ts";
import { inPause } from "./testing/pauses.ts";

const fn = (name) => `export function ${name}(card) {\n\tconst ${name}Fee = card.fee;\n\treturn ${name}Fee;\n}\n`;
const SOURCE = [fn("refund"), fn("charge"), fn("settle")].join("\n");
const CHARGE = fn("charge").trimEnd();
const FRAME = { kind: "cards", path: "b.canvas", ids: ["f"] };

async function deskWithCard(file = "src/pay.ts#L6-L9", files = {}) {
  const board = { nodes: [frame("f", 0, 0, 2000, 2000)], edges: [] };
  const desk = openTestDesk({ "src/pay.ts": SOURCE, "b.canvas": board, ...files });
  const add = (file, id?, call = desk.call) =>
    call("canvas_edit", { board: "b.canvas", ops: [{ op: "add", id, file, in: "f" }] });
  expect((await add(file, "c")).code).toBeUndefined();
  const served = async () => (await desk.call("link_read", { link: desk.link(FRAME) })).text;
  const stored = (id = "c") => JSON.parse(desk.read("b.canvas")).nodes.find((node) => node.id === id);
  const shown = () => desk.workspace.cardFiles.codeOf("b.canvas", stored());
  return Object.assign(desk, { add, served, stored, shown });
}

test("P1: a frame serves exactly a code card's lines, and the card is sized to them", async () => {
  const desk = await deskWithCard();
  expect(await desk.served()).toContain(`[c] code: src/pay.ts#L6-L9\n${CHARGE}\nAudit: frame-only`);
  const { version } = desk.workspace.documents.read("src/pay.ts");
  expect(desk.stored()).toMatchObject({ file: "src/pay.ts", subpath: `#L6-L9&v=${version}`, height: 134 });
  await desk.add("src/pay.ts", "whole");
  expect(await desk.served()).toContain(`[whole] code: src/pay.ts\n${SOURCE.trimEnd()}`);
});

test.each([
  ["src/pay.ts#L6-L90", "has only 14 lines"],
  ["src/pay.ts#L6-L15", "has only 14 lines"],
  ["src/pay.ts#L9-L6", "names no lines"],
  ["src/pay.ts#L0", "names no lines"],
  ["src/pay.ts#L5", "is empty"],
  ["src/none.ts#L1", "There is no file"],
  ["b.canvas#L1", "not a source file"],
  [".env#L1", "may hold keys"],
])("%s is refused with its cause", async (path, cause) => {
  const desk = await deskWithCard(undefined, { ".env": "KEY=1\n" });
  const before = desk.read("b.canvas");
  expect((await desk.call("canvas_add_file", { path, board: "b.canvas" })).text).toContain(cause);
  expect(desk.read("b.canvas")).toBe(before);
});

test("P9: a card whose file is edited while many others are made keeps the lines that were named", async () => {
  const desk = await deskWithCard(undefined, { "src/other.ts": SOURCE });
  const ops = Array.from({ length: 20 }, (_, index) => ({ op: "add", id: `n${index}`, file: "src/other.ts#L1" }));
  let cardsInPause = 0;
  inPause(6, () => {
    cardsInPause = JSON.parse(desk.read("b.canvas")).nodes.length;
    desk.outside("src/pay.ts", `// One more line.\n${SOURCE}`);
  });
  await desk.call("canvas_edit", {
    board: "b.canvas",
    ops: [{ op: "add", file: "src/pay.ts#L11-L14", in: "f" }, ...ops],
  });
  expect(cardsInPause).toBe(2);
  expect(await desk.served()).toContain(`src/pay.ts#L12-L15\n${fn("settle").trimEnd()}`);
});

test("P9: a card that is read between git's removal of its file and the new one keeps its lines", async () => {
  const desk = await deskWithCard();
  rmSync(join(desk.projectRoot, "src/pay.ts"));
  const removedAt = statSync(join(desk.projectRoot, "src")).mtimeMs;
  const spies = [
    vi.spyOn(Date, "now").mockReturnValue(Math.round(removedAt)),
    vi.spyOn(Atomics, "wait").mockImplementationOnce(() => desk.write("src/pay.ts", `// Another branch.\n${SOURCE}`)),
  ];
  try {
    desk.shown();
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  desk.write("src/pay.ts", `// Another branch.\n${SOURCE}`);
  expect(await desk.served()).toContain(`[c] code: src/pay.ts#L7-L10\n${CHARGE}`);
});

test("no card is made of a file that is renamed while many others are made", async () => {
  const desk = await deskWithCard(undefined, { "src/other.ts": SOURCE });
  const ops = ["pay", ...Array(20).fill("other")].map((name) => ({ op: "add", file: `src/${name}.ts#L1` }));
  const before = desk.read("b.canvas");
  inPause(6, () => renameSync(join(desk.projectRoot, "src/pay.ts"), join(desk.projectRoot, "src/paid.ts")));
  expect((await desk.call("canvas_edit", { board: "b.canvas", ops })).text).toContain("src/pay.ts has just been moved");
  expect(desk.read("b.canvas")).toBe(before);
});

test("P9: the lines are followed through edits, a move, a rename and restarts, and the board is not written", async () => {
  const desk = await deskWithCard();
  const board = desk.read("b.canvas");
  const edited = CHARGE.replace("\treturn", "\tlog(card);\n\treturn");
  desk.outside("src/pay.ts", `// Payments\n\n${SOURCE.replace(CHARGE, edited)}`);
  expect(await desk.served()).toContain(`src/pay.ts#L8-L12\n${edited}\nAudit`);
  await desk.restart(() => desk.write("src/pay.ts", `// Payments\n\n${fn("refund")}\n${fn("settle")}\n${edited}\n`));
  expect(await desk.served()).toContain(`src/pay.ts#L13-L17\n${edited}\nAudit`);
  renameSync(join(desk.projectRoot, "src/pay.ts"), join(desk.projectRoot, "src/billing.ts"));
  desk.workspace.documents.find("src/billing.ts");
  desk.outside("src/pay.ts", SOURCE);
  await desk.restart();
  expect(await desk.served()).toContain(`src/billing.ts#L13-L17\n${edited}\nAudit`);
  expect(desk.read("b.canvas")).toBe(board);
});

test("a rename in the app mends the card, which keeps its lines after history is cleared", async () => {
  const desk = await deskWithCard();
  desk.outside("src/pay.ts", `// Payments\n${SOURCE}`);
  await moveEntry(desk.workspace, "src", "lib", "move");
  await desk.workspace.retention.clear();
  expect(desk.stored().file).toBe("lib/pay.ts");
  expect(await desk.served()).toContain(`lib/pay.ts#L7-L10\n${CHARGE}\nAudit`);
});

test("P2: lines that are gone serve nothing, not even what has taken their place, and the person sees the old words", async () => {
  const desk = await deskWithCard();
  desk.outside("src/pay.ts", [fn("refund"), fn("settle")].join("\n"));
  expect(await desk.served()).toMatch(/\(those lines are gone\)\nAudit/);
  expect(await desk.served()).not.toContain("Fee");
  rmSync(join(desk.projectRoot, "src/pay.ts"));
  await desk.restart();
  expect(desk.shown().loss).toEqual({ what: "The file has been deleted.", words: CHARGE });
});

test("P9: a board from elsewhere shows its lines only in the version that they were counted in", async () => {
  const made = await deskWithCard();
  const servedWith = async (source) => {
    const clone = openTestDesk({ "src/pay.ts": source, "b.canvas": made.read("b.canvas") });
    return (await clone.call("link_read", { link: clone.link(FRAME) })).text;
  };
  expect(await servedWith(SOURCE)).toContain(CHARGE);
  expect(await servedWith(`\n\n${SOURCE}`)).toMatch(/history does not have\)\nAudit/);
});

test("P8: a fence on the frame covers the card's lines and no others", async () => {
  const desk = await deskWithCard();
  desk.workspace.fence.set([FRAME]);
  desk.outside("src/pay.ts", `// Payments\n${SOURCE}`);
  const read = (lines) => desk.call("link_read", { link: `onlythis://project/src/pay.ts#${lines}` });
  expect((await read("L7-L10")).text).toContain(CHARGE);
  for (const lines of ["L6-L9", "L7-L12", "L1"]) expect((await read(lines)).code).toBe("OUTSIDE_FENCE");
  expect((await desk.call("file_read", { path: "src/pay.ts" })).code).toBe("OUTSIDE_FENCE");
  for (const file of ["src/pay.ts", "src/pay.ts#L1-L9", "src/pay.ts#L900"])
    expect((await desk.add(file)).code).toBe("OUTSIDE_FENCE");
  const widen = { op: "update", id: "c", file: "src/pay.ts" };
  expect((await desk.call("canvas_edit", { board: "b.canvas", ops: [widen] })).code).toBe("OUTSIDE_FENCE");
  expect((await desk.add("src/pay.ts#L8-L9")).code).toBeUndefined();
});

test("A3: a closed file's lines reach a model only when the person queues their card", async () => {
  const desk = await deskWithCard(".private/pay.ts#L6-L9", { ".private/pay.ts": SOURCE });
  expect(desk.stored().subpath).toBe("#L6-L9");
  expect(await desk.served()).toContain("(content not shared)");
  desk.workspace.queue.add([FRAME], { byPerson: true });
  await desk.add(".private/pay.ts#L1-L4");
  const { text } = await desk.call("canvas_pull");
  expect(text).toContain(CHARGE);
  expect(text).not.toMatch(/refund|settle/);
});

test("A3: lines that move into a hidden folder are closed from then on", async () => {
  const desk = await deskWithCard(undefined, { ".private/x": "" });
  renameSync(join(desk.projectRoot, "src/pay.ts"), join(desk.projectRoot, ".private/pay.ts"));
  desk.workspace.documents.find(".private/pay.ts");
  expect(await desk.served()).not.toMatch(/charge|private/);
});

test("P1: the audit finds code from beyond a card's lines", async () => {
  const desk = await deskWithCard();
  const { version } = desk.workspace.documents.read("src/pay.ts");
  const isFlagged = (text, lines) => {
    const files = new Map([["c", { content: { type: "text", text, lines }, page: SOURCE }]]);
    return auditCards(desk.workspace.documents.read("b.canvas"), FRAME, { text, files }).outsideTextIncluded;
  };
  expect(isFlagged(CHARGE, { first: 6, last: 9, version })).toBe(false);
  expect(isFlagged(SOURCE, undefined)).toBe(true);
  expect(isFlagged(fn("refund").trimEnd(), { first: 1, last: 4, version })).toBe(true);
  expect(isFlagged(SOURCE, { first: 6, last: 9, version: "later" })).toBe(true);
});

test("a painted code card has its name, its line numbers and every line", async () => {
  const desk = await deskWithCard();
  const { shapes } = boardShapes({ cards: [desk.stored()], edges: [] }, { theme: "light", textOf: () => CHARGE });
  expect(shapes.flatMap(({ text }) => text ?? [])).toEqual([
    "pay.ts",
    ...CHARGE.split("\n").flatMap((line, index) => [String(6 + index), line.trim()]),
  ]);
});

test("a board's outline gives a code card's place of today, unless its file has gone where agents may not", async () => {
  const desk = await deskWithCard();
  const listed = async () => (await desk.call("canvas_list", { board: "b.canvas" })).text.split("id=c code: ")[1];
  desk.outside("src/pay.ts", `// Payments\n\n${SOURCE}`);
  expect(await listed()).toBe("src/pay.ts#L8-L11");
  expect((await desk.call("file_read", { path: "b.canvas" })).text).toContain("src/pay.ts#L8-L11");
  desk.outside("src/pay.ts", fn("refund"));
  expect(await listed()).toBe("src/pay.ts (Those lines are gone.)");
  await desk.restart(() => desk.write(".gitignore", "src/\n"));
  expect(await listed()).toMatch(/^src\/pay.ts#L6-L9&v=/);
});
