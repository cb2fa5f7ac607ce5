// The files and the steps that the cases are made of.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { globSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Pointer, passageOf } from "../../src/model/pointer.ts";
import type { Base } from "../../src/model/wire/changes.ts";
import type { UndoOutcome } from "../../src/model/wire/history.ts";
import type { ProbedDesk } from "./probed-desk.ts";

export const PAGE = "page.md";
export const BOARD = "board.canvas";
export const MB = 1_000_000;
const WORDS = "plan change review board page link agent queue fence remark receipt frame card passage turn".split(" ");

export const count = (length: number) => Array.from({ length: Math.round(length) }, (_, index) => index);
/** For what has a limit of its own at the first size. */
export const upTo = (most: number, scale: number) => most * Math.min(1, scale);

const noteOf = (index: number) => `Note ${index} says`;
export const lineOf = (index: number) =>
  `${noteOf(index)} that ${count(11)
    .map((nth) => WORDS[(index * (nth + 3) + nth * nth) % WORDS.length])
    .join(" ")}.`;
export const LINE_BYTES = 92;

/** Look-alike lines, in paragraphs of four and sections of forty. */
export function notesOf(bytes: number): string {
  const above = (index: number) => (index % 40 === 0 ? `\n## Part ${index / 40}\n\n` : index % 4 === 0 ? "\n" : "");
  return `# Notes\n${count(bytes / LINE_BYTES)
    .map((index) => `${above(index)}${lineOf(index)}\n`)
    .join("")}`;
}

/** The numbers of so many lines, from all over the page and in no order. */
export function scattered(lines: number, bytes: number, offset = 0): number[] {
  const step = Math.floor(bytes / LINE_BYTES / lines);
  return count(lines).map((nth) => ((nth * 7919) % lines) * step + offset);
}

export function reworded(text: string, lines: number[]): string {
  const chosen = new Set(lines);
  return text.replace(/Note (\d+) says/g, (note, index) => (chosen.has(Number(index)) ? `${note} today` : note));
}

/** Code before and after a formatter has changed four lines in five. */
export function formatted(lines: number): [string, string] {
  const text = count(lines)
    .map((n) => (n % 5 ? `  const v${n} = call(${n}, 'x');\n` : `}\nfunction f${n}() {\n`))
    .join("");
  return [text, text.replaceAll("  const", "\tconst").replaceAll("'", '"')];
}

export function drawingOf(strokes: number, left: number): string {
  const points = count(12).map((n) => [n, 2 * n]);
  const elements = count(strokes).map((n) => ({
    id: `e${n}`,
    type: "freedraw",
    x: left + 150 * (n % 100),
    y: n,
    width: 12,
    height: 24,
    points,
  }));
  return JSON.stringify({ type: "excalidraw", version: 2, elements }, null, 1);
}

export async function withFiles(desk: ProbedDesk, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) desk.write(path, text);
  await desk.launch();
  await desk.use("file_read", { path: Object.keys(files)[0] });
}

export async function open(desk: ProbedDesk, path = PAGE): Promise<{ text: string; version: string }> {
  const opened = await desk.request("document.open", { path });
  if (!("version" in opened && "text" in opened)) throw new Error(`${path} is ${opened.kind}.`);
  return opened;
}

export async function passagesAt(desk: ProbedDesk, lines: number[]) {
  const { text, version } = await open(desk);
  return lines.map((line) => {
    const from = text.indexOf(lineOf(line));
    return passageOf(PAGE, version, text, { from, to: from + lineOf(line).length });
  });
}

/** As the person, with one save for each of the lines. */
export async function typeIn(
  desk: ProbedDesk,
  lines: number[],
  page: { text: string; version: string },
): Promise<void> {
  for (const line of lines) {
    const at = page.text.indexOf(noteOf(line)) + noteOf(line).length;
    const change = [{ at, remove: "", insert: " quite clearly" }];
    const saved = await desk.request("page.save", { path: PAGE, base: page.version, change, callId: randomUUID() });
    if (saved === "stale") throw new Error("The save was stale.");
    Object.assign(page, {
      version: saved.version,
      text: `${page.text.slice(0, at)} quite clearly${page.text.slice(at)}`,
    });
  }
}

