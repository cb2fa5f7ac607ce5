import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { type Desk, expect, test } from "../harness/index.ts";
import { cardTexts } from "./probes.ts";

async function rootFrom(desk: Desk, cwd: string, args: string[] = [], env = {}) {
  const { stdout, stderr } = await desk.run(["status", "--json", ...args], { cwd, env });
  return stdout ? JSON.parse(stdout).projectRoot : stderr;
}

async function toolsInHistory(desk: Desk, project: string): Promise<string[]> {
  return JSON.parse((await desk.run(["history", "--json"], { cwd: project })).stdout).map(
    ({ tool }: { tool: string }) => tool,
  );
}

function folder(...parts: string[]): string {
  mkdirSync(join(...parts), { recursive: true });
  return join(...parts);
}

function addWorktree(desk: Desk): string {
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], {
      cwd: desk.project,
      env: desk.env,
      stdio: "pipe",
    });
  git("init");
  git("commit", "--allow-empty", "-m", "Start");
  git("worktree", "add", "../feature");
  return join(desk.folder, "feature");
}

test("the project is the named folder, else the nearest that is a project or holds .git, else the working one", async ({
  desk,
}) => {
  const deep = folder(desk.project, "a", "b");
  const other = folder(desk.folder, "other");
  expect(await rootFrom(desk, deep)).toBe(deep);
  await desk.start();
  expect(await rootFrom(desk, deep)).toBe(desk.project);
  folder(desk.project, "a", ".git");
  expect(await rootFrom(desk, deep)).toBe(join(desk.project, "a"));
  expect(await rootFrom(desk, deep, [], { CANVAS_PROJECT_DIR: other })).toBe(other);
  expect(await rootFrom(desk, deep, ["--project", "."], { CANVAS_PROJECT_DIR: other })).toBe(deep);
  expect(await rootFrom(desk, deep, ["--project", "missing"])).toMatch(/^NOT_FOUND.*missing/);
});

test("the home folder and / are projects only when named outright", async ({ desk }) => {
  folder(desk.home, ".git");
  expect(await rootFrom(desk, desk.home)).toContain("too wide");
  expect(await rootFrom(desk, parse(desk.home).root)).toContain("too wide");
  expect(await rootFrom(desk, folder(desk.home, "notes"))).toBe(join(desk.home, "notes"));
  expect(await rootFrom(desk, desk.home, ["--project", desk.home])).toBe(desk.home);
});

test("a root reached through a symlink has the same daemon", async ({ desk }) => {
  const link = join(desk.folder, "link");
  symlinkSync(desk.project, link, "junction");
  await desk.call("canvas_add_text", { content: "direct" });
  await desk.cli("call", "canvas_add_text", '{"content":"linked"}', "--project", link);
  expect(cardTexts(desk)).toEqual(["direct", "linked"]);
  expect(desk.daemons()).toHaveLength(1);
});

test("a moved project keeps its history, even from under its daemon, and a copy gets its own", async ({ desk }) => {
  const { details } = await desk.call("canvas_add_text", { content: "before the move" });
  if (process.platform === "win32") await desk.stop();
  const moved = join(folder(desk.folder, "elsewhere"), "renamed");
  renameSync(desk.project, moved);
  const copy = join(desk.folder, "copy");
  cpSync(moved, copy, { recursive: true });

  expect(await toolsInHistory(desk, copy)).not.toContain("canvas_add_text");
  expect(await toolsInHistory(desk, moved)).toContain("canvas_add_text");
  expect(await desk.run(["undo", String(details.receipt)], { cwd: moved })).toMatchObject({ code: 0 });
  expect(cardTexts(desk, join(copy, "board.canvas"))).toEqual(["before the move"]);
});

test("a copy put where a renamed project stood does not take its history", async ({ desk }) => {
  await desk.call("canvas_add_text", { content: "one" });
  await desk.stop();
  const renamed = join(desk.folder, "old");
  renameSync(desk.project, renamed);
  cpSync(renamed, desk.project, { recursive: true });
  expect(await toolsInHistory(desk, desk.project)).not.toContain("canvas_add_text");
  expect(await toolsInHistory(desk, renamed)).toContain("canvas_add_text");
});

test("a linked worktree shares its checkout's daemon and board, and relative paths start in the worktree", async ({
  desk,
}) => {
  const worktree = addWorktree(desk);
  const client = await desk.mcp({ cwd: folder(worktree, "src") });
  expect((await client.call("file_write", { path: "plan.md", content: "in the worktree" })).isError).toBe(false);
  await client.call("canvas_add_text", { content: "shared" });
  await desk.run(["call", "file_write", '{"path":"notes.md","content":"from its shell"}'], { cwd: worktree });

  expect(desk.read("../feature/plan.md")).toBe("in the worktree");
  expect(desk.read("../feature/notes.md")).toBe("from its shell");
  expect(cardTexts(desk)).toEqual(["shared"]);
  expect(desk.daemons()).toMatchObject([{ projectRoot: desk.project }]);
});

test("A4: a .git file that claims another project's worktree joins nothing", async ({ desk }) => {
  addWorktree(desk);
  const impostor = folder(desk.folder, "download");
  writeFileSync(join(impostor, ".git"), `gitdir: ${join(desk.project, ".git/worktrees/feature")}\n`);
  expect(await rootFrom(desk, impostor)).toBe(impostor);
});
