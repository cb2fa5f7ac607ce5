import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { moveEntry, trashEntry } from "./entries.ts";
import { openTestWorkspace } from "./testing/workspace.ts";

// A disk that keeps the case of names and ignores it in look-ups. A real one takes root to mount.
vi.mock("node:fs", async (original) => {
  const { default: fs } = await original();
  const { dirname, basename, join } = await import("node:path");
  const listed = (path) => {
    if (typeof path !== "string" || fs.existsSync(path)) return path;
    const [folder, name] = [listed(dirname(path)), basename(path)];
    const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
    return join(folder, names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
  };
  const blind = { ...fs };
  for (const call of ["stat", "lstat", "readFile", "open", "opendir", "readdir", "rename", "exists", "access"])
    blind[`${call}Sync`] = (path, ...rest) => fs[`${call}Sync`](listed(path), ...rest);
  // Linux gives a path back in the case in which it was asked for.
  const native = (path) => {
    const real = fs.realpathSync.native(listed(path));
    return process.platform === "linux" && real.toLowerCase() === path.toLowerCase() ? path : real;
  };
  blind.realpathSync = Object.assign((path) => fs.realpathSync(path), { native });
  return { ...blind, default: blind };
});

async function open() {
  const { workspace, projectRoot } = openTestWorkspace({ "docs/plan.md": "one\n" });
  await sleep(15);
  workspace.tree.start();
  await workspace.tree.settled();
  workspace.fence.set([{ kind: "whole", path: "docs/plan.md" }]);
  return { workspace, real: (path) => join(projectRoot, path) };
}

test.each([
  ["another program", "docs/plan.md", "docs/Plan.md", "docs/Plan.md"],
  ["another program", "docs", "Docs", "Docs/plan.md"],
  ["the person", "docs/plan.md", "docs/Plan.md", "docs/Plan.md"],
  ["the person", "docs", "Docs", "Docs/plan.md"],
])("P9: on a case-blind disk, %s renames %s to %s and leaves no ghost", async (who, from, to, now) => {
  const { workspace, real } = await open();
  if (who === "the person") await moveEntry(workspace, from, to, "move");
  else renameSync(real(from), real(to));
  expect(existsSync(real("docs/plan.md"))).toBe(true);
  await expect.poll(() => [...workspace.tree.files()]).toEqual([now]);
  expect(workspace.documents.find("docs/plan.md")).toBeUndefined();
  expect(workspace.fence.held().map(({ path }) => path)).toEqual([now]);
  expect([...workspace.log.heads.livePages()].flat().map(({ path }) => path)).toEqual([now]);
  for (const old of [from, "docs/plan.md"])
    await expect(trashEntry(workspace, old, old)).rejects.toThrow("does not exist");
  expect(workspace.documents.read(now).text).toBe("one\n");
});
