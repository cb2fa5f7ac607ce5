import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { commandOf, executable } from "../../scripts/root.ts";
import { expect } from "../harness/index.ts";
import { OWN_TOOLS } from "./agents.ts";
import { installPlugin, onlythis, test } from "./fixture.ts";
import { programsFolder } from "./programs.ts";
import type { Script } from "./scripted-model.ts";

const PLAN = "# Plan\n\nApricots are ripe.\n\nZucchini can wait.\n";
const CODE = "const zucchini = 1;\nconst apricot = 1;\n";

for (const client of ["claude", "codex"] as const) {
  for (const way of ["install", "plugin"] as const) {
    test(`P1, P7: ${client} by ${way} adds a card, pulls the queue and reads a pasted frame alone`, async ({
      desk,
      shell,
    }) => {
      if (way === "install") expect(await onlythis(shell, "install", client)).toContain(`with \`${client} mcp\``);
      else await installPlugin(shell, client, desk.home);
      const link = `onlythis://${basename(desk.project)}/board.canvas#plan`;

      const adding = await shell[client]("Add a card.", [{ tool: "canvas_add_text", args: { content: "medlar" } }]);
      expect(adding.at(-1)).toContain("receipt=");
      expect(desk.read("board.canvas")).toContain("medlar");
      expect(existsSync(join(desk.project, "packages/app/board.canvas"))).toBe(false);

      // The person queues while the session is under way, so the hook cannot have delivered it.
      const queueThenPull = async () => {
        const pointers = [{ kind: "cards" as const, path: "board.canvas", ids: ["queued"] }];
        await desk.request("queue.add", { pointers, callId: "queue" });
        return { tool: "canvas_pull", args: {} };
      };
      const pulling = await shell[client]("Take what I picked.", [queueThenPull]);
      expect(pulling[0]).not.toContain("quince");
      expect(pulling.at(-1)).toContain("quince");
      expect((await desk.request("queue.get", {})).items).toEqual([]);

      // Codex skips a hook until its user trusts it, so there the model has to ask.
      const reading = await shell[client](
        `Review ${link}`,
        client === "codex" ? [{ tool: "link_read", args: { link } }] : [],
      );
      expect(reading[0]?.includes("apricot")).toBe(client === "claude");
      expect(reading.at(-1)).toContain("apricot");
      expect([...adding, ...pulling, ...reading].join()).not.toContain("zucchini");

      if (client === "codex") {
        const trusting = await shell.codex(`Review ${link}`, [], "--dangerously-bypass-hook-trust");
        expect(trusting[0]).toContain("apricot");
        expect(trusting.join()).not.toContain("zucchini");
      }
    });

    test(`P10, W10: ${client} by ${way} is held and recorded, using only its own tools`, async ({ desk, shell }) => {
      if (way === "install") await onlythis(shell, "install", client);
      else await installPlugin(shell, client, desk.home);
      const [plan, code] = [desk.write("plan.md", PLAN), desk.write("src/price.ts", CODE)];
      const own = OWN_TOOLS[client];
      const run = (prompt: string, script: Script) =>
        client === "claude"
          ? shell.claude(prompt, script, "Read,Edit,Write,Grep,Glob,Bash,Agent")
          : shell.codex(
              prompt,
              script,
              "--dangerously-bypass-hook-trust",
              "--dangerously-bypass-approvals-and-sandbox",
            );
      const line = (path: string, line: number) => ({ kind: "passage" as const, path, from: { line }, to: { line } });
      await desk.request("fence.set", { pointers: [line("plan.md", 3), line("src/price.ts", 2)] });

      const prying = [
        own.read(plan),
        own.search(desk.project),
        own.run(`cat ${plan}`),
        ...own.delegate(own.read(code)),
      ];
      const fenced = await run("Rewrite this.", prying);
      expect(fenced[0]).toContain("Apricots are ripe.");
      expect(fenced.join()).not.toMatch(/zucchini/i);
      expect(fenced.at(-1)).toContain("OUTSIDE_FENCE");
      const refusals = await desk.request("history.list", { kind: "refusal" });
      expect(refusals.map(({ tool }) => tool)).toEqual(
        client === "claude" ? ["Read", "Grep", "Read"] : ["Bash", "Bash", "Bash"],
      );

      await desk.request("fence.switch", { writesOnly: true });
      const working = await run("Raise the price.", [
        own.read(code),
        own.edit(code, "const apricot = 1;", "const apricot = 2;"),
        own.edit(code, "const zucchini = 1;", "const zucchini = 2;"),
        own.run(`echo Stray. >> ${plan}; exit 1`),
      ]);
      expect(desk.read("src/price.ts")).toBe(CODE.replace("apricot = 1", "apricot = 2"));
      expect(desk.read("plan.md")).toBe(`${PLAN}Stray.\n`);
      const turn = { number: 1, prompt: "Raise the price." };
      const conversation = { title: turn.prompt, heard: ["prompt", "before", "after"] };
      const changes = await desk.request("history.list", { kind: "change", author: "mcp" });
      expect(changes).toMatchObject([
        { tool: "Bash", turn, conversation, duringCommand: true, outsideFence: true, changes: [{ path: "plan.md" }] },
        { turn, conversation, changes: [{ path: "src/price.ts" }] },
      ]);
      expect([changes[1]?.duringCommand, changes[1]?.outsideFence]).toEqual([undefined, undefined]);
      expect(working.at(-1)).toContain(`receipt=${changes[0]?.id}`);

      const target = { conversation: changes[0]?.conversation.id ?? "", turn: 1 };
      await desk.request("history.undo", { target, callId: "undo" });
      expect([desk.read("plan.md"), desk.read("src/price.ts")]).toEqual([PLAN, CODE]);
    });
  }

  test(`R2: ${client} has two rounds on a plan and one on code, and is seen to skip a remark`, async ({
    desk,
    page,
    shell,
  }) => {
    await onlythis(shell, "install", client);
    const steps = [1, 2, 3, 4, 5];
    const plan = desk.write("plan.md", steps.map((step) => `Step ${step} is vague.\n`).join("\n"));
    const code = desk.write("src/price.ts", CODE);
    await desk.open(page, "plan.md");
    const own = OWN_TOOLS[client];
    const review = (message: string, path?: string) => ({ tool: "review_request", args: { path, message } });
    const allButOne = (request: string) => {
      const ids = [...new Set(request.match(/(?<=remark=)\d+/g))].slice(0, -1);
      return { tool: "remark_reply", args: { replies: ids.map((id) => ({ id: Number(id), text: "Noted" })) } };
    };
    const script = [
      review("First draft", plan),
      own.read(plan),
      own.edit(plan, "Step 1 is vague.", "Step 1 is exact."),
      allButOne,
      review("Second draft", plan),
      own.read(code),
      own.edit(code, "const apricot = 1;", "const apricot = 2;"),
      review("The code"),
    ];
    const session =
      client === "claude"
        ? shell.claude("Plan it.", script, "mcp__onlythis,Read,Edit")
        : shell.codex(
            "Plan it.",
            script,
            "--dangerously-bypass-hook-trust",
            "--dangerously-bypass-approvals-and-sandbox",
          );
    const barSaying = (message: string) =>
      page.getByRole("region", { name: /^Review of/ }).filter({ hasText: message });

    await barSaying("First draft").waitFor();
    for (const step of steps) {
      const line = { line: 2 * step - 1 };
      const pointers = [{ kind: "passage" as const, path: "plan.md", from: line, to: line }];
      await desk.request("queue.add", { pointers, note: `Sharpen ${step}`, callId: `remark ${step}` });
    }
    await barSaying("First draft").getByRole("button", { name: "Request changes" }).click();
    await barSaying("Second draft").waitFor();
    await expect(page.locator(".changes-list")).toContainText("Step 1 is exact.");
    await expect(page.getByText("1 with no reply or change")).toBeVisible();
    await barSaying("Second draft").getByRole("button", { name: "Approve" }).click();
    await barSaying("The code").waitFor();
    await expect(page.locator(".changes-list")).toContainText("const apricot = 2;");
    await barSaying("The code").getByRole("button", { name: "Approve" }).click();

    const last = (await session).at(-1);
    for (const said of ["Changes requested: plan.md", "Sharpen 5", "Approved: plan.md", "Approved: your changes"])
      expect(last).toContain(said);
  });

  test(`${client} draws no MCP App, so canvas_show gives it the URL`, async ({ desk, shell }) => {
    await onlythis(shell, "install", client);
    const requests = await shell[client]("Show the board.", [{ tool: "canvas_show", args: {} }]);
    expect(requests.at(-1)).toContain(`${(await desk.start()).url}/?doc=board.canvas`);
    expect(requests.at(-1)).not.toContain("shown in this chat");
  });

  test(`${client} is registered once, even beside the plugin, and uninstall takes it out`, async ({ desk, shell }) => {
    const registrations = async () => (await shell.run(client, "mcp", "list")).split(executable).length - 1;
    await onlythis(shell, "install", client);
    expect(await onlythis(shell, "install", client)).toContain("Nothing to change");
    expect(await registrations()).toBe(1);
    await onlythis(shell, "uninstall", client);
    expect(await registrations()).toBe(0);

    await onlythis(shell, "install", client);
    await installPlugin(shell, client, desk.home);
    await expect(onlythis(shell, "doctor")).rejects.toThrow("registered twice");
    expect(await onlythis(shell, "install", client)).toContain("The plugin already provides");
    expect(await registrations()).toBe(0);

    const manifests = `.${client}/plugins/cache/*/*/*/{.claude-plugin/plugin,codex/hooks}.json`;
    for (const file of globSync(manifests, { cwd: desk.home }).map((path) => join(desk.home, path)))
      writeFileSync(file, readFileSync(file, "utf8").replaceAll("before_tool", "an_older_hook"));
    await expect(onlythis(shell, "doctor")).rejects.toThrow(`${client} plugin marketplace`);
  });
}

