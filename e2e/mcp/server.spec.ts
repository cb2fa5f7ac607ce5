import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { join, parse } from "node:path";
import type { Duplex } from "node:stream";
import { pathToFileURL } from "node:url";
import { isAlive } from "../../src/daemon/project/alive.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { catalog } from "../../src/tools/definitions/index.ts";
import { cardTexts } from "../daemon/probes.ts";
import { type Desk, expect, test } from "../harness/index.ts";

const LIST_TOOLS = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" })}\n`;

const connected = async (desk: Desk) =>
  (await desk.request("queue.get", {})).conversations.map(({ client }) => client).sort();

async function queueCard(desk: Desk): Promise<void> {
  const ops = [
    { op: "add", id: "a", text: "Queued words" },
    { op: "add", id: "b", text: "Other words" },
  ];
  await desk.call("canvas_edit", { ops });
  await desk.request("queue.add", { pointers: [{ kind: "cards", path: "board.canvas", ids: ["a"] }], callId: "queue" });
}

for (const stateless of [false, true]) {
  test(`on the ${stateless ? "stateless" : "older"} revision it starts no daemon until a tool needs one, and names its client`, async ({
    desk,
  }) => {
    const client = await desk.mcp({ name: "some-agent", stateless });
    await Promise.all([client.listTools(), client.listPrompts(), client.listResources()]);
    expect(client.getInstructions()?.split("\n")[0]).toMatch(/onlythis:\/\/ and mindraw:\/\/ links with link_read/);
    expect(desk.daemons()).toEqual([]);

    const result = await client.callTool({ name: "canvas_add_text", arguments: { content: "hello" } });
    expect(result.structuredContent).toBeUndefined();
    expect(cardTexts(desk)).toEqual(["hello"]);
    const [receipt] = await desk.request("history.list", { kind: "change" });
    expect(receipt?.conversation).toMatchObject({ kind: "mcp", client: "some-agent" });
  });
}

test("a model is offered the catalog in at most 12 kB, with truthful annotations", async ({ desk }) => {
  const { tools } = await (await desk.mcp()).listTools();
  const offered = tools.filter(({ _meta }) => !JSON.stringify(_meta ?? {}).includes('"visibility":["app"]'));
  expect(offered.map(({ name }) => name)).toEqual(catalog.filter(({ hidden }) => !hidden).map(({ name }) => name));
  expect(Buffer.byteLength(JSON.stringify(offered))).toBeLessThanOrEqual(12_000);

  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
  expect(hints).toMatchObject({
    link_read: { readOnlyHint: true },
    canvas_pull: { readOnlyHint: false, destructiveHint: false },
    canvas_add_text: { readOnlyHint: false, destructiveHint: false },
    canvas_edit: { readOnlyHint: false, destructiveHint: true },
    file_write: { readOnlyHint: false, destructiveHint: true },
  });
});

test("a bad or oversized call is a result that starts with its code, and the server goes on", async ({ desk }) => {
  const client = await desk.mcp();
  expect(await client.call("canvas_add_text", { contents: "x" })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^INVALID/),
  });
  expect(await client.call("no_such_tool")).toMatchObject({
    isError: true,
    text: expect.stringContaining("no_such_tool"),
  });
  expect((await client.call("canvas_add_text", { content: "x".repeat(LIMITS.requestBytes) })).text).toMatch(
    /^TOO_LARGE/,
  );
  expect((await client.call("canvas_add_text", { content: "fine" })).isError).toBe(false);
});

test("the queue resource leaves the queue, and the pull prompt empties it", async ({ desk }) => {
  await queueCard(desk);
  const client = await desk.mcp();
  const read = async (uri: string) => JSON.stringify(await client.readResource({ uri }));
  expect(await read("canvas://all")).toContain("Other words");
  expect(await read("canvas://selection")).toContain("Queued words");

  const prompt = JSON.stringify(await client.getPrompt({ name: "canvas-pull" }));
  expect(prompt).toContain("Queued words");
  expect(prompt).not.toContain("Other words");
  expect(await read("canvas://selection")).not.toContain("Queued words");
  expect(JSON.stringify(await client.getPrompt({ name: "canvas-open" }))).toContain("http://127.0.0.1:");
  await expect(read("canvas://nothing")).rejects.toThrow("NOT_FOUND");
});

