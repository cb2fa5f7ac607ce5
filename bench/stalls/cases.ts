import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { printLink } from "../../src/model/link.ts";
import { type Pointer, passageOf } from "../../src/model/pointer.ts";
import { boardOf } from "../tools/inputs.ts";
import type { ProbedDesk } from "./probed-desk.ts";
import {
  afterCheckout,
  BOARD,
  checkUndone,
  count,
  drawingOf,
  forgetPast,
  forgetProject,
  formatted,
  LINE_BYTES,
  launchAndIndex,
  lineOf,
  listChanges,
  MB,
  notesOf,
  open,
  PAGE,
  passagesAt,
  patchOf,
  recoloured,
  reviewedAndUndone,
  reviewThreeHunks,
  reworded,
  savedAs,
  savedSinceGit,
  scattered,
  typeIn,
  undoOfAll,
  upTo,
  useAmongPages,
  withBranches,
  withCodeFrame,
  withFiles,
  withQueue,
  writePages,
} from "./scenes.ts";

export interface Case {
  title: string;
  /** The multiple of the title's size at which the limits of the product are reached, if the case has any. */
  limit?: number;
  /** The state is kept on another disk than the project. */
  hasTwoDisks?: boolean;
  /** Sets the scene at a multiple of the size, with the daemon running, and gives the step to measure. */
  prepare(desk: ProbedDesk, scale: number): Promise<() => Promise<unknown>>;
}

const starting = (title: string, before?: (desk: ProbedDesk) => void): Case => ({
  title,
  limit: 10,
  async prepare(desk, scale) {
    writePages(desk, 20_000 * scale);
    before?.(desk);
    return () => launchAndIndex(desk);
  },
});

/** The first save rewords the title, and is read at each of these lengths before it is whole. */
async function appending(desk: ProbedDesk, scale: number, cuts: number[]) {
  let text = notesOf(10 * LINE_BYTES).trimEnd();
  await withFiles(desk, { [PAGE]: text });
  await desk.request("fence.set", { pointers: await passagesAt(desk, [9]), writesOnly: true });
  if (cuts.length > 0) text = text.replace("# Notes", "# Log");
  return async () => {
    for (const cut of cuts) await savedAs(desk, PAGE, text.slice(0, cut))();
    for (const index of count(1000 * scale)) {
      text += `\n${lineOf(100 + index)}`;
      await savedAs(desk, PAGE, text)();
    }
  };
}

async function commanding(desk: ProbedDesk, scale: number, { areNew }: { areNew: boolean }) {
  const writeAll = (value: number) => {
    for (const index of count(20_000 * scale))
      desk.write(`src/${index % 200}/${index}.ts`, `let n${index} = ${value};\n`);
  };
  if (!areNew) writeAll(1);
  await withFiles(desk, { [PAGE]: "# Notes\n" });
  if (areNew) await desk.request("fence.set", { pointers: [{ kind: "whole", path: PAGE }], writesOnly: true });
  await forgetPast(desk);
  const client = await desk.mcp({ name: "claude-code" });
  const command = { session: "bench", tool: "Bash", input: { command: "format" }, call: "1" };
  await client.call("before_tool", command);
  return async () => {
    writeAll(2);
    await client.call("after_tool", command);
    // It waits for a verdict until the client is closed.
    client.call("review_request", {}).catch(() => {});
    while ((await desk.request("review.list", {})).length === 0) await setTimeout(100);
  };
}

/** An agent has made 5,000 edits to a page of 5 MB. Gives the text before them. */
async function withUnseenEdits(desk: ProbedDesk, scale: number): Promise<string> {
  const text = notesOf(5 * MB * scale);
  await withFiles(desk, { [PAGE]: text });
  await forgetPast(desk);
  await desk.use("file_patch", patchOf(scattered(5000 * scale, 5 * MB * scale)));
  return text;
}