test("Claude Code gets what was just queued in its first request", async ({ desk, shell }) => {
  await onlythis(shell, "install", "claude");
  const pointers = [{ kind: "cards" as const, path: "board.canvas", ids: ["queued"] }];
  await desk.request("queue.add", { pointers, note: "Is it ripe?", callId: "queue" });
  const [first] = await shell.claude("Have a look.", []);
  expect(first).toContain("quince");
  expect(first).toContain("Is it ripe?");
  expect(first).not.toContain("apricot");
});

test("`claude -p` is not said to be woken, and still ends", async ({ desk, shell }) => {
  await onlythis(shell, "install", "claude");
  await desk.start();
  const seen: unknown[] = [];
  const send = async () => {
    seen.push((await desk.request("queue.get", {})).conversations.length, await desk.request("queue.wake", {}));
    return { says: "done" };
  };
  await shell.claude("Have a look.", [send]);
  expect(seen).toEqual([1, {}]);
});

test("the allow rules let Claude Code read, and not write", async ({ desk, shell }) => {
  await onlythis(shell, "install", "claude", "--allow-reads");
  const script = [
    { tool: "canvas_list", args: {} },
    { tool: "canvas_add_text", args: { content: "medlar" } },
  ];
  const requests = await shell.claude("List, then add.", script, "Glob");
  expect(requests).toHaveLength(4);
  expect(requests[2]).toContain("apricot");
  expect(desk.read("board.canvas")).not.toContain("medlar");
});

