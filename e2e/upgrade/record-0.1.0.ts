// How `0.1.0/` was made, in that release's own requests: `node e2e/upgrade/record-0.1.0.ts <its bin/onlythis.js>`.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { startScriptedProvider } from "../../src/agent/testing/scripted-provider.ts";
import { startDesk } from "../harness/desk.ts";
import { keepStored } from "./stored.ts";

const CHAT = "launch-chat";
const PLAN = `# Launch plan

We ship on Monday.

## Budget

The hall costs 400.

Posters cost 90.

## Risks

The printer is slow.

The van is small.

## Guests

Invite the choir.
`;
// Long enough to be stored deflated.
const STOCK = `# Stock\n\n${Array.from({ length: 70 }, (_, n) => `- Crate ${n + 1} holds twelve blue mugs.\n`).join("")}`;

const desk = startDesk({ executable: process.argv[2] });
const model = await startScriptedProvider();
const ask = (method, params = {}) => desk.request(method, params);
const act = (method, params) => ask(method, { ...params, callId: randomUUID() });
const lastReceipt = async () => (await ask("history.list", { limit: 1 }))[0].id;
const whole = (path) => ({ kind: "page", path });
const section = (path, ...heading) => ({ kind: "section", path, heading });
const cards = (...ids) => ({ kind: "cards", path: "map.canvas", ids });

async function until(holds) {
  while (!(await holds())) await delay(50);
}

async function passage(path, words) {
  const { version, text } = await ask("document.open", { path });
  const lines = text.split("\n");
  const line = lines.findIndex((each) => each.includes(words)) + 1;
  const column = lines[line - 1].indexOf(words) + 1;
  return { kind: "passage", path, version, from: { line, column }, to: { line, column: column + words.length } };
}

async function type(path, after, insert) {
  const { version, text } = await ask("document.open", { path });
  const change = [{ at: text.indexOf(after) + after.length, remove: "", insert }];
  await act("page.save", { path, base: version, change });
}

async function outside(change) {
  const before = await lastReceipt();
  change();
  await until(async () => (await lastReceipt()) > before);
}

async function undo(target) {
  const outcome = await act("history.undo", { target });
  if (!outcome.undone) throw new Error(JSON.stringify(outcome));
  return outcome.receipt;
}

