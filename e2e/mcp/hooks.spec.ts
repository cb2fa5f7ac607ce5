import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, type McpClient, test } from "../harness/index.ts";

const PAGE = "# Plan\n\n## Risks\n\nThe ferry is late.\n\n## Costs\n\nZanzibar is dear.\n";

const EDIT = {
  tool: "Edit",
  call: "1",
  input: JSON.stringify({ file_path: "plan.md", old_string: "dear", new_string: "cheap" }),
};

const submit = async (client: McpClient, prompt: string) =>
  JSON.parse((await client.call("prompt_context", { prompt })).text);

test("with no link and no daemon, the hooks start nothing and add nothing", async ({ desk }) => {
  const client = await desk.mcp();
  expect(await submit(client, "Fix the build")).toEqual({});
  for (const hook of ["before_tool", "after_tool"]) expect((await client.call(hook, EDIT)).text).toBe("{}");
  expect(existsSync(join(desk.home, ".onlythis/projects"))).toBe(false);
  expect(await submit(await desk.mcp({ cwd: desk.home }), "Fix the build")).toEqual({});
});

test("P1: a pasted link reaches the model resolved, and one that cannot be read says so", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  const prompt = "Tighten onlythis://project/plan.md#heading=Risks";
  const { hookSpecificOutput } = await submit(await desk.mcp(), prompt);
  expect(hookSpecificOutput).toEqual({
    hookEventName: "UserPromptSubmit",
    additionalContext: expect.stringContaining("ferry"),
  });
  expect(hookSpecificOutput.additionalContext).not.toContain("Zanzibar");
  expect(JSON.stringify(await submit(await desk.mcp({ cwd: desk.home }), prompt))).toContain("could not be read");
});

test("the queue goes to the one connected conversation; with two, only to the one picked", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  const queue = (callId: string) =>
    desk.request("queue.add", { pointers: [{ kind: "section", path: "plan.md", heading: ["Risks"] }], callId });
  const getsQueue = async (client: McpClient) => JSON.stringify(await submit(client, "Go on")).includes("ferry");
  const first = await desk.mcp({ name: "first" });
  await queue("1");
  expect(await getsQueue(first)).toBe(true);

  const second = await desk.mcp({ name: "second" });
  await second.call("roots_describe");
  await queue("2");
  expect([await getsQueue(first), await getsQueue(second)]).toEqual([false, false]);
  const { conversations } = await desk.request("queue.get", {});
  await desk.request("queue.address", {
    recipient: conversations.find(({ client }) => client === "second")?.id ?? null,
  });
  expect([await getsQueue(first), await getsQueue(second)]).toEqual([false, true]);
});

test("W10: the hooks credit an edit to its conversation, whose undo then covers it", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  const client = await desk.mcp({ name: "claude-code" });
  await client.call("file_patch", { path: "plan.md", edits: [{ old: "late", new: "early" }] });
  await client.call("before_tool", EDIT);
  desk.write("plan.md", desk.read("plan.md").replace("dear", "cheap"));
  await client.call("after_tool", EDIT);

  const [receipt] = await desk.request("history.list", { kind: "change" });
  expect(receipt).toMatchObject({ tool: "Edit", conversation: { client: "claude-code" } });
  await desk.request("history.undo", { target: { conversation: receipt?.conversation.id ?? "" }, callId: "undo" });
  expect(desk.read("plan.md")).toBe(PAGE);
});

test("P10: hooks that are asked together each get their own answer, also from the daemon's successor", async ({
  desk,
}) => {
  desk.write("plan.md", PAGE);
  await desk.request("fence.set", {
    pointers: [{ kind: "section", path: "plan.md", heading: ["Risks"] }],
    writesOnly: true,
  });
  const client = await desk.mcp({ name: "claude-code" });
  // Many chunks long, with characters that a chunk's end can split and that some readers take for a line's end.
  const long = "फेरी\u2028".repeat(30_000);
  const calls = [
    { tool: "Bash", input: { command: "make" } },
    EDIT,
    { tool: "Edit", input: { file_path: "plan.md", old_string: "late", new_string: long } },
    { tool: "Write", input: { file_path: "plan.md", content: long } },
  ];
  const refused = () =>
    Promise.all(
      calls.map(async (each, index) =>
        (await client.call("before_tool", { ...each, call: `${index}` })).text.includes("OUTSIDE_FENCE"),
      ),
    );
  expect(await refused()).toEqual([false, true, false, true]);
  await desk.kill();
  expect(await refused()).toEqual([false, true, false, true]);
});

test("in a project that was opened before, a prompt starts the daemon, and the first edit can be undone", async ({
  desk,
}) => {
  desk.write("plan.md", PAGE);
  await desk.cli("--no-open");
  await desk.stop();
  const client = await desk.mcp();
  await submit(client, "Fix the build");
  expect(desk.daemons()).toHaveLength(1);
  await client.call("before_tool", EDIT);
  desk.write("plan.md", PAGE.replace("dear", "cheap"));
  await client.call("after_tool", EDIT);
  const [receipt] = await desk.request("history.list", { author: "mcp", kind: "change" });
  await desk.request("history.undo", { target: { receipt: receipt?.id ?? 0 }, callId: "undo" });
  expect(desk.read("plan.md")).toBe(PAGE);
});

test("P10: under a fence, a dead daemon is started again, and a frozen one means a refusal", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  await desk.request("fence.set", {
    pointers: [{ kind: "section", path: "plan.md", heading: ["Risks"] }],
    writesOnly: true,
  });
  await desk.stop();
  const client = await desk.mcp();
  const decision = async () => JSON.parse((await client.call("before_tool", EDIT)).text).hookSpecificOutput;
  const refusal = (words: string) => ({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining(words),
  });
  expect(await decision()).toMatchObject(refusal("OUTSIDE_FENCE"));
  if (process.platform === "win32") return;
  const { pid } = await desk.start();
  process.kill(pid, "SIGSTOP");
  expect(await decision().finally(() => process.kill(pid, "SIGCONT"))).toMatchObject(refusal("no answer"));
});
