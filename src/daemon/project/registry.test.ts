import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { knownProjects, projectAt, register } from "./registry.ts";

let folder: string;

beforeEach(() => {
  folder = realpathSync.native(mkdtempSync(join(tmpdir(), "onlythis-registry-")));
  vi.stubEnv("ONLYTHIS_HOME", join(folder, "home"));
  return () => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  };
});

/** Makes the folder if need be, and registers it as a daemon would. Gives its id. */
function serve(name: string): string {
  mkdirSync(join(folder, name), { recursive: true });
  const project = projectAt(join(folder, name));
  mkdirSync(project.stateFolder, { recursive: true });
  register(project);
  return project.id;
}

test("a new folder at the path that a project has left is another project", () => {
  const id = serve("a");
  renameSync(join(folder, "a"), join(folder, "b"));
  expect(serve("b")).toBe(id);
  expect(serve("a")).not.toBe(id);
});

test("a folder restored at its path keeps its state", () => {
  const id = serve("a");
  rmSync(join(folder, "a"), { recursive: true });
  expect(serve("a")).toBe(id);
});

test("a folder that moved and left a symlink behind keeps its state", () => {
  const id = serve("a");
  renameSync(join(folder, "a"), join(folder, "b"));
  symlinkSync(join(folder, "b"), join(folder, "a"), "junction");
  expect(serve("b")).toBe(id);
});

test("a second place with the fingerprint of a project that still stands is a copy", () => {
  const id = serve("a");
  // A snapshot needs a file system that has them. To `stat`, an unresolved link looks the same.
  symlinkSync(join(folder, "a"), join(folder, "snapshot"), "junction");
  expect(projectAt(join(folder, "snapshot")).id).not.toBe(id);
  expect(knownProjects()).toHaveLength(1);
});