try {
  desk.write("plan.md", PLAN);
  desk.write("stock.md", STOCK);
  desk.write("menu.md", "# Menu\n\nSoup, then pie. See [[draft]].\n");
  desk.write("draft.md", "# Speech\n\nThank you all for coming.\n");
  desk.write("old.md", "# Old ideas\n\nHire a balloon.\n");
  desk.write("scrap.md", "# Scrap\n\nNothing to keep.\n");
  desk.write(".private/pay.md", "# Pay\n\nThe band gets 300.\n\nThe cook gets 250.\n");
  desk.write(
    ".pi/extensions/greet.ts",
    `export default (api) => api.registerCommand("greet", { handler: async (_, ctx) => ctx.ui.notify("Hello") });\n`,
  );
  desk.write("../library/venues.md", "# Venues\n\nThe hall seats eighty.\n");
  const logo = desk.write("../pictures/logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>\n`);
  const venues = join(desk.folder, "library/venues.md");

  const agent = await desk.mcp({ name: "planner" });
  const call = async (tool, args) => {
    const { isError, text } = await agent.call(tool, args);
    if (isError) throw new Error(`${tool}: ${text}`);
    return lastReceipt();
  };
  const patch = (path, ...edits) => call("file_patch", { path, edits: edits.map(([old, to]) => ({ old, new: to })) });

  await ask("roots.allow", { folder: join(desk.folder, "library"), writable: true });
  await ask("media.grant", { path: logo });
  await ask("hosts.set", { host: "example.org", accepted: true });
  await ask("trust.set", { trusted: true });
  for (const path of ["stock.md", "menu.md", "draft.md", "old.md", "scrap.md"]) await ask("document.open", { path });

  await call("file_read", { path: "plan.md" });
  await call("file_read", { path: "stock.md" });
  await call("link_read", { link: "onlythis://project/menu.md" });
  await agent.call("file_patch", { path: "plan.md", edits: [{ old: "no such words", new: "x" }] });
  const three = await patch("plan.md", ["Monday", "Tuesday"], ["cost 90", "cost 120"], ["the choir", "the brass band"]);
  await call("receipt_write", {
    note: "The hall is taken on Monday.\nSo the day moved.",
    link: "onlythis://project/plan.md",
  });
  await undo({ receipt: three, path: "plan.md", hunk: 1 });
  await undo({
    receipt: await undo({ receipt: await patch("stock.md", ["Crate 7 holds twelve", "Crate 7 holds ten"]) }),
  });
  await patch(venues, ["eighty", "ninety"]);
  await call("file_write", { path: "notes/tasks.md", content: "# Tasks\n\n- [ ] Book the van\n- [ ] Print posters\n" });
  await undo({ receipt: await call("file_write", { path: "spare.md", content: "# Spare\n" }) });

  await call("canvas_edit", {
    board: "map.canvas",
    ops: [
      { op: "add", id: "door", text: "Door" },
      { op: "add", id: "stage", text: "Stage" },
      { op: "add", id: "bar", text: "Bar" },
      { op: "add", id: "tent", text: "Tent" },
      { op: "add", id: "speech", file: "draft.md" },
      { op: "connect", from: "door", to: "stage", label: "aisle" },
      { op: "frame", id: "hall", label: "Hall", cards: ["door", "stage"] },
    ],
  });
  await call("canvas_edit", {
    board: "map.canvas",
    ops: [{ op: "update", id: "bar", text: "Tea bar", color: "green" }],
  });
  await call("canvas_edit", { board: "map.canvas", ops: [{ op: "remove", id: "tent" }] });
  await act("board.edit", { path: "map.canvas", ops: [{ op: "update", id: "bar", x: 1200, y: 900 }] });
  await call("canvas_list", { board: "map.canvas" });
  await ask("viewport.set", { path: "map.canvas", viewport: { x: 40, y: -25, zoom: 0.75 } });

  await type("menu.md", "Soup,", " bread");
  await type("menu.md", "bread", " and butter,");
  await outside(() => desk.write("notes/tasks.md", `${desk.read("notes/tasks.md")}- [ ] Borrow chairs\n`));
  await act("file.move", { from: "draft.md", to: "notes/speech.md" });
  await outside(() => rmSync(join(desk.project, "scrap.md")));
  await act("file.trash", { path: "old.md" });
  await act("file.create", { path: "blank.md", kind: "page" });

  await act("queue.add", { pointers: [whole("notes/speech.md")], note: "Too short?" });
  await call("canvas_pull");
  await act("queue.add", { pointers: [whole("menu.md")], note: "Add a pudding" });
  await act("queue.add", { pointers: [section("plan.md", "Budget")], note: "Check the sums" });
  await act("queue.add", { pointers: [await passage("plan.md", "van is small")], note: "How small?" });
  await act("queue.add", { pointers: [cards("hall")], note: "Where do coats go?" });
  await ask("pointer.offer", { pointers: [await passage(".private/pay.md", "The band gets 300.")] });
  const { version, text } = await ask("document.open", { path: "plan.md" });
  const at = text.indexOf("Tuesday");
  const sides = { base: "Monday", mine: "Friday", theirs: "Tuesday" };
  await ask("conflict.keep", { id: "ship-day", path: "plan.md", ...sides, at, version });

  await ask("models.addEndpoint", model.endpoint);
  await until(async () => (await ask("search.query", { query: "pie" })).hits.length > 0);
  model.play(
    { thinking: "The menu should say.", call: ["knowledge_query", { query: "pie" }] },
    { call: ["file_read", { path: "stock.md" }] },
    { call: ["file_read", { path: "menu.md" }] },
    { call: ["file_patch", { path: "menu.md", edits: [{ old: "pie", new: "apple pie" }] }] },
    { text: "The pie is now an apple pie." },
  );
  const chips = [
    { pointer: whole("menu.md"), label: "menu.md" },
    { pointer: section("plan.md", "Budget"), label: "Budget" },
  ];
  const settings = { mode: "build", model: null, agent: null, budget: { dollars: 2, turns: 25 }, fence: chips };
  await act("drawer.send", { chat: CHAT, text: "Which pie?", chips, settings, page: "menu.md", selection: null });
  await until(async () => (await ask("drawer.watch", { chat: CHAT })).some(({ kind }) => kind === "changes"));

  const fence = [whole("menu.md"), await passage("plan.md", "The van is small."), section("plan.md", "Budget")];
  await ask("fence.set", { pointers: [...fence, cards("hall")] });
  // The fence's passage, the queue's and the conflict are now found only by following these.
  await type("plan.md", "# Launch plan\n", "\nFor the spring fair.\n");
  await type("plan.md", "The van is ", "far too ");
  await outside(() => desk.write("stock.md", `${desk.read("stock.md")}- One crate is empty.\n`));
  await agent.close();
  await desk.stop();

  const receipts = await ask("history.list", { limit: 200 });
  const questions = [
    ["history.list", { limit: 200 }],
    ...receipts.map(({ id }) => ["history.detail", { receipt: id }]),
    ["history.list", { path: "notes/speech.md" }],
    ["history.list", { outsideFence: true }],
    ...["plan.md", "menu.md", "stock.md", "notes/tasks.md"].map((path) => ["history.unseen", { path }]),
    ...["queue.get", "fence.get", "trash.list", "hosts.list", "drawer.list"].map((method) => [method, {}]),
    ["conflict.list", { path: "plan.md" }],
    ["viewport.get", { path: "map.canvas" }],
    ["drawer.watch", { chat: CHAT }],
  ];
  const answers = [];
  for (const [method, params] of questions) answers.push({ method, params, answer: await ask(method, params) });
  const { files, trusted } = await ask("trust.get");
  const { roots, notices } = await ask("project.info");
  answers.push({ method: "trust.get", params: {}, answer: { files, trusted } });
  answers.push({ method: "project.info", params: {}, answer: { roots, notices } });
  const history = (await desk.run(["history", "--limit", "200"], { env: { TZ: "UTC" } })).stdout;
  await keepStored(desk, "0.1.0", { "answers.json": `${JSON.stringify(answers, null, 1)}\n`, "history.txt": history });
} finally {
  model.close();
  await desk.close();
}
