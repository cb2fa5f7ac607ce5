import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { LIMITS } from "../../src/model/limits.ts";
import { expect, test } from "../harness/index.ts";
import { cardTexts, raw } from "./probes.ts";

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

test("A1: health is minimal without a token, and a cookie is no token", async ({ desk }) => {
  desk.write("board.canvas", '{"nodes":[,]}');
  const { port, pid, tokens } = await desk.start();
  expect(Object.keys(JSON.parse((await raw(port, "/api/health")).body))).toEqual(["ok", "version", "projectId"]);
  const health = JSON.parse((await raw(port, "/api/health", bearer(tokens.agent))).body);
  expect(health).toMatchObject({ pid, projectRoot: desk.project, loadError: expect.stringContaining("line 1") });

  const cookie = `token=${tokens.person}; authorization=Bearer ${tokens.person}`;
  for (const headers of [{}, { cookie }, bearer("wrong"), bearer(tokens.agent.slice(0, -1))]) {
    expect((await raw(port, `/api/nodes?token=${tokens.agent}`, headers)).status).toBe(401);
  }
  expect((await raw(port, "/api/nodes", { ...bearer(tokens.agent), host: "example.com" })).status).toBe(403);
  expect((await raw(port, "/api/health", { host: "localhost:9" })).status).toBe(200);
});

test("A1: the agents' token reaches only the catalog, however the path is spelled", async ({ desk }) => {
  const { port } = await desk.start();
  const token = (await desk.cli("token")).stdout.trim();
  expect((await raw(port, "/api/tools/roots_describe", bearer(token), "POST")).status).toBe(200);
  for (const path of [
    "/api/open",
    "/api/stop",
    "/api/attachments?for=a.md&name=a.png",
    "/api/requests/fence.lift",
    "/api/conversation/line",
    "/api/conversation/plan",
    "/api/conversation/view",
    "/api/tools/../open",
    "/api/tools/%2e%2e/open",
    "/api/tools/..%2fopen/",
    "/%61pi/open",
    "//api/open",
    "/API/open",
  ]) {
    const { status, body } = await raw(port, path, bearer(token), "POST");
    expect(status === 400 || status === 403 || body.includes("NOT_FOUND"), `${path} answered ${status} ${body}`).toBe(
      true,
    );
  }
  expect((await desk.call("canvas_open")).text).not.toContain("ticket");
});

test("A1: a ticket is traded once for the person's token", async ({ desk }) => {
  const { url, port, tokens } = await desk.start();
  const ticket = /#ticket=(\w+)/.exec((await desk.cli("--no-open")).stdout)?.[1];
  const trade = () => fetch(`${url}/api/session`, { method: "POST", body: JSON.stringify({ ticket }) });
  expect(await (await trade()).json()).toEqual({ token: tokens.person });
  expect((await trade()).status).toBe(401);
  expect((await raw(port, "/api/session", bearer(tokens.person))).status).toBe(200);
  expect((await raw(port, "/api/session")).status).toBe(401);
});

test("A1: a page from another origin reaches neither the API nor the socket, even with the token", async ({
  desk,
  page,
}) => {
  const { url, port, tokens } = await desk.start();
  const site = createServer((_request, response) => response.end("<title>Another site</title>"));
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const attempt = () =>
    page.evaluate(
      ([url, token]) =>
        Promise.all([
          fetch(`${url}/api/session`, { headers: { authorization: `Bearer ${token}` } }).then(
            ({ ok }) => ok,
            () => false,
          ),
          new Promise((resolve) => {
            const socket = new WebSocket(`${url.replace("http", "ws")}/api/socket`, ["onlythis", token]);
            socket.onopen = () => resolve(true);
            socket.onerror = () => resolve(false);
          }),
        ]),
      [url, tokens.person] as const,
    );

  await page.goto(origin);
  expect(await attempt()).toEqual([false, false]);
  await page.goto(url);
  expect(await attempt()).toEqual([true, true]);
  expect((await raw(port, "/api/tools/canvas_list", { ...bearer(tokens.person), origin }, "POST")).status).toBe(403);
});