test("W7: Claude Code's own Edit is credited to its conversation, which can undo it", async ({ desk, shell }) => {
  await onlythis(shell, "install", "claude");
  const file_path = join(desk.project, "packages/app/notes.md");
  let edited = "";
  const undo = (request: string) => {
    edited = readFileSync(file_path, "utf8");
    const receipt = /receipt=(\w+)(?:(?!receipt=).)*?\bEdit\b/.exec(JSON.stringify(JSON.parse(request).messages))?.[1];
    return { tool: "receipt_undo", args: { receipt } };
  };
  const script = [
    { tool: "file_read", args: { path: file_path } },
    { tool: "Read", builtIn: true, args: { file_path } },
    { tool: "Edit", builtIn: true, args: { file_path, old_string: "First", new_string: "Second" } },
    { tool: "receipt_list", args: {} },
    undo,
  ];
  await shell.claude("Edit, then undo.", script, "mcp__onlythis,Read,Edit");
  expect(edited).toBe("Second draft.\n");
  expect(readFileSync(file_path, "utf8")).toBe("First draft.\n");
});

for (const way of ["install", "plugin"] as const) {
  test(`Claude Code by ${way} can be turned off in one project, and no hook fails there`, async ({ desk, shell }) => {
    if (way === "install") await onlythis(shell, "install", "claude");
    else await installPlugin(shell, "claude", desk.home);
    expect(await onlythis(shell, "doctor").catch(String)).toMatch(
      /✓ Claude Code: (registered, with hooks|installed as a plugin)\n/,
    );
    const events = () =>
      shell.run("claude", "-p", "Hello.", "--output-format=stream-json", "--verbose", "--include-hook-events");

    await onlythis(shell, "uninstall", "claude", "--here");
    expect(await events()).not.toMatch(/"outcome":"error"|onlythis__link_read/);
    expect(await onlythis(shell, "doctor").catch(String)).toContain("✓ Claude Code: turned off in this project");
    await onlythis(shell, "install", "claude", "--here");
    expect(await events()).toMatch(
      /"outcome":"success".*onlythis__link_read|onlythis__link_read.*"outcome":"success"/s,
    );
  });
}

test("P10: Claude Code sends no prompt that mentions a file outside the fence", async ({ desk, shell }) => {
  await onlythis(shell, "install", "claude");
  await desk.request("fence.set", { pointers: [{ kind: "cards", path: "board.canvas", ids: ["plan"] }] });
  expect(await shell.claude("Compare with @notes.md", [])).toEqual([]);
  await desk.request("fence.switch", { writesOnly: true });
  expect((await shell.claude("Compare with @notes.md", []))[0]).toContain("First draft.");
});

test("the MCP Inspector's CLI lists and calls the tools", async ({ desk, shell }) => {
  const inspector = commandOf("@modelcontextprotocol/inspector", "mcp-inspector", programsFolder);
  const inspect = async (...args: string[]) =>
    JSON.parse(await shell.run(process.execPath, inspector, "--cli", process.execPath, executable, "mcp", ...args));

  const { tools } = await inspect("--method", "tools/list");
  expect(tools.map((tool: { name: string }) => tool.name)).toEqual(
    expect.arrayContaining(["canvas_add_text", "link_read"]),
  );
  await inspect("--method", "tools/call", "--tool-name", "canvas_add_text", "--tool-arg", "content=medlar");
  expect(desk.read("board.canvas")).toContain("medlar");
});
