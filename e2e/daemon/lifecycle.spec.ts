import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { dist } from "../../scripts/root.ts";
import { isAlive } from "../../src/daemon/project/alive.ts";
import { type Desk, expect, test } from "../harness/index.ts";
import { cardTexts, openSocket } from "./probes.ts";

const status = async (desk: Desk, ...args: string[]) =>
  JSON.parse((await desk.cli("status", "--json", ...args)).stdout);

/** Something that is not a daemon, on a port. */
async function stranger(port = 0) {
  const heard: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    heard.push(request.headers);
    response.end('{"ok":true}');
  });
  await once(server.listen(port, "127.0.0.1").unref(), "listening");
  return { heard, port: (server.address() as AddressInfo).port, close: () => once(server.close(), "close") };
}

/** The built product in another folder, under another version. */
function copyOfProduct(desk: Desk, version: string): string {
  const copy = join(desk.folder, `onlythis-${version}`);
  for (const part of ["bin", "package.json", "dist/cli-main", "dist/daemon-main"]) {
    cpSync(join(dirname(desk.executable), "..", part), join(copy, part), { recursive: true });
  }
  writeFileSync(join(copy, "dist/build.json"), JSON.stringify({ version, builtAt: 1 }));
  return copy;
}

async function startFrom(desk: Desk, copy: string) {
  await once(
    spawn(process.execPath, [join(copy, "bin/onlythis.js"), "start"], { cwd: desk.project, env: desk.env }),
    "close",
  );
  return status(desk);
}

test("the daemon's own bundle holds no library for pictures or PDFs", () => {
  const bundled = (folder: string) => readFileSync(join(dist, folder, "THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const [library, folder] of [
    ["image-size", "workspace-pictures-headers"],
    ["photon", "workspace-pictures-worker"],
    ["pdfium", "workspace-pdf-worker"],
  ] as const) {
    expect(bundled(folder)).toContain(library);
    expect(bundled("daemon-main")).not.toContain(library);
  }
});

test("start, status and stop; opening a folder writes nothing into it", async ({ desk }) => {
  expect(await status(desk)).toMatchObject({ running: false, pid: null, projectRoot: desk.project });
  const { pid, port, stateFolder } = await desk.start();
  await desk.cli("start");
  const running = await status(desk);
  expect(running).toMatchObject({
    running: true,
    pid,
    port,
    projectRoot: desk.project,
    uptimeSeconds: expect.any(Number),
  });
  expect(readFileSync(running.logFile, "utf8")).toContain(`on port ${port}`);
  expect(await status(desk, "--all")).toMatchObject([{ pid }]);
  if (process.platform !== "win32") expect(statSync(stateFolder).mode & 0o777).toBe(0o700);

  await desk.stop();
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await status(desk)).toMatchObject({ running: false });
  expect(readdirSync(desk.project)).toEqual([]);
  expect((await desk.start()).port).toBe(port);
});

test("W2: kill -9 straight after 20 acknowledged adds leaves 20 cards, and the next call restarts the daemon", async ({
  desk,
}) => {
  const client = await desk.mcp();
  const texts = Array.from({ length: 20 }, (_, index) => `card ${index}`);
  for (const content of texts) expect((await client.call("canvas_add_text", { content })).isError).toBe(false);
  await desk.kill();
  expect(cardTexts(desk)).toEqual(texts);

  expect((await client.call("canvas_add_text", { content: "after" })).isError).toBe(false);
  expect(cardTexts(desk)).toEqual([...texts, "after"]);
});

test("W6: calls under way when the daemon is killed land once each", async ({ desk }) => {
  const client = await desk.mcp();
  await client.call("canvas_add_text", { content: "first" });
  const texts = Array.from({ length: 60 }, (_, index) => `card ${index}`);
  const calls = texts.map((content) => client.call("canvas_add_text", { content }));
  await Promise.race(calls);
  for (const { pid } of desk.daemons()) process.kill(pid, "SIGKILL");
  expect((await Promise.all(calls)).filter(({ isError }) => isError)).toEqual([]);
  expect(cardTexts(desk).sort()).toEqual(["first", ...texts].sort());
});

