import { cpSync } from "node:fs";
import { join } from "node:path";
import { dist, executable } from "../../scripts/root.ts";
import { test as base } from "../harness/index.ts";
import { openShell, type Shell } from "./agents.ts";
import { installPrograms } from "./programs.ts";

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

export const test = base.extend<{ shell: Shell }, { programs: undefined }>({
  programs: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      installPrograms();
      await use(undefined);
    },
    { scope: "worker", timeout: 600_000 },
  ],
  /** In a subfolder of a git project that holds the board. */
  shell: async ({ desk, programs: _ }, use) => {
    desk.write("board.canvas", JSON.stringify(board));
    desk.write("packages/app/notes.md", "First draft.\n");
    const shell = await openShell(desk.env, desk.project, join(desk.project, "packages/app"));
    await shell.run("git", "init", "--quiet", desk.project);
    await use(shell);
    await shell.close();
  },
});

export const onlythis = (shell: Shell, ...args: string[]) => shell.run(process.execPath, executable, ...args);

/** From a copy, so that nothing can be found by way of this checkout. */
export async function installPlugin(shell: Shell, client: "claude" | "codex", home: string) {
  const marketplace = join(home, "marketplace");
  cpSync(join(dist, "marketplace"), marketplace, { recursive: true });
  await shell.run(client, "plugin", "marketplace", "add", marketplace);
  await shell.run(client, "plugin", client === "claude" ? "install" : "add", "onlythis@onlythis");
}