/** The page is one block of about 5 MB, with a short section below it. */
const oneBlock = (title: string, lineAt: (index: number) => string, above = "", below = ""): Case => ({
  title,
  limit: 3,
  async prepare(desk, scale) {
    const lines = count(100_000 * scale).map((index) => `${lineAt(index)}\n`);
    await withFiles(desk, { [PAGE]: `# Notes\n\n${above}${lines.join("")}${below}\n## End\n\nThe end.\n` });
    const { roots } = await desk.request("project.info", {});
    const section: Pointer = { kind: "section", path: PAGE, heading: ["End"] };
    const link = printLink(section, roots);
    return async () => {
      await desk.request("queue.add", { pointers: [section], callId: randomUUID() });
      await desk.use("file_patch", patchOf([50_000 * scale]));
      await desk.use("canvas_pull");
      await desk.use("file_patch", patchOf([60_000 * scale]));
      await desk.use("link_read", { link });
    };
  },
});

const shortLine = (index: number) => lineOf(index).slice(0, 46);

/** A formatter's save is to change 24,000 lines of code. Gives its text, and 500 passages of ten lines each. */
async function beforeFormatting(desk: ProbedDesk, scale: number) {
  const [first, second] = formatted(30_000 * scale);
  await withFiles(desk, { "a.ts": first });
  const { version } = await open(desk, "a.ts");
  const startOf = (line: number) => first.indexOf(`function f${line}(`);
  const pointers = count(500 * scale).map((nth) =>
    passageOf("a.ts", version, first, { from: startOf(60 * nth), to: startOf(60 * nth + 10) - 1 }),
  );
  // A passage that has been followed once goes on from there, by other code than the first time.
  const editAbove = () => savedAs(desk, "a.ts", `// Numbers.\n${first}`)();
  return { second: `// Numbers.\n${second}`, pointers, editAbove };
}

/** Makes the page that so many documents link to, and gives the step that renames it. */
async function renamingPage(desk: ProbedDesk, linking: number) {
  desk.write(PAGE, "# Page\n");
  await launchAndIndex(desk);
  return async () => {
    const { relinked } = await desk.request("file.move", { from: PAGE, to: "new.md", callId: randomUUID() });
    if (relinked !== linking) throw new Error(`Only ${relinked} documents were mended.`);
  };
}