test("8 MCP clients that start at once and write get one daemon, and every write is on disk", async ({ desk }) => {
  const clients = await Promise.all(Array.from({ length: 8 }, () => desk.mcp()));
  const texts = clients.map((_, index) => `from ${index}`);
  const results = await Promise.all(
    clients.map((client, index) => client.call("canvas_add_text", { content: texts[index] })),
  );
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(cardTexts(desk).sort()).toEqual(texts);
  expect(desk.logs().match(/ serves /g)).toHaveLength(1);

  await Promise.all(clients.map((client) => client.close()));
  expect(await status(desk)).toMatchObject({ running: true });
});

test("the queue survives a restart", async ({ desk }) => {
  await desk.call("canvas_edit", { ops: [{ op: "add", id: "a", text: "still here" }] });
  await desk.request("queue.add", { pointers: [{ kind: "cards", path: "board.canvas", ids: ["a"] }], callId: "1" });
  await desk.kill();
  expect((await (await desk.mcp()).call("canvas_pull")).text).toContain("still here");
});

test("A1: it takes CANVAS_PORT, or another if that is busy or another project's", async ({ desk }) => {
  const busy = await stranger();
  desk.env.CANVAS_PORT = String(busy.port);
  expect((await desk.start()).port).not.toBe(busy.port);
  await desk.stop();
  await busy.close();
  expect((await desk.start()).port).toBe(busy.port);
  await desk.stop();

  const other = join(desk.folder, "other");
  mkdirSync(other);
  const started = JSON.parse((await desk.cli("start", "--json", "--project", other)).stdout);
  expect(started.port).not.toBe(busy.port);
  expect(await desk.run(["start"], { env: { CANVAS_PORT: "http" } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("CANVAS_PORT"),
  });
});

test("A6: a stale record is replaced, and whatever has its pid and port gets no token and no signal", async ({
  desk,
}) => {
  const { port, stateFolder } = await desk.start();
  await desk.kill();
  const squatter = await stranger(port);
  const file = join(stateFolder, "daemon.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), pid: process.pid }));
  try {
    expect((await desk.cli("stop")).stdout).toContain("No daemon");
    expect((await desk.cli("call", "canvas_add_text", '{"content":"hello"}')).code).toBe(0);
    expect((await desk.start()).port).not.toBe(port);
    expect(squatter.heard.length).toBeGreaterThan(0);
    expect(squatter.heard.filter(({ authorization }) => authorization)).toEqual([]);
  } finally {
    // The desk would take a record that still named this process at its word.
    if (desk.daemons().some(({ pid }) => pid === process.pid)) rmSync(file);
  }
});

test("a daemon gives way to a newer version, or when its own files are gone, but not to an older one", async ({
  desk,
}) => {
  const first = await desk.start();
  expect(await startFrom(desk, copyOfProduct(desk, "0.0.1"))).toMatchObject({ pid: first.pid });

  const newer = copyOfProduct(desk, "99.0.0");
  const replaced = await startFrom(desk, newer);
  expect(replaced).toMatchObject({ version: "99.0.0", port: first.port });
  await desk.cli("start");
  expect(await status(desk)).toMatchObject({ pid: replaced.pid });

  rmSync(newer, { recursive: true });
  await desk.cli("start");
  expect((await status(desk)).version).not.toBe("99.0.0");
});

test("it exits when idle, but not while a tab or a client is connected", async ({ desk }) => {
  desk.env.ONLYTHIS_IDLE_SECONDS = "3";
  const client = await desk.mcp();
  await client.call("roots_describe");
  const { pid } = await desk.start();
  // Another project's daemon is the clock: once it has timed out, so would ours have.
  const clock = join(desk.folder, "clock");
  mkdirSync(clock);
  const outlastTimeout = async () => {
    await desk.run(["start", "--project", clock], { env: { ONLYTHIS_IDLE_SECONDS: "3.5" } });
    await expect.poll(() => desk.daemons().map((daemon) => daemon.pid)).toEqual([pid]);
  };

  await outlastTimeout();
  const { socket } = await openSocket(desk);
  await client.close();
  await outlastTimeout();
  socket.close();
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test("serve runs the daemon in the foreground, and refuses to be a second one", async ({ desk }) => {
  const child = spawn(process.execPath, [desk.executable, "serve"], { cwd: desk.project, env: desk.env });
  await once(child.stdout, "data");
  expect(await status(desk)).toMatchObject({ running: true, pid: child.pid });
  expect(await desk.cli("serve")).toMatchObject({ code: 1, stderr: expect.stringContaining("already serves") });
  const [[code]] = await Promise.all([once(child, "exit"), desk.stop()]);
  expect(code).toBe(0);
});

test("a project deleted under the daemon stops it, and is not made again", async ({ desk }) => {
  const client = await desk.mcp({ cwd: desk.folder, args: ["--project", desk.project] });
  await client.call("canvas_add_text", { content: "one" });
  const { pid } = await desk.start();
  rmSync(desk.project, { recursive: true });

  expect((await client.call("canvas_add_text", { content: "two" })).text).toMatch(/^NOT_FOUND/);
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(existsSync(desk.project)).toBe(false);
});

test("a project deleted and made again at once gets a new daemon", async ({ desk }) => {
  test.skip(process.platform !== "linux", "Only Linux hands an inode out again so soon.");
  const { pid } = await desk.start();
  process.kill(pid, "SIGSTOP");
  rmSync(desk.project, { recursive: true });
  mkdirSync(desk.project);
  process.kill(pid, "SIGCONT");
  await expect.poll(() => isAlive(pid)).toBe(false);
  await desk.call("canvas_add_text", { content: "afresh" });
  expect(cardTexts(desk)).toEqual(["afresh"]);
});

test("a daemon whose state is deleted stops, and the next call starts afresh", async ({ desk }) => {
  test.skip(process.platform === "win32", "Windows cannot delete an open database.");
  const client = await desk.mcp();
  await client.call("canvas_add_text", { content: "one" });
  const { pid, stateFolder } = await desk.start();
  rmSync(stateFolder, { recursive: true, maxRetries: 5 });
  await expect.poll(() => isAlive(pid)).toBe(false);
  await client.call("canvas_add_text", { content: "two" });
  expect(cardTexts(desk)).toEqual(["one", "two"]);
});

test("W2: while nothing can be written a call is SAVE_FAILED, never success, and afterwards all works", async ({
  desk,
}) => {
  test.skip(process.platform !== "linux", "Uses prlimit in place of a full disk.");
  const client = await desk.mcp();
  await client.call("canvas_add_text", { content: "one" });
  const { pid } = await desk.start();
  const limitFileSize = (bytes: string) => execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`]);

  limitFileSize("0");
  expect((await client.call("canvas_add_text", { content: "lost" })).text).toMatch(/^SAVE_FAILED/);
  expect((await client.call("file_write", { path: "new.md", content: "lost" })).text).toMatch(/^SAVE_FAILED/);
  expect(cardTexts(desk)).toEqual(["one"]);
  limitFileSize("unlimited");
  await client.call("canvas_add_text", { content: "two" });
  expect([cardTexts(desk), readdirSync(desk.project)]).toEqual([["one", "two"], ["board.canvas"]]);
  expect((await desk.start()).pid).toBe(pid);
});

test("a home that cannot be written is an error that names it", async ({ desk }) => {
  const result = await desk.run(["start"], { env: { ONLYTHIS_HOME: desk.write("../not-a-folder", "") } });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/^SAVE_FAILED.*not-a-folder.*ONLYTHIS_HOME/) });
});

test("A6: the daemon does not get its client's environment", async ({ desk }) => {
  test.skip(process.platform !== "linux", "Reads /proc.");
  await (await desk.mcp({ env: { ANTHROPIC_API_KEY: "sk-not-for-the-daemon" } })).call("roots_describe");
  const environment = readFileSync(`/proc/${(await desk.start()).pid}/environ`, "utf8");
  expect(environment).toContain("PATH=");
  expect(environment).not.toContain("sk-not-for-the-daemon");
});