export const patchOf = (lines: number[]) => ({
  path: PAGE,
  edits: lines.map((line) => ({ old: noteOf(line), new: `${noteOf(line)} today` })),
});

/** Another program saves the file, and an agent reads it. */
export const savedAs = (desk: ProbedDesk, path: string, text: string) => () => {
  desk.write(path, text);
  return desk.use("file_read", { path });
};

export async function withQueue(desk: ProbedDesk, scale: number) {
  const bytes = scale > 1 ? 5 * MB * scale : MB * scale;
  await withFiles(desk, { [PAGE]: notesOf(bytes) });
  await desk.request("queue.add", {
    pointers: await passagesAt(desk, scattered(upTo(500, scale), bytes)),
    callId: randomUUID(),
  });
  return scattered(upTo(5000, scale), bytes);
}

/** Two branches on which every page differs. Gives the way to check one out. */
export function withBranches(desk: ProbedDesk, pages: number): (branch: string) => void {
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", ...words], {
      cwd: desk.project,
      env: desk.env,
    });
  git("init", "-q");
  for (const branch of ["one", "two"]) {
    git("checkout", "-qb", branch);
    for (const index of count(pages))
      desk.write(`notes/${index % 100}/${index}.md`, `# Page ${index}\n\n${lineOf(index)}\n\nOn branch ${branch}.\n`);
    git("add", "-A");
    git("commit", "-qm", branch);
  }
  return (branch) => void git("checkout", "-q", branch);
}

export const recoloured = (cards: number) =>
  count(cards).map((index) => ({ op: "update", id: `card${2 * index}`, color: "2" }));

export async function listChanges(desk: ProbedDesk, path: string, hunks: number, base: Base = { kind: "unseen" }) {
  const [file] = (await desk.request("changes.list", { base, paths: [path] })).files;
  if (file?.hunks.length !== hunks) throw new Error(`Changes lists ${file?.hunks.length} hunks, not ${hunks}.`);
}

/** The first text is committed, and the second saved over it. Gives the step that lists so many hunks. */
export async function savedSinceGit(desk: ProbedDesk, path: string, [first, second]: [string, string], hunks: number) {
  desk.write(path, first);
  withBranches(desk, 1);
  desk.write(path, second);
  await desk.launch();
  const [root = ""] = (await desk.request("changes.bases", {})).checkouts;
  return () => listChanges(desk, path, hunks, { kind: "git", root });
}

/** Gives the step in which the second text is saved over the first, listed, and undone after a line is put above it. */
export async function reviewedAndUndone(desk: ProbedDesk, path: string, [first, second]: [string, string]) {
  await withFiles(desk, { [path]: first });
  await forgetPast(desk);
  return async () => {
    await savedAs(desk, path, second)();
    await desk.request("changes.list", { base: { kind: "unseen" }, paths: [path] });
    const [{ id: receipt = 0 } = {}] = await desk.request("history.list", { kind: "change" });
    await savedAs(desk, path, `Above.\n\n${second}`)();
    checkUndone(await desk.request("history.undo", { target: { receipt }, callId: randomUUID() }), 1);
    if (desk.read(path) !== `Above.\n\n${first}`) throw new Error(`The undo left another text in ${path}.`);
  };
}

/** Keeps one hunk of the page in Changes and undoes another, and keeps a third in the editor. */
export async function reviewThreeHunks(desk: ProbedDesk): Promise<void> {
  const base = { kind: "unseen" } as const;
  const choose = async () => {
    const [file] = (await desk.request("changes.list", { base, paths: [PAGE] })).files;
    return [{ path: PAGE, id: file?.id ?? "", hunk: file?.hunks[3]?.id }];
  };
  const { stale } = await desk.request("changes.keep", { base, choices: await choose() });
  if (stale.length > 0) throw new Error("The hunk was not kept.");
  checkUndone(await desk.request("changes.undo", { base, choices: await choose(), callId: randomUUID() }), 1);
  const { receipt, hunk } = (await desk.request("history.unseen", { path: PAGE })).hunks.at(-1) ?? {};
  await desk.request("history.keep", { path: PAGE, receipt, hunk });
}