test("A5: the app runs only its own scripts, and no path leads out of its files", async ({ desk }) => {
  const { port } = await desk.start();
  const { headers } = await raw(port, "/");
  expect(headers["content-security-policy"]).toMatch(/script-src 'self';.*frame-ancestors 'none'/);
  expect(headers["x-content-type-options"]).toBe("nosniff");
  for (const path of [
    "/../build.json",
    "/%2e%2e/build.json",
    "/..%2fbuild.json",
    "/..\\build.json",
    "/assets/../../build.json",
    "/%00",
  ]) {
    expect([400, 404], path).toContain((await raw(port, path)).status);
  }
});

test("/api/nodes lists and adds cards in AI Canvas's shape, with receipts, inside the fence", async ({ desk }) => {
  desk.write("notes.txt", "hello");
  const { port, tokens } = await desk.start();
  const list = async () => JSON.parse((await raw(port, "/api/nodes", bearer(tokens.agent))).body);
  const add = (node: object) => desk.post("/api/nodes", node, "agent");
  expect(await list()).toEqual([]);

  const layout = { position: { x: 900, y: -40 }, size: { width: 320, height: 180 } };
  const node = { id: "plan", kind: "markdown", title: "Plan", content: "# Go", layout };
  expect(await (await add(node)).json()).toEqual(node);
  expect((await add(node)).ok).toBe(false);
  expect(await (await add({ ...node, id: "b", layout: { position: { x: "left" } } })).text()).toContain("layout");
  await add({ kind: "text", content: "outside the fence" });
  await add({ kind: "file", sourcePath: "notes.txt" });
  expect(await list()).toMatchObject([node, { kind: "text" }, { kind: "file", sourcePath: "notes.txt" }]);
  expect(await desk.request("history.list", { kind: "change", author: "shell" })).toHaveLength(3);
  expect((await add({ kind: "poem" })).status).toBe(400);
  expect((await add({ kind: "image", sourcePath: "missing.png" })).status).toBe(404);

  await desk.request("fence.set", { pointers: [{ kind: "cards", path: "board.canvas", ids: [node.id] }] });
  expect(await list()).toMatchObject([{ id: node.id }]);
});

test("W6: a repeated Idempotency-Key writes once, across a restart", async ({ desk }) => {
  const add = async () => {
    const { url, tokens } = await desk.start();
    const headers = { ...bearer(tokens.agent), "idempotency-key": "once" };
    const body = '{"kind":"text","content":"only one"}';
    return (await fetch(`${url}/api/nodes`, { method: "POST", headers, body })).json();
  };
  const first = await add();
  await desk.kill();
  expect(await add()).toEqual(first);
  expect(cardTexts(desk)).toEqual(["only one"]);
});

test("a request that is malformed or too large is refused with its cause, and the daemon lives", async ({ desk }) => {
  const { url, pid, tokens } = await desk.start();
  const send = async (body: BodyInit) => {
    const request = { method: "POST", headers: bearer(tokens.agent), body, duplex: "half" };
    const response = await fetch(`${url}/api/tools/canvas_add_text`, request);
    return `${response.status} ${(await response.json()).content[0].text}`;
  };
  const huge = new Blob([JSON.stringify({ content: "x".repeat(LIMITS.requestBytes) })]);
  expect(await send("{")).toMatch(/^400 INVALID.*not JSON/);
  expect(await send("[]")).toMatch(/^400 INVALID.*object/);
  expect(await send('{"content":7}')).toMatch(/^200 INVALID[\s\S]*content/);
  expect(await send(huge)).toMatch(/^413 TOO_LARGE/);
  expect(await send(huge.stream())).toMatch(/^413 TOO_LARGE/);
  expect((await desk.start()).pid).toBe(pid);
});

test("A6: no token or ticket reaches a result, a receipt or the log", async ({ desk }) => {
  const { tokens, stateFolder } = await desk.start();
  desk.write("leak.md", `The token is ${tokens.person}`);
  const client = await desk.mcp();
  expect((await client.call("file_read", { path: "leak.md" })).text).not.toContain(tokens.person);
  const ticket = /#ticket=(\w+)/.exec((await client.call("canvas_open")).text)?.[1] ?? "";
  expect(ticket).not.toBe("");

  const receipts = await desk.request("history.list", { author: "mcp" });
  const details = await Promise.all(receipts.map(({ id }) => desk.request("history.detail", { receipt: id })));
  const logs = readdirSync(stateFolder).filter((name) => name.includes(".log"));
  const kept = JSON.stringify([details, logs.map((name) => readFileSync(join(stateFolder, name), "utf8"))]);
  for (const secret of [tokens.person, tokens.agent, ticket]) expect(kept).not.toContain(secret);
});
