import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, type McpClient, test } from "../harness/index.ts";

const prompt = (client: McpClient, session: string, text: string) =>
  client.call("prompt_context", { session, prompt: text });
const patch = (client: McpClient, old: string) =>
  client.call("file_patch", { path: "plan.md", edits: [{ old, new: old.toUpperCase() }] });

test("a session is named by its first prompt, undone by the turn, and ended by /clear", async ({ desk }) => {
  desk.write("plan.md", "one\n\ntwo\n\nthree\n");
  const client = await desk.mcp({ name: "claude-code" });
  const connected = async () => (await desk.request("queue.get", {})).conversations;
  // No daemon runs yet, and the first turn is still known once one does.
  await prompt(client, "a", "Shout the\nfirst");
  await patch(client, "one");
  await prompt(client, "a", "And the second");
  await prompt(client, "a", "<task-notification>It ended</task-notification>");
  await patch(client, "two");
  const [second, first] = await desk.request("history.list", { kind: "change" });
  expect([first?.turn, second?.turn]).toEqual([
    { number: 1, prompt: "Shout the first" },
    { number: 2, prompt: "And the second" },
  ]);
  expect(await connected()).toMatchObject([
    { id: first?.conversation.id, title: "Shout the first", heard: ["prompt"] },
  ]);

  await prompt(client, "b", "Something else");
  expect((await client.call("receipt_undo", { receipt: second?.id })).text).toContain("not this conversation's");
  await expect.poll(connected).toMatchObject([{ title: "Something else" }]);

  const target = { conversation: first?.conversation.id ?? "", turn: 1 };
  await desk.request("history.undo", { target, callId: "undo" });
  expect(desk.read("plan.md")).toBe("one\n\nTWO\n\nthree\n");

  const resumed = await desk.mcp({ name: "claude-code" });
  await prompt(resumed, "a", "Take that back");
  expect((await resumed.call("receipt_undo", { receipt: second?.id })).isError).toBe(false);
});

test("a session keeps the id that the person picked before its first prompt, and a background result takes nothing", async ({
  desk,
}) => {
  desk.write("plan.md", "The ferry is late.\n");
  const client = await desk.mcp();
  await client.call("roots_describe");
  const [picked] = (await desk.request("queue.get", {})).conversations;
  await desk.request("queue.address", { recipient: picked?.id ?? null });
  await desk.request("queue.add", { pointers: [{ kind: "whole", path: "plan.md" }], callId: "queue" });
  expect((await prompt(client, "a", "<task-notification>It ended</task-notification>")).text).toBe("{}");
  expect((await prompt(client, "a", "Go on")).text).toContain("ferry");
  expect((await desk.request("history.list", {}))[0]?.conversation).toMatchObject({ id: picked?.id, title: "Go on" });
});

test("our tools follow a session into a worktree, and not into another repository", async ({ desk }) => {
  desk.write("plan.md", "one\n\ntwo\n");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: desk.project,
      env: desk.env,
    });
  for (const command of [
    "init -q",
    "add .",
    "commit -qm first",
    "worktree add -q .claude/worktrees/w",
    "init -q inner",
  ])
    git(...command.split(" "));
  const client = await desk.mcp();
  const patchFrom = async (folder: string, old: string) => {
    await client.call("before_tool", {
      session: "a",
      cwd: join(desk.project, folder),
      tool: "mcp__onlythis__file_patch",
      call: old,
    });
    const edits = [{ old, new: old.toUpperCase() }];
    await client.callTool({
      name: "file_patch",
      arguments: { path: "plan.md", edits },
      _meta: { "claudecode/toolUseId": old },
    });
  };
  await patchFrom(".claude/worktrees/w", "one");
  await patchFrom("inner", "two");
  expect(desk.read(".claude/worktrees/w/plan.md")).toBe("ONE\n\ntwo\n");
  expect(desk.read("plan.md")).toBe("one\n\nTWO\n");
});
