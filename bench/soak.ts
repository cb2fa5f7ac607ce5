// node bench/soak.ts [minutes]: nine MCP clients and three tabs work on one project. Fails if a write is lost, and prints
// the daemon's memory as it goes. It uses the last build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { startDesk } from "../e2e/harness/desk.ts";
import type { McpClient } from "../e2e/harness/mcp.ts";
import { launchOptions } from "../scripts/chromium.ts";

const CLIENTS = 8;
const REST_MS = 1500;
const end = Date.now() + Number(process.argv[2] ?? 10) * 60_000;
const desk = startDesk();

let calls = 0;

const callsOf = (client: McpClient) => async (tool: string, args: object) => {
  const { isError, text } = await client.call(tool, args);
  assert(!isError, text);
  calls++;
  return text;
};

/** Each round is a review of a source file: the person's remark and verdict, then a change and a reply. Gives the lines. */
async function review(client: McpClient, tab: Page): Promise<string[]> {
  const call = callsOf(client);
  const bar = tab.getByRole("region", { name: /^Review of/ });
  const lines: string[] = [];
  while (Date.now() < end) {
    const line = `// Round ${lines.length}.`;
    const answer = call("review_request", { path: "log.ts", message: line });
    await bar.getByText(line).waitFor();
    await desk.request("queue.add", { pointers: [{ kind: "whole", path: "log.ts" }], note: line, callId: line });
    await bar.getByRole("button", { name: "Request changes" }).click();
    const [remark, ...others] = (await answer).match(/(?<=remark=)\d+/g) ?? [];
    assert(remark && others.length === 0, await answer);
    await call("file_patch", { path: "log.ts", edits: [{ new: `${line}\n`, append: true }] });
    await call("remark_reply", { replies: [{ id: Number(remark), text: line, done: true }] });
    lines.push(line);
    await setTimeout(REST_MS);
  }
  return lines;
}

/** Each round appends a line, replaces this client's card and reads. Gives the lines. */
async function work(client: McpClient, name: string): Promise<string[]> {
  const call = callsOf(client);
  const lines: string[] = [];
  await call("canvas_edit", { ops: [{ op: "add", id: name, text: "start" }] });
  while (Date.now() < end) {
    const line = `${name} round ${lines.length}.`;
    await call("file_patch", { path: "log.md", edits: [{ new: `${line}\n`, append: true }] });
    await call("canvas_edit", { ops: [{ op: "update", id: name, text: line }] });
    await call("knowledge_query", { query: line });
    lines.push(line);
    await setTimeout(REST_MS);
  }
  return lines;
}

const browser = await chromium.launch(launchOptions());
try {
  desk.write("log.md", "typed:\n\n");
  desk.write("board.canvas", "");
  desk.write("log.ts", "// Log\n");
  const [pageTab, boardTab, reviewTab] = [await browser.newPage(), await browser.newPage(), await browser.newPage()];
  await desk.open(reviewTab, "log.ts");
  await desk.open(pageTab, "log.md");
  await desk.open(boardTab, "board.canvas");
  await pageTab.getByText("typed:").click();
  await pageTab.keyboard.press("End");

  const { pid } = await desk.start();
  const megabytes = () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024);
  const sampler = setInterval(() => console.log(`daemon: ${megabytes()} MB`), 60_000).unref();
  const names = Array.from({ length: CLIENTS }, (_, index) => `client${index}`);
  const working = Promise.all(names.map(async (name) => work(await desk.mcp({ name }), name)));
  const reviewing = review(await desk.mcp({ name: "reviewed" }), reviewTab);
  let typed = "";
  for (; Date.now() < end; await setTimeout(REST_MS)) {
    await pageTab.keyboard.type(" w");
    typed += " w";
  }
  const [written, reviewed] = await Promise.all([working, reviewing]);
  clearInterval(sampler);

  await pageTab.locator("[data-save-mark]", { hasText: /^Saved/ }).waitFor();
  const [first, ...rest] = desk.read("log.md").split("\n").filter(Boolean);
  assert.equal(first, `typed:${typed}`);
  assert.deepEqual(rest.sort(), written.flat().sort());
  const cards: { text: string }[] = JSON.parse(desk.read("board.canvas")).nodes;
  assert.deepEqual(cards.map(({ text }) => text).sort(), written.map((lines) => lines.at(-1)).sort());
  assert.deepEqual(desk.read("log.ts").trimEnd().split("\n"), ["// Log", ...reviewed]);
  const { pulled } = await desk.request("queue.get", {});
  const threads = pulled.map(({ note, replies }) => [note, ...replies.map(({ text }) => text)]);
  assert.deepEqual(
    threads.reverse(),
    reviewed.map((line) => [line, line]),
  );
  assert.equal((await desk.start()).pid, pid);
  console.log(`Nothing lost in ${calls} calls, ${reviewed.length} reviews and ${typed.length} keystrokes.`);
} finally {
  await browser.close();
  await desk.close();
}