test("P8: the fence binds resources, and keeps the ticket out of canvas_open", async ({ desk }) => {
  await queueCard(desk);
  const client = await desk.mcp();
  expect((await client.call("canvas_show")).text).toMatch(/signs in once.*#ticket=/);
  await desk.request("fence.set", { pointers: [{ kind: "cards", path: "board.canvas", ids: ["a"] }] });
  const outline = JSON.stringify(await client.readResource({ uri: "canvas://all" }));
  expect(outline).toContain("Queued words");
  expect(outline).not.toContain("Other words");
  expect((await client.call("canvas_open")).text).not.toContain("#ticket=");
});

test("each call goes to the project that Codex names, never to the plugin's folder", async ({ desk }) => {
  const plugin = join(desk.folder, "plugin");
  const second = join(desk.folder, "second");
  for (const folder of [join(plugin, ".codex-plugin"), second]) mkdirSync(folder, { recursive: true });
  const client = await desk.mcp({ cwd: plugin, stateless: true });
  expect(client.getServerCapabilities()?.experimental).toHaveProperty(["codex/sandbox-state-meta"]);
  await expect(client.readResource({ uri: "canvas://all" })).rejects.toThrow("NOTHING_OPEN");

  for (const folder of [desk.project, second]) {
    const _meta = { "codex/sandbox-state-meta": { sandboxCwd: pathToFileURL(folder).href } };
    await client.callTool({ name: "canvas_add_text", arguments: { content: parse(folder).name }, _meta });
  }
  expect([cardTexts(desk), cardTexts(desk, "../second/board.canvas")]).toEqual([["project"], ["second"]]);
  expect(JSON.stringify(await client.readResource({ uri: "canvas://all" }))).toContain("second");
  expect(readdirSync(plugin)).toEqual([".codex-plugin"]);
});

test("Claude Code's launch folder finds the project; a desktop client gets the one last opened", async ({ desk }) => {
  const desktop = await desk.mcp({ cwd: parse(desk.home).root });
  expect((await desktop.call("canvas_list")).text).toMatch(/^NOTHING_OPEN.*--project/);
  await desk.cli("--no-open");
  await desktop.call("canvas_add_text", { content: "desktop" });
  await (await desk.mcp({ cwd: desk.home, args: ["--last-opened"] })).call("canvas_add_text", { content: "flag" });

  desk.write("src/a.ts", "");
  const claude = await desk.mcp({ cwd: desk.home, env: { CLAUDE_PROJECT_DIR: join(desk.project, "src") } });
  await claude.call("canvas_add_text", { content: "claude" });
  expect(cardTexts(desk)).toEqual(["desktop", "flag", "claude"]);
  expect((await (await desk.mcp({ cwd: desk.home })).call("canvas_list")).text).toContain("too wide");
});

test("a conversation is listed while its process lives, also after the daemon restarts", async ({ desk }) => {
  await desk.start();
  const [first, second] = [await desk.mcp({ name: "first" }), await desk.mcp({ name: "second" })];
  await Promise.all([first.listTools(), second.listTools()]);
  await expect.poll(() => connected(desk)).toEqual(["first", "second"]);
  await desk.stop();
  await expect.poll(() => connected(desk)).toEqual(["first", "second"]);
  process.kill(first.pid, "SIGKILL");
  await expect.poll(() => connected(desk)).toEqual(["second"]);
});

test("it exits when its input ends", async ({ desk }) => {
  await desk.start();
  const child = spawn(process.execPath, [desk.executable, "mcp"], { cwd: desk.project, env: desk.env });
  child.stdin.write(LIST_TOOLS);
  child.stdout.resume();
  await expect.poll(() => connected(desk)).toHaveLength(1);
  child.stdin.end();
  expect((await once(child, "exit"))[0]).toBe(0);
});

test("it exits when its parent dies, though its input stays open", async ({ desk }) => {
  test.skip(process.platform === "win32", "Needs a POSIX shell.");
  // Node closes a dead child's standard input, but no other pipe.
  const script = '"$0" "$1" mcp <&3 >&3 & echo $!; wait';
  const parent = spawn("sh", ["-c", script, process.execPath, desk.executable], {
    cwd: desk.project,
    env: desk.env,
    stdio: ["ignore", "pipe", "ignore", "pipe"],
  });
  const [, output, , channel] = parent.stdio as Duplex[] as [Duplex, Duplex, Duplex, Duplex];
  try {
    const pid = Number(String((await once(output, "data"))[0]));
    channel.write(LIST_TOOLS);
    await once(channel, "data");
    parent.kill("SIGKILL");
    await expect.poll(() => isAlive(pid)).toBe(false);
  } finally {
    channel.destroy();
  }
});

test("Codex goes by the name that the person knows", async ({ desk }) => {
  await (await desk.mcp({ name: "codex-mcp-client" })).call("receipt_write", { note: "Here" });
  expect(await desk.request("history.list", { limit: 1 })).toMatchObject([{ conversation: { client: "codex" } }]);
});
