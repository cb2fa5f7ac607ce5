import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestWorkspace } from "../testing/workspace.ts";

const NAMES = ["a.ts", "a.log", "keep.log", "B.LOG", "a.tmp", "local.ts", "mine.ts", "top.ts", "é [1].ts"];
const FOLDERS = ["", "build/", "src/", "src/build/", "src/build/deep/", "dist/", "inner/", "inner/build/"];
const PATHS = FOLDERS.flatMap((folder) => NAMES.map((name) => folder + name));

/** The project is a folder inside a checkout, and `inner` is a checkout of its own. */
function openCheckout() {
  const project = openTestWorkspace({
    ...Object.fromEntries(PATHS.map((path) => [path, "text"])),
    "../.gitignore": "*.log\nbuild/\n/top.ts\n/project/src/top.ts\n",
    "../user/.config/git/ignore": "*.tmp\ndist/\n",
    "../user/other-ignore": "mine.ts\n",
    ".gitignore": "!keep.log\n!dist/\n",
    "src/.gitignore": "!build/\n",
    "inner/.gitignore": "a.ts\n",
  });
  vi.stubEnv("HOME", join(project.folder, "user"));
  vi.stubEnv("XDG_CONFIG_HOME", "");
  vi.stubEnv("GIT_CONFIG_GLOBAL", undefined);
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  onTestFinished(() => vi.unstubAllEnvs());
  const git = (folder, ...args) =>
    execFileSync("git", args, { cwd: join(project.projectRoot, folder), encoding: "utf8", stdio: "pipe" });
  for (const folder of ["..", "inner"]) git(folder, "init");
  project.write("../.git/info/exclude", "local.ts\n");
  git("", "add", "-f", "a.log", "build/a.ts");
  const shownByGit = (folder) =>
    git(folder, "ls-files", "-zco", "--exclude-standard")
      .split("\0")
      .map((path) => join(folder, path));
  return Object.assign(project, {
    git,
    async expectToAgree() {
      const shown = [...shownByGit(""), ...shownByGit("inner")];
      await Promise.resolve();
      const { access } = project.workspace;
      expect(PATHS.filter((path) => !access.isClosed(path))).toEqual(PATHS.filter((path) => shown.includes(path)));
      expect(PATHS.filter((path) => access.isListed(path, false))).toEqual(
        PATHS.filter((path) => shown.includes(path)),
      );
    },
  });
}

test("A2: what is ignored is what git ignores, also as its settings and its index change", async () => {
  const project = openCheckout();
  symlinkSync("../../user/other-ignore", join(project.projectRoot, "dist/.gitignore"));
  await project.expectToAgree();
  expect(project.workspace.access.isListed("build", true)).toBe(true);
  for (const change of [
    () => project.git("", "config", "--global", "core.excludesFile", "~/other-ignore"),
    () => project.git("", "config", "core.ignoreCase", "true"),
    () => project.git("", "add", "-f", "src/a.log"),
    () => project.git("", "rm", "--cached", "a.log"),
    () => project.write("../.gitignore", "a.ts\n"),
  ]) {
    change();
    await project.expectToAgree();
  }
});

test("A2: a worktree has the excludes of its repository and an index of its own", () => {
  const { git, write, workspace, folder } = openCheckout();
  git("", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "one");
  git("", "worktree", "add", "../second");
  for (const name of ["local.ts", "project/local.ts", "a.ts"]) write(`../second/${name}`, "text");
  git("../second", "add", "-f", "local.ts");
  const root = workspace.access.addWorktree(join(folder, "second")).folder;
  const closed = ["local.ts", "project/local.ts", "a.ts"].filter((name) =>
    workspace.access.isClosed(`${root}/${name}`),
  );
  expect(closed).toEqual(["project/local.ts"]);
});

test("A2: a project inside an ignored folder is closed as git says, but still has a tree", () => {
  const { write, workspace } = openCheckout();
  write("../.gitignore", "project/\n");
  expect([workspace.access.isClosed("a.ts"), workspace.access.isListed("a.ts", false)]).toEqual([true, true]);
});

test("A4: asking git runs nothing that the project names, and writes nothing in .git", () => {
  const { git, workspace, folder } = openCheckout();
  const ran = join(folder, "ran");
  for (const key of ["core.fsmonitor", "core.pager", "pager.config", "pager.ls-files"])
    git("", "config", key, `touch ${ran} #`);
  const contents = () =>
    readdirSync(join(folder, ".git"), { recursive: true }).map((path) => [
      path,
      statSync(join(folder, ".git", path)).mtimeMs,
    ]);
  const before = contents();
  expect(["a.log", "src/a.log"].map((path) => workspace.access.isClosed(path))).toEqual([false, true]);
  expect([existsSync(ran), contents()]).toEqual([false, before]);
  git("", "ls-files");
  expect(existsSync(ran)).toBe(true);
});

test("A2: without git, every file of rules in its usual place still counts", () => {
  const { workspace } = openCheckout();
  vi.stubEnv("PATH", "/nowhere");
  expect(NAMES.filter((name) => workspace.access.isClosed(name))).toEqual(["a.log", "a.tmp", "local.ts"]);
});
