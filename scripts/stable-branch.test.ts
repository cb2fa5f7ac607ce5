import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { publishStable } from "./stable-branch.ts";

let folder: string;
const git = (repository: string, ...args: string[]) =>
  execFileSync("git", args, { cwd: join(folder, repository), encoding: "utf8" }).trim();
const publish = () => publishStable(join(folder, "work"), join(folder, "work/dist/marketplace"), "origin");

function write(path: string, text: string) {
  mkdirSync(dirname(join(folder, "work", path)), { recursive: true });
  writeFileSync(join(folder, "work", path), text);
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "stable-"));
  vi.stubEnv("GIT_CONFIG_GLOBAL", devNull);
  for (const role of ["AUTHOR", "COMMITTER"]) {
    vi.stubEnv(`GIT_${role}_NAME`, "test");
    vi.stubEnv(`GIT_${role}_EMAIL`, "test@example.com");
  }
  git(".", "init", "--quiet", "--bare", "origin");
  git(".", "init", "--quiet", "work");
  git("work", "remote", "add", "origin", join(folder, "origin"));
  write(".gitignore", "dist\n");
  git("work", "add", ".");
  git("work", "commit", "--quiet", "-m", "first");
  write("dist/marketplace/.claude-plugin/marketplace.json", "{}");
  write("dist/marketplace/plugins/dist/old.js", "old");
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test("stable holds the build and nothing else, and the checkout is untouched", () => {
  const head = git("work", "rev-parse", "HEAD");
  publish();
  expect(git("origin", "ls-tree", "-r", "--name-only", "stable")).toBe(
    ".claude-plugin/marketplace.json\nplugins/dist/old.js",
  );
  expect(git("work", "rev-parse", "HEAD")).toBe(head);
  expect(git("work", "status", "--porcelain")).toBe("");
});

test("each source commit adds one commit on top, without the files that are gone", () => {
  const first = publish();
  expect(publish()).toBeUndefined();

  git("work", "commit", "--quiet", "--allow-empty", "-m", "second");
  rmSync(join(folder, "work/dist/marketplace/plugins/dist/old.js"));
  write("dist/marketplace/plugins/dist/new.js", "new");
  const second = publish();
  expect(git("origin", "rev-list", "stable")).toBe(`${second}\n${first}`);
  expect(git("origin", "ls-tree", "-r", "--name-only", "stable", "plugins")).toBe("plugins/dist/new.js");
});

test("uncommitted work is not published", () => {
  write("draft.ts", "");
  expect(publish).toThrow("uncommitted changes");
  expect(git("origin", "branch", "--list")).toBe("");
});
