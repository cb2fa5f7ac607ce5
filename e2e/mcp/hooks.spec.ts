import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, type McpClient, test } from "../harness/index.ts";

const PAGE = "# Plan\n\n## Risks\n\nThe ferry is late.\n\n## Costs\n\nZanzibar is dear.\n";

const submit = async (client: McpClient, prompt: string) =>
  JSON.parse((await client.call("prompt_context", { prompt })).text);

test("with no link and no daemon, the hooks start nothing and add nothing", async ({ desk }) => {
  const client = await desk.mcp();
  expect(await submit(client, "Fix the build")).toEqual({});
  expect((await client.call("edit_credit", { path: desk.write("plan.md", PAGE) })).text).toBe("{}");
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

test("W7: a client's own edit is credited to its conversation, whose undo then covers it", async ({ desk }) => {
  desk.write("plan.md", PAGE);
  const client = await desk.mcp({ name: "claude-code" });
  await client.call("file_patch", { path: "plan.md", edits: [{ old: "late", new: "early" }] });
  const path = desk.write("plan.md", desk.read("plan.md").replace("dear", "cheap"));
  await client.call("edit_credit", { path, tool: "Edit" });

  const [receipt] = await desk.request("history.list", { kind: "change" });
  expect(receipt).toMatchObject({ tool: "Edit", conversation: { client: "claude-code" } });
  await desk.request("history.undo", { target: { conversation: receipt?.conversation.id ?? "" }, callId: "undo" });
  expect(desk.read("plan.md")).toBe(PAGE);
});