export const CASES: Record<string, Case> = {
  patch: {
    title: "5,000 edits in one patch to 5 MB",
    limit: 3,
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(5 * MB * scale) });
      return () => desk.use("file_patch", patchOf(scattered(upTo(5000, scale), 5 * MB * scale)));
    },
  },
  rewrite: {
    title: "Another program edits 5,000 lines of 5 MB",
    limit: 3,
    async prepare(desk, scale) {
      const text = notesOf(5 * MB * scale);
      await withFiles(desk, { [PAGE]: text });
      return savedAs(desk, PAGE, reworded(text, scattered(5000 * scale, 5 * MB * scale)));
    },
  },
  endings: {
    title: "LF to CRLF on 5 MB",
    limit: 3,
    async prepare(desk, scale) {
      const text = notesOf(5 * MB * scale);
      await withFiles(desk, { [PAGE]: text });
      return savedAs(desk, PAGE, text.replaceAll("\n", "\r\n"));
    },
  },
  indent: {
    title: "Another program re-indents 10,000 cards",
    limit: 10,
    async prepare(desk, scale) {
      const text = boardOf(10_000 * scale);
      await withFiles(desk, { [BOARD]: text });
      return savedAs(desk, BOARD, JSON.stringify(JSON.parse(text), null, 2));
    },
  },
  restart: {
    title: "A restart with 500 queued passages and 5,000 later edits, in 1 MB",
    limit: 3,
    async prepare(desk, scale) {
      const lines = await withQueue(desk, scale);
      await desk.stop();
      desk.write(PAGE, reworded(desk.read(PAGE), lines));
      return () => desk.launch().then(() => desk.use("canvas_peek"));
    },
  },
  queue: {
    title: "One save with 500 queued passages in its 1 MB",
    limit: 3,
    async prepare(desk, scale) {
      const lines = await withQueue(desk, scale);
      const page = await open(desk);
      await desk.request("queue.get", {});
      return () => typeIn(desk, lines.slice(1, 2), page);
    },
  },
  lost: {
    title: "Another program rewrites 1 MB that has 500 queued passages",
    async prepare(desk, scale) {
      await withQueue(desk, scale);
      return savedAs(
        desk,
        PAGE,
        desk
          .read(PAGE)
          .replace(
            /^Note (\d+) .*$/gm,
            "- [x] Task $1 was closed last week, with nothing left over for anybody else to do",
          ),
      );
    },
  },
  sections: {
    title: "A patch to 1 MB that has 250 queued sections",
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(MB * scale) });
      const pointers = count(250 * scale).map(
        (index): Pointer => ({ kind: "section", path: PAGE, heading: [`Part ${index}`] }),
      );
      await desk.request("queue.add", { pointers, callId: randomUUID() });
      return () => desk.use("file_patch", patchOf(scattered(100 * scale, MB * scale)));
    },
  },
  cards: {
    title: "5,000 operations on 10,000 cards, of which 500 are queued",
    async prepare(desk, scale) {
      await withFiles(desk, { [BOARD]: boardOf(10_000 * scale) });
      const pointers = count(500 * scale).map(
        (index): Pointer => ({ kind: "cards", path: BOARD, ids: [`card${index}`] }),
      );
      await desk.request("queue.add", { pointers, callId: randomUUID() });
      return () => desk.use("canvas_edit", { ops: recoloured(5000 * scale) });
    },
  },
  undo: {
    title: "The undo of 5,000 edits to 5 MB, after a later one",
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(5 * MB * scale) });
      const done = await desk.use("file_patch", patchOf(scattered(5000 * scale, 5 * MB * scale)));
      await desk.use("file_patch", patchOf([5]));
      return () => desk.use("receipt_undo", { receipt: /receipt=(\d+)/.exec(done)?.[1] });
    },
  },
  links: {
    title: "`link_read` of 100 links across 5,000 saves",
    async prepare(desk, scale) {
      const bytes = MB * scale;
      await withFiles(desk, { [PAGE]: notesOf(bytes) });
      const { roots } = await desk.request("project.info", {});
      const links = (await passagesAt(desk, scattered(100 * scale, bytes))).map((each) => printLink(each, roots));
      await typeIn(desk, scattered(5000 * scale, bytes), await open(desk));
      return () => desk.use("link_read", { link: links.join("\n") });
    },
  },
  appends: {
    title: "1,000 appends to a page with a fenced passage",
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(10 * LINE_BYTES) });
      const { roots } = await desk.request("project.info", {});
      const pointers = await passagesAt(desk, [9]);
      await desk.request("fence.set", { pointers });
      const [link] = pointers.map((each) => printLink(each, roots));
      return async () => {
        for (const index of count(1000 * scale)) {
          await desk.use("file_patch", { path: link, edits: [{ new: lineOf(100 + index), append: true }] });
        }
      };
    },
  },
  log: {
    title: "Another program appends 1,000 times to a page with a fenced passage",
    prepare: (desk, scale) => appending(desk, scale, []),
  },
  pieces: {
    title: "The same after a save that was read while half written",
    prepare: (desk, scale) => appending(desk, scale, [5 * LINE_BYTES]),
  },
  stale: {
    title: "An older copy is saved over 400 scattered edits in 430 kB",
    async prepare(desk, scale) {
      const text = notesOf(430_000 * scale);
      await withFiles(desk, { [PAGE]: text });
      await typeIn(desk, scattered(400 * scale, 430_000 * scale), await open(desk));
      return savedAs(desk, PAGE, `${text}\nOne more line.\n`);
    },
  },
  checkout: {
    title: "A checkout of 20,000 pages",
    async prepare(desk, scale) {
      const checkOut = withBranches(desk, 20_000 * scale);
      await desk.launch();
      return async () => checkOut("one");
    },
  },
  unswitch: {
    title: "The undo of a checkout of 20,000 pages",
    async prepare(desk, scale) {
      await afterCheckout(desk, 20_000 * scale);
      return undoOfAll(desk, 20_000 * scale);
    },
  },
  news: {
    title: "A prompt, and the receipt's details, after a checkout of 20,000 pages",
    async prepare(desk, scale) {
      await afterCheckout(desk, 20_000 * scale);
      return async () => {
        await desk.use("prompt_context", { prompt: "Go on." });
        const receipts = (await desk.request("history.list", { kind: "change" })).map(({ id }) => id);
        await desk.request("history.net", { receipts });
        for (const receipt of receipts) await desk.request("history.detail", { receipt });
      };
    },
  },
  clear: {
    title: "History forgets a checkout of 20,000 pages",
    async prepare(desk, scale) {
      await afterCheckout(desk, 20_000 * scale);
      return () => desk.request("history.clear", {});
    },
  },
  fence: {
    title: "500 passages of 5 MB are fenced, and a prompt gets them",
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(5 * MB * scale) });
      const pointers = await passagesAt(desk, scattered(500 * scale, 5 * MB * scale));
      return () => desk.request("fence.set", { pointers }).then(() => desk.use("prompt_context", { prompt: "Go on." }));
    },
  },
  frame: {
    title: "One frame of 10,000 cards is queued, edited and pulled",
    async prepare(desk, scale) {
      const board = JSON.parse(boardOf(10_000 * scale));
      board.nodes.push({ id: "all", type: "group", x: -50, y: -50, width: 40_000, height: 20_000 });
      await withFiles(desk, { [BOARD]: JSON.stringify(board) });
      return async () => {
        const pointers: Pointer[] = [{ kind: "cards", path: BOARD, ids: ["all"] }];
        await desk.request("queue.add", { pointers, callId: randomUUID() });
        await desk.use("canvas_edit", { ops: recoloured(1) });
        await desk.use("canvas_pull");
      };
    },
  },
  code: {
    title: "One call makes 500 cards of code in 1 MB and 500 of sections in 1 MB, and the code is edited",
    async prepare(desk, scale) {
      const code = count(20_000 * scale).map((index) => `export const n${index} = "${lineOf(index).slice(0, 20)}";\n`);
      await withFiles(desk, { "big.ts": code.join(""), [PAGE]: notesOf(MB * scale), [BOARD]: boardOf(1) });
      const headings = desk.read(PAGE).match(/(?<=^## ).*/gm) ?? [];
      const ops = count(500 * scale)
        .flatMap((index) => [
          `big.ts#L${index * 40 + 1}-L${index * 40 + 9}`,
          `${PAGE}#${headings[index % headings.length]}`,
        ])
        .map((file) => ({ op: "add", file }));
      return async () => {
        await desk.use("canvas_edit", { ops });
        await savedAs(desk, "big.ts", `// Numbers.\n${code.join("")}`)();
        await desk.use("canvas_list");
      };
    },
  },
  codeFrame: {
    title: "A frame of 500 code cards in 100 files is queued, all files are edited, and it is pulled",
    async prepare(desk, scale) {
      const pointers = await withCodeFrame(desk, scale);
      return async () => {
        await desk.request("queue.add", { pointers, note: "Why so?", callId: randomUUID() });
        for (const file of count(100 * scale))
          desk.write(`src/${file}.ts`, `// Edited.\n${desk.read(`src/${file}.ts`)}`);
        await desk.use("canvas_pull");
        await desk.use("canvas_list");
      };
    },
  },
  codeFence: {
    title: "That frame is fenced, and a prompt gets it",
    async prepare(desk, scale) {
      const pointers = await withCodeFrame(desk, scale);
      return async () => {
        await desk.request("fence.set", { pointers });
        await desk.use("prompt_context", { prompt: "Go on." });
        await desk.use("file_read", { path: BOARD });
      };
    },
  },
  unmove: {
    title: "The undo of another program's rename of a folder of 20,000 pages",
    async prepare(desk, scale) {
      for (const index of count(20_000 * scale)) desk.write(`old/${index % 200}/${index}.md`, `${lineOf(index)}\n`);
      await desk.launch();
      await forgetPast(desk);
      renameSync(join(desk.project, "old"), join(desk.project, "new"));
      await desk.settle();
      return undoOfAll(desk, 20_000 * scale);
    },
  },
  undoAll: {
    title: "Changes lists a checkout of 2,000 pages, and all of it is undone there",
    async prepare(desk, scale) {
      const checkOut = withBranches(desk, 2000 * scale);
      await desk.launch();
      await forgetPast(desk);
      checkOut("one");
      const base = { kind: "unseen" } as const;
      return async () => {
        const choices = (await desk.request("changes.list", { base })).files.map(({ path, id }) => ({ path, id }));
        checkUndone(await desk.request("changes.undo", { base, choices, callId: randomUUID() }), 2000 * scale);
      };
    },
  },
  changes: {
    title: "The Changes view after 5,000 edits to 5 MB",
    async prepare(desk, scale) {
      await withUnseenEdits(desk, scale);
      return () => listChanges(desk, PAGE, 5000 * scale);
    },
  },
  added: {
    title: "The same when the page is new too",
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(5 * MB * scale) });
      await desk.use("file_patch", patchOf(scattered(5000 * scale, 5 * MB * scale)));
      return () => listChanges(desk, PAGE, 1);
    },
  },
  typedOver: {
    title: "Some of those edits are kept or undone, after 500 saves of typing elsewhere",
    async prepare(desk, scale) {
      await withUnseenEdits(desk, scale);
      await typeIn(desk, scattered(500 * scale, 5 * MB * scale, 1), await open(desk));
      return () => reviewThreeHunks(desk);
    },
  },
  stashed: {
    title: "The same after a stash, a pull and the stash's return",
    async prepare(desk, scale) {
      const text = await withUnseenEdits(desk, scale);
      for (const saved of [text, `Pulled.\n\n${text}`, `Pulled.\n\n${desk.read(PAGE)}`]) {
        await savedAs(desk, PAGE, saved)();
        await desk.settle();
      }
      return () => reviewThreeHunks(desk);
    },
  },
  oneLine: {
    title: "2,000 edits to one line of 5 MB are listed in Changes, and undone after a later one",
    prepare(desk, scale) {
      const text = notesOf(5 * MB * scale).replace(/\s*#+ |\n+/g, " ");
      return reviewedAndUndone(desk, PAGE, [text, reworded(text, scattered(2000 * scale, 5 * MB * scale))]);
    },
  },
  reformat: {
    title: "The same when a formatter changes 24,000 lines of code",
    prepare(desk, scale) {
      return reviewedAndUndone(desk, "a.ts", formatted(30_000 * scale));
    },
  },
  shuffle: {
    title: "The same when the sections of 5 MB are put in another order",
    prepare(desk, scale) {
      const sections = notesOf(5 * MB * scale).split(/(?=\n## )/);
      const shuffled = sections.map((_, index) => sections[(index * 7919) % sections.length]);
      return reviewedAndUndone(desk, PAGE, [sections.join(""), shuffled.join("")]);
    },
  },
  ownWrite: {
    title: "A client's own tool writes those 24,000 lines inside a fence",
    async prepare(desk, scale) {
      const [first, second] = formatted(30_000 * scale).map((text) => `${text}// The end.\n`) as [string, string];
      await withFiles(desk, { "a.ts": first });
      const { version } = await open(desk, "a.ts");
      const pointers = [passageOf("a.ts", version, first, { from: 0, to: first.lastIndexOf("//") })];
      await desk.request("fence.set", { pointers, writesOnly: true });
      const client = await desk.mcp({ name: "claude-code" });
      const input = { file_path: join(desk.project, "a.ts"), content: second };
      const event = { session: "bench", tool: "Write", input, call: "1" };
      return async () => {
        const { text } = await client.call("before_tool", event);
        if (text.includes("deny")) throw new Error(text);
        desk.write("a.ts", second);
        await client.call("after_tool", event);
      };
    },
  },
  formatQueue: {
    title: "Another program formats those lines, among which 500 passages are queued",
    async prepare(desk, scale) {
      const { second, pointers, editAbove } = await beforeFormatting(desk, scale);
      await desk.request("queue.add", { pointers, callId: randomUUID() });
      await editAbove();
      return () => savedAs(desk, "a.ts", second)().then(() => desk.use("canvas_pull"));
    },
  },
  formatFence: {
    title: "An agent's command formats them, among which 500 passages are fenced",
    async prepare(desk, scale) {
      const { second, pointers, editAbove } = await beforeFormatting(desk, scale);
      await desk.request("fence.set", { pointers, writesOnly: true });
      await editAbove();
      const client = await desk.mcp({ name: "claude-code" });
      const command = { session: "bench", tool: "Bash", input: { command: "format" }, call: "1" };
      await client.call("before_tool", command);
      return async () => {
        desk.write("a.ts", second);
        await client.call("after_tool", command);
      };
    },
  },
  table: oneBlock(
    "A section below a table of 100,000 rows is queued, then pulled and read, each after an edit to a row",
    (index) => `| ${shortLine(index).replaceAll(" that ", " | ")} | ${index % 7} |`,
    "| Note | Words | Day |\n| - | - | - |\n",
  ),
  list: oneBlock("The same below a list", (index) => `- ${shortLine(index)}`),
  quote: oneBlock("The same below a quote", (index) => `> ${shortLine(index)}`),
  codeBlock: oneBlock("The same below a block of code", shortLine, "```\n", "```\n"),
  paragraph: oneBlock("The same below a paragraph", (index) => `(${shortLine(index)})`),
  drawing: {
    title: "Another program moves all 10,000 elements of a drawing of 5 MB",
    async prepare(desk, scale) {
      await withFiles(desk, { "a.excalidraw": drawingOf(10_000 * scale, 0) });
      return savedAs(desk, "a.excalidraw", drawingOf(10_000 * scale, 1));
    },
  },
  arrange: {
    title: "500 of 10,000 cards are arranged, and 500 frames are drawn",
    async prepare(desk, scale) {
      await withFiles(desk, { [BOARD]: boardOf(10_000 * scale) });
      const cards = count(500 * scale).map((index) => `card${index}`);
      const ops = count(500 * scale).map((index) => ({
        op: "frame",
        label: "Part",
        cards: [`card${5000 * scale + 2 * index}`],
      }));
      return () =>
        desk.use("canvas_edit", { ops: [{ op: "arrange", cards }] }).then(() => desk.use("canvas_edit", { ops }));
    },
  },
  changedCards: {
    title: "The Changes view after 5,000 operations on 10,000 cards",
    async prepare(desk, scale) {
      await withFiles(desk, { [BOARD]: boardOf(10_000 * scale) });
      await forgetPast(desk);
      await desk.use("canvas_edit", { ops: recoloured(5000 * scale) });
      return () => listChanges(desk, BOARD, 5000 * scale);
    },
  },
  sinceGit: {
    title: "The Changes view against git's HEAD, among 20,000 files",
    async prepare(desk, scale) {
      withBranches(desk, 20_000 * scale);
      for (const index of count(20)) desk.write(`notes/${index}/${index}.md`, "Edited.\n");
      await desk.launch();
      const [root = ""] = (await desk.request("changes.bases", {})).checkouts;
      return () => desk.request("changes.list", { base: { kind: "git", root } });
    },
  },
  pageSinceGit: {
    title: "The same after 5,000 edits to 5 MB",
    prepare(desk, scale) {
      const text = notesOf(5 * MB * scale);
      return savedSinceGit(desk, PAGE, [text, reworded(text, scattered(5000 * scale, 5 * MB * scale))], 5000 * scale);
    },
  },
  boardSinceGit: {
    title: "The same after 5,000 of 10,000 cards were coloured",
    prepare(desk, scale) {
      const text = boardOf(10_000 * scale);
      return savedSinceGit(
        desk,
        BOARD,
        [text, text.replaceAll(/"id":"card\d*[02468]"/g, '$&,"color":"2"')],
        5000 * scale,
      );
    },
  },
  first: starting("The first start with 20,000 pages, until all are indexed", forgetProject),
  arrival: starting("A start that finds 20,000 new pages, until all are indexed"),
  among: {
    title: "A restart and everyday calls among 20,000 pages",
    limit: 10,
    async prepare(desk, scale) {
      writePages(desk, 20_000 * scale);
      forgetProject(desk);
      await launchAndIndex(desk);
      await desk.settle();
      await desk.stop();
      return () => launchAndIndex(desk).then(() => useAmongPages(desk));
    },
  },
  open: {
    title: "A tab opens 5 MB that has 5,000 unseen edits",
    limit: 3,
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(5 * MB * scale) });
      await desk.use("file_patch", patchOf(scattered(upTo(5000, scale), 5 * MB * scale)));
      return () => open(desk).then(() => desk.request("history.unseen", { path: PAGE }));
    },
  },
  write: {
    title: "`file_write` replaces 5 MB, with 5,000 lines reworded",
    limit: 3,
    async prepare(desk, scale) {
      const text = notesOf(5 * MB * scale);
      await withFiles(desk, { [PAGE]: text });
      const { version } = await open(desk);
      const content = reworded(text, scattered(5000 * scale, 5 * MB * scale));
      return () => desk.use("file_write", { path: PAGE, content, version });
    },
  },
  shift: {
    title: "Another program moves all of 10,000 cards",
    limit: 10,
    async prepare(desk, scale) {
      const text = boardOf(10_000 * scale);
      await withFiles(desk, { [BOARD]: text });
      return savedAs(
        desk,
        BOARD,
        text.replaceAll(/"x":(\d+)/g, (_, x) => `"x":${Number(x) + 20}`),
      );
    },
  },
  drag: {
    title: "The person drags all of 10,000 cards",
    limit: 10,
    async prepare(desk, scale) {
      await withFiles(desk, { [BOARD]: boardOf(10_000 * scale) });
      const ids = count(10_000 * scale).map((index) => `card${index}`);
      const ops = [{ op: "move" as const, ids, dx: 20, dy: 20 }];
      return () => desk.request("board.edit", { path: BOARD, ops, callId: randomUUID() });
    },
  },
  enqueue: {
    title: "500 passages of 5 MB are queued at once, and pulled",
    async prepare(desk, scale) {
      await withFiles(desk, { [PAGE]: notesOf(5 * MB * scale) });
      const pointers = await passagesAt(desk, scattered(500 * scale, 5 * MB * scale));
      return () => desk.request("queue.add", { pointers, callId: randomUUID() }).then(() => desk.use("canvas_pull"));
    },
  },
  rename: {
    title: "A folder of 20,000 pages is renamed",
    async prepare(desk, scale) {
      for (const index of count(20_000 * scale)) desk.write(`old/${index % 200}/${index}.md`, `${lineOf(index)}\n`);
      await desk.launch();
      return () => desk.request("file.move", { from: "old", to: "new", callId: randomUUID() });
    },
  },
  backlinks: {
    title: "A page that 20,000 others link to is renamed",
    async prepare(desk, scale) {
      for (const index of count(20_000 * scale))
        desk.write(`notes/${index % 200}/${index}.md`, `${lineOf(index)} [[page]]\n`);
      return renamingPage(desk, 20_000 * scale);
    },
  },
  boardLinks: {
    title: "A page that 2,000 boards show is renamed",
    async prepare(desk, scale) {
      const nodes = [{ id: "card", type: "file", file: PAGE, x: 0, y: 0, width: 400, height: 400 }];
      for (const index of count(2000 * scale))
        desk.write(`boards/${index % 20}/${index}.canvas`, JSON.stringify({ nodes, edges: [] }));
      return renamingPage(desk, 2000 * scale);
    },
  },
  command: {
    title: "An agent's command rewrites 20,000 source files, and it asks for a review",
    prepare: (desk, scale) => commanding(desk, scale, { areNew: false }),
  },
  generate: {
    title: "The same when it makes those files, under a fence",
    prepare: (desk, scale) => commanding(desk, scale, { areNew: true }),
  },
  receipts: {
    title: "`receipt_list` after 30 switches between branches of 1,000 pages",
    async prepare(desk, scale) {
      const checkOut = withBranches(desk, 1000 * scale);
      await desk.launch();
      await desk.use("receipt_list");
      for (const round of count(30)) {
        await desk.settle();
        checkOut(round % 2 ? "two" : "one");
      }
      return () => desk.use("receipt_list");
    },
  },
  recheck: {
    title: "A tab gets the focus, and 20,000 files are compared with the disk",
    async prepare(desk, scale) {
      for (const index of count(20_000 * scale)) desk.write(`src/${index % 200}/${index}.ts`, `// ${lineOf(index)}\n`);
      await desk.launch();
      return () => desk.request("tree.recheck", {});
    },
  },
  trashMany: {
    title: "20,000 small files go to a trash on another disk",
    hasTwoDisks: true,
    async prepare(desk, scale) {
      for (const index of count(20_000 * scale)) desk.write(`old/${index % 200}/${index}.ts`, `// ${lineOf(index)}\n`);
      await desk.launch();
      return () => desk.request("file.trash", { path: "old", callId: randomUUID() });
    },
  },
  trash: {
    title: "2,000 files of 100 kB go to a trash on another disk",
    hasTwoDisks: true,
    async prepare(desk, scale) {
      for (const index of count(2000 * scale)) desk.write(`old/${index % 20}/${index}.bin`, Buffer.alloc(100_000));
      await desk.launch();
      return () => desk.request("file.trash", { path: "old", callId: randomUUID() });
    },
  },
};
