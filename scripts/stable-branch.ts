import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const BRANCH = "refs/heads/stable";

/**
 * Commits `folder` as the whole of the `stable` branch and pushes it to `remote`. It uses an index of its own, so the
 * checkout is not touched. Gives the new commit, or nothing if the branch was already built from this one.
 */
export function publishStable(repository: string, folder: string, remote: string): string | undefined {
  const scratch = mkdtempSync(join(tmpdir(), "onlythis-stable-"));
  const git = (args: string[], env = {}) =>
    execFileSync("git", args, { cwd: repository, encoding: "utf8", env: { ...process.env, ...env } }).trim();
  try {
    if (git(["status", "--porcelain"])) throw new Error("The checkout has uncommitted changes. Commit or stash them.");
    const subject = `Build ${git(["rev-parse", "HEAD"])}`;
    const parents: string[] = [];
    if (git(["ls-remote", "--", remote, BRANCH])) {
      git(["fetch", "--quiet", "--", remote, BRANCH]);
      if (git(["log", "-1", "--format=%s", "FETCH_HEAD"]) === subject) return undefined;
      parents.push("-p", git(["rev-parse", "FETCH_HEAD"]));
    }

    const ownIndex = { GIT_INDEX_FILE: join(scratch, "index"), GIT_DIR: git(["rev-parse", "--absolute-git-dir"]) };
    git(["-C", folder, "--work-tree=.", "add", "--all", "--force"], ownIndex);
    const commit = git(["commit-tree", git(["write-tree"], ownIndex), ...parents, "-m", subject]);
    git(["push", "--quiet", "--", remote, `${commit}:${BRANCH}`]);
    return commit;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
