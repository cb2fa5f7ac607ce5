import { join } from "node:path";
import { type Desk, expect } from "../harness/index.ts";
import { OWN_TOOLS, type Shell } from "./agents.ts";
import { installPlugin, onlythis, test } from "./fixture.ts";
import type { Call, Script } from "./scripted-model.ts";

const PLAN = "# Plan\n\nApricots are ripe.\n\nZucchini can wait.\n";
const APRICOTS = { kind: "passage" as const, path: "plan.md", from: { line: 3 }, to: { line: 3 } };
const TRUSTING = ["--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox"];
const WORKTREE = ".claude/worktrees/side";

const changesIn = async (desk: Desk) =>
  (await desk.request("history.list", { kind: "change", author: "mcp" })).reverse();

/** A session of Claude Code that enters a new worktree of the project, and then plays the script. */
async function inWorktree(desk: Desk, shell: Shell, script: Script): Promise<string[]> {
  await onlythis(shell, "install", "claude");
  await shell.run("git", "add", desk.project);
  await shell.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start");
  const entering = [
    { tool: "ToolSearch", builtIn: true, args: { query: "select:EnterWorktree" } },
    { tool: "EnterWorktree", builtIn: true, args: { name: "side" } },
  ];
  return shell.claude("Work aside.", [...entering, ...script], "mcp__onlythis,EnterWorktree,Read,Grep,Edit,Bash");
}

test("W10: after EnterWorktree every tool changes the worktree, and History undoes that turn", async ({
  desk,
  page,
  shell,
}) => {
  desk.write("plan.md", PLAN);
  await desk.open(page, "plan.md");
  const { read, edit, run } = OWN_TOOLS.claude;
  const copy = join(desk.project, WORKTREE, "plan.md");
  await inWorktree(desk, shell, [
    run("echo Stray. >> plan.md"),
    { tool: "file_patch", args: { path: "plan.md", edits: [{ old: "ripe", new: "sold" }] } },
    read(copy),
    edit(copy, "can wait", "is late"),
  ]);
  expect([desk.read("plan.md"), desk.read(copy)]).toEqual([
    PLAN,
    "# Plan\n\nApricots are sold.\n\nZucchini is late.\nStray.\n",
  ]);
  expect((await changesIn(desk)).map(({ tool }) => tool)).toEqual(["Bash", "file_patch", "Edit"]);

  await page.getByRole("tab", { name: "History" }).click();
  await page.getByRole("button", { name: "Undo turn" }).click();
  await expect.poll(() => desk.read(copy)).toBe(PLAN);
});

test("P10: a worktree's copy of a fenced file is outside the fence", async ({ desk, shell }) => {
  desk.write("plan.md", PLAN);
  await desk.request("fence.set", { pointers: [APRICOTS] });
  const { read, search } = OWN_TOOLS.claude;
  const requests = await inWorktree(desk, shell, [
    read(join(desk.project, WORKTREE, "plan.md")),
    search(join(desk.project, WORKTREE)),
    { tool: "file_read", args: { path: "plan.md" } },
  ]);
  expect(desk.read(`${WORKTREE}/plan.md`)).toBe(PLAN);
  expect(requests.at(-1)?.match(/OUTSIDE_FENCE: /g)).toHaveLength(3);
  expect(requests.join()).not.toMatch(/zucchini/i);
});

for (const client of ["claude", "codex"] as const) {
  test(`W10: a resumed session of ${client} is the same conversation, and hears what was undone`, async ({
    desk,
    shell,
  }) => {
    await onlythis(shell, "install", client);
    const plan = desk.write("plan.md", PLAN);
    await desk.start();
    const own = OWN_TOOLS[client];
    async function makeThem(word: string, ...flags: string[]) {
      const requests = shell.play([own.read(plan), own.edit(plan, "Apricots are ripe.", `Apricots are ${word}.`)]);
      const prompt = `Make them ${word}.`;
      if (client === "codex") await shell.run(client, "exec", ...TRUSTING, ...flags, prompt);
      else
        await shell.run(client, "-p", prompt, ...flags, "--permission-mode", "manual", "--allowedTools", "Read,Edit");
      return requests;
    }

    await makeThem("sold");
    const id = (await changesIn(desk))[0]?.conversation.id ?? "";
    await desk.request("history.undo", { target: { conversation: id, turn: 1 }, callId: "undo" });
    await desk.stop();
    await desk.start();
    const [first] = await makeThem("dried", ...(client === "codex" ? ["resume", "--last"] : ["--continue"]));
    expect(first).toMatch(/the person undid receipt \d+ \(yours\)/);
    const conversation = { id, title: "Make them sold." };
    expect(await changesIn(desk)).toMatchObject([1, 2].map((number) => ({ conversation, turn: { number } })));
  });
}

/** Codex's subagent asks the model while its parent does, so each request is answered by who sent it. */
function delegating(task: string, calls: Call[]): Script {
  const agents = (tool: string, args: object): Call => ({ tool, args, builtIn: true, namespace: "multi_agent_v1" });
  const left = [...calls];
  let hasWaited = false;
  const answer = (request: string) => {
    const agent = /agent_id\\":\\"([\w-]+)/.exec(JSON.stringify(JSON.parse(request).input))?.[1];
    if (!agent) return left.shift() ?? { says: "done" };
    if (hasWaited) return { says: "done" };
    hasWaited = true;
    return agents("wait_agent", { targets: [agent], timeout_ms: 60_000 });
  };
  return [
    { tool: "tool_search", builtIn: true, args: { query: "spawn_agent wait_agent" } },
    agents("spawn_agent", { message: task }),
    ...Array.from({ length: calls.length + 3 }, () => answer),
  ];
}

for (const way of ["install", "plugin"] as const) {
  test(`P10, W10: a subagent of Codex by ${way} is held by its session's fence, and recorded in its turn`, async ({
    desk,
    shell,
  }) => {
    if (way === "install") await onlythis(shell, "install", "codex");
    else await installPlugin(shell, "codex", desk.home);
    const plan = desk.write("plan.md", PLAN);
    await desk.request("fence.set", { pointers: [APRICOTS] });
    const own = OWN_TOOLS.codex;
    const script = delegating("Sell them.", [
      own.read(plan),
      own.edit(plan, "# Plan", "# Sales"),
      own.edit(plan, "Apricots are ripe.", "Apricots are sold."),
    ]);
    const requests = await shell.codex("Have it done.", script, ...TRUSTING);
    expect(desk.read("plan.md")).toBe(PLAN.replace("ripe", "sold"));
    expect(requests.join()).not.toMatch(/zucchini/i);
    const inTurn = { conversation: { title: "Have it done." }, turn: { number: 1, prompt: "Have it done." } };
    expect(await desk.request("history.list", { kind: "refusal" })).toMatchObject([
      { tool: "apply_patch", ...inTurn },
      { tool: "Bash", ...inTurn },
    ]);
    expect(await changesIn(desk)).toMatchObject([{ tool: "apply_patch", ...inTurn }]);
  });
}
