import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { commandOf, dist, executable } from "../../scripts/root.ts";
import { test as base, expect } from "../harness/index.ts";
import { openShell, type Shell } from "./agents.ts";
import { installPrograms, programsFolder } from "./programs.ts";

const card = (id: string, text: string, x: number) => ({ id, type: "text", text, x, y: 40, width: 200, height: 100 });
const board = {
  nodes: [
    { id: "plan", type: "group", label: "Plan", x: 0, y: 0, width: 400, height: 300 },
    card("inside", "apricot", 40),
    card("outside", "zucchini", 1000),
    card("queued", "quince", 2000),
  ],
  edges: [{ id: "across", fromNode: "inside", toNode: "outside", label: "zucchini" }],
};

const test = base.extend<{ shell: Shell }>({
  /** In a subfolder of a git project that holds the board. */
  shell: async ({ desk }, use) => {
    desk.write("board.canvas", JSON.stringify(board));
    desk.write("packages/app/notes.md", "First draft.\n");
    const shell = await openShell(desk.env, join(desk.project, "packages/app"));
    await shell.run("git", "init", "--quiet", desk.project);
    await use(shell);
    shell.close();
  },
});

test.beforeAll(() => {
  test.setTimeout(600_000);
  installPrograms();
});

const onlythis = (shell: Shell, ...args: string[]) => shell.run(process.execPath, executable, ...args);

/** From a copy, so that nothing can be found by way of this checkout. */
async function installPlugin(shell: Shell, client: "claude" | "codex", home: string) {
  const marketplace = join(home, "marketplace");
  cpSync(join(dist, "marketplace"), marketplace, { recursive: true });
  await shell.run(client, "plugin", "marketplace", "add", marketplace);
  await shell.run(client, "plugin", client === "claude" ? "install" : "add", "onlythis@onlythis");
}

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
  }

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
