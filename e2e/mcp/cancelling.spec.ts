import { request } from "node:http";
import { expect, test } from "../harness/index.ts";

const PATCH = { path: "plan.md", edits: [{ old: "late", new: "late again" }] };
const PLAN = "The ferry is late.\n";

test.skip(process.platform === "win32", "Windows cannot pause a process.");

test.beforeEach(async ({ desk }) => {
  desk.write("plan.md", PLAN);
  await desk.request("queue.add", { pointers: [{ kind: "whole", path: "plan.md" }], callId: "queued" });
});

/** Pauses the daemon, as if it were busy, while a call is sent and given up. */
async function whilePaused(desk, sendAndGiveUp) {
  const { pid } = await desk.start();
  process.kill(pid, "SIGSTOP");
  await sendAndGiveUp().finally(() => process.kill(pid, "SIGCONT"));
}

/** Also waits for that call's receipt. */
async function whileBusy(desk, tool, sendAndGiveUp) {
  await whilePaused(desk, sendAndGiveUp);
  await expect
    .poll(async () => (await desk.request("history.list", { limit: 1 }))[0])
    .toMatchObject({ tool, refusal: { code: "CANCELLED" } });
}

/** The server takes messages in order, so after a few of these it has acted on all that came before. */
async function roundTrips(client) {
  for (let trip = 0; trip < 5; trip++) await client.ping();
}

async function callAndCancel(client, name, args) {
  const stop = new AbortController();
  const answer = client.callTool({ name, arguments: args }, { signal: stop.signal });
  await roundTrips(client);
  stop.abort();
  await expect(answer).rejects.toThrow();
  await roundTrips(client);
}

test("a cancelled MCP call takes nothing from the queue and writes nothing", async ({ desk }) => {
  const client = await desk.mcp();
  for (const [name, args] of [
    ["canvas_pull", {}],
    ["file_patch", PATCH],
  ]) {
    await client.call("roots_describe");
    await whileBusy(desk, name, () => callAndCancel(client, name, args));
  }
  expect(desk.read("plan.md")).toBe(PLAN);
  expect((await client.call("canvas_pull")).text).toContain("ferry");
});

test("a call that waits holds no other up, and outlives another's cancellation", async ({ desk, page }) => {
  await desk.open(page, "plan.md");
  const client = await desk.mcp();
  const waiting = client.call("review_request", { path: "plan.md" });
  await expect.poll(() => desk.request("review.list", {})).toHaveLength(1);
  expect((await client.call("file_read", { path: "plan.md" })).text).toContain(PLAN);
  await whileBusy(desk, "file_patch", () => callAndCancel(client, "file_patch", PATCH));
  await desk.cli("stop");
  expect((await waiting).text).toContain("the person has stopped onlythis");
});

test("a cancelled prompt hook reads nothing, and the next one gets the queue", async ({ desk }) => {
  const client = await desk.mcp();
  const args = { prompt: "Go on" };
  await client.call("roots_describe");
  await whilePaused(desk, () => callAndCancel(client, "prompt_context", args));
  await client.call("roots_describe");
  const tools = async () => (await desk.request("history.list", { limit: 10 })).map(({ tool }) => tool);
  expect(await tools()).not.toContain("prompt_context");
  expect((await client.call("prompt_context", args)).text).toContain("ferry");
  expect(await tools()).toContain("prompt_context");
});

test("a client that goes away takes nothing from the queue", async ({ desk }) => {
  const client = await desk.mcp();
  await client.call("roots_describe");
  await whileBusy(desk, "canvas_pull", async () => {
    const answer = client.call("canvas_pull").catch(() => {});
    await roundTrips(client);
    await client.close();
    await answer;
  });
  expect((await desk.call("canvas_pull")).text).toContain("ferry");
});

test("W6: an aborted HTTP write does not happen, and its retries happen once", async ({ desk }) => {
  const { url, tokens } = await desk.start();
  const route = `${url}/api/tools/file_patch`;
  const options = { method: "POST", headers: { authorization: `Bearer ${tokens.agent}`, "idempotency-key": "once" } };
  const body = JSON.stringify(PATCH);
  await whileBusy(desk, "file_patch", async () => {
    const sent = request(route, { ...options, agent: false });
    await new Promise((closed) => sent.on("error", closed).end(body, () => sent.destroy()));
  });
  expect(desk.read("plan.md")).toBe(PLAN);
  for (const _ of [1, 2]) expect((await (await fetch(route, { ...options, body })).json()).isError).toBeFalsy();
  expect(desk.read("plan.md")).toBe("The ferry is late again.\n");
});