/** Gives the frame's pointer. */
export async function withCodeFrame(desk: ProbedDesk, scale: number): Promise<Pointer[]> {
  const files = count(100 * scale);
  const codeOf = (file: number) => count(500).map((line) => `export const n${file}x${line} = ${line};\n`);
  for (const file of files) desk.write(`src/${file}.ts`, codeOf(file).join(""));
  const frame = { id: "all", type: "group", x: 0, y: 0, width: 90_000, height: 90_000 };
  await withFiles(desk, { [BOARD]: JSON.stringify({ nodes: [frame], edges: [] }) });
  const cards = files.flatMap((file) => count(5).map((nth) => `src/${file}.ts#L${nth * 50 + 1}-L${nth * 50 + 9}`));
  await desk.use("canvas_edit", { ops: cards.map((file) => ({ op: "add", in: frame.id, file })) });
  return [{ kind: "cards", path: BOARD, ids: [frame.id] }];
}

export function writePages(desk: ProbedDesk, pages: number): void {
  for (const index of count(pages))
    desk.write(`notes/${index % 20}/${index % 1000}/page-${index}.md`, `# Page ${index}\n\n${lineOf(index)}\n`);
}

/** The daemon has been started once, on the empty project. */
export function forgetProject(desk: ProbedDesk): void {
  for (const file of globSync("**/state.db*", { cwd: join(desk.home, ".onlythis") }))
    rmSync(join(desk.home, ".onlythis", file));
}

export async function launchAndIndex(desk: ProbedDesk): Promise<void> {
  await desk.launch();
  while ((await desk.use("knowledge_query", { query: "Note 7" })).includes("partial")) await setTimeout(1000);
}

/** The calls whose work may grow with the number of pages. */
export async function useAmongPages(desk: ProbedDesk): Promise<void> {
  const path = "notes/7/7/page-7.md";
  const [found] = await desk.request("tree.find", { query: "page-7" });
  const [name] = await desk.request("wikilink.names", { from: "notes/8/8/page-8.md", paths: [path] });
  const { text } = await desk.call("file_read", { path: "page-7.md" });
  if (found?.path !== path || name !== "page-7" || !text.includes(path)) throw new Error(`${path} was not found.`);
  await desk.use("file_list", { path: "notes/7" });
  await desk.use("knowledge_query", { query: "Note 7", path: "notes/7" });
  await desk.use("file_patch", { path, edits: [{ old: noteOf(7), new: `${noteOf(7)} today` }] });
  await desk.request("file.move", { from: path, to: "notes/seven.md", callId: randomUUID() });
  renameSync(join(desk.project, "notes/8/8/page-8.md"), join(desk.project, "notes/eight.md"));
  await desk.use("file_read", { path: "notes/eight.md" });
  await desk.request("changes.list", { base: { kind: "unseen" } });
  await desk.request("tree.recheck", {});
}

export function checkUndone(outcome: UndoOutcome, files: number): void {
  const undone = outcome.undone ? outcome.paths.length : 0;
  if (undone !== files) throw new Error(`Only ${undone} of ${files} files were undone.`);
}

export async function undoOfAll(desk: ProbedDesk, files: number) {
  const receipts = (await desk.request("history.list", { kind: "change", limit: 1000 })).map(({ id }) => id);
  return async () =>
    checkUndone(await desk.request("history.undo", { target: { receipts }, callId: randomUUID() }), files);
}

/** The files of the scene came after the daemon's first start, so history has them as new. */
export async function forgetPast(desk: ProbedDesk): Promise<void> {
  await desk.settle();
  await desk.request("history.clear", {});
}

/** History holds nothing but the checkout. */
export async function afterCheckout(desk: ProbedDesk, pages: number): Promise<void> {
  const checkOut = withBranches(desk, pages);
  await desk.launch();
  await forgetPast(desk);
  checkOut("one");
  await desk.settle();
}
