// Runs on Windows Node, under Wine or not: node e2e/platforms/on-windows.ts
import assert from "node:assert/strict";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { readAnswer, send } from "../../src/daemon/client/http.ts";
import { startDesk } from "../harness/desk.ts";

async function until(what: string, isTrue: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 45_000;
  while (!(await isTrue())) {
    assert(Date.now() < deadline, `Gave up waiting for ${what}.`);
    await delay(100);
  }
}

const PLAN = "\uFEFF# Plan\r\n\r\n## Budget\r\n\r\nThe hall costs 120.\r\n\r\n## Risks\r\n\r\nRain.\r\n";
const desk = startDesk({ name: "Café notes" });

/** Not the desk's own, since `fetch` sets a socket option that Wine lacks. */
async function request(method: string, params: object) {
  const { port, tokens } = await desk.start();
  const exchange = { path: `/api/requests/${method}`, token: tokens.person, body: JSON.stringify(params) };
  return (await readAnswer<{ result: { id: string } }>(await send(port, exchange))).result;
}

try {
  const plan = desk.write("docs/plan.md", PLAN);
  await desk.start();
  const agent = await desk.mcp();
  const call = async (tool: string, args: object = {}) => {
    const result = await agent.call(tool, args);
    assert(!result.isError, `${tool}: ${result.text}`);
    return result;
  };

  // A path as a Windows client spells it, in another letter case.
  const { text } = await call("file_patch", { path: plan.toUpperCase(), edits: [{ old: "120", new: "90" }] });
  assert.match(text, /docs\/plan\.md/);
  assert.equal(desk.read(plan), PLAN.replace("120", "90"));
  for (const path of ["docs\\NUL.md", "..\\outside.md"])
    assert((await agent.call("file_write", { path, content: "x" })).isError, path);

  const [, card] = /\bid=(\S+)/.exec((await call("canvas_add_text", { content: "Hello" })).text) ?? [];
  const drawn = await call("link_read", { link: `onlythis://Caf%C3%A9%20notes/board.canvas#${card}`, image: true });
  assert(drawn.content.some(({ type }) => type === "image"));

  desk.write("docs/deep/news.md", "An aardvark arrived.\r\n");
  await until("the watcher and the index", async () =>
    (await call("knowledge_query", { query: "aardvark" })).text.includes("docs/deep/news.md"),
  );

  await request("document.open", { path: "docs/deep/news.md" });
  const { id } = await request("file.trash", { path: "docs/deep", callId: "trash" });
  assert(!existsSync(join(desk.project, "docs/deep")));
  await request("trash.restore", { id, callId: "restore" });
  assert.equal(desk.read("docs/deep/news.md"), "An aardvark arrived.\r\n");

  // History outlives a kill, and follows a file that was renamed meanwhile.
  await desk.kill();
  renameSync(plan, join(desk.project, "moved.md"));
  await desk.start();
  await call("receipt_undo", { receipt: Number(/receipt=(\d+)/.exec(text)?.[1]) });
  assert.equal(desk.read("moved.md"), PLAN);

  await desk.stop();
  assert.deepEqual(desk.daemons(), []);
  console.log(`Passed on ${process.platform}`);
} catch (error) {
  console.error(desk.logs());
  throw error;
} finally {
  await desk.close();
}
