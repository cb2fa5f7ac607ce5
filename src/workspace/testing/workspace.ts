import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { FINE_TICK_MS } from "../disk/disk.ts";
import { Workspace } from "../workspace.ts";

/** The disk cannot prove the move of a file that was met within a tick of its birth, and its clock lags by up to one. */
function ageFiles(madeAt) {
  const left = madeAt + FINE_TICK_MS * 1.5 - performance.now();
  if (left > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, left);
}

/** A real workspace on a temporary project called `project`. It is closed and removed when the test ends. */
export function openTestWorkspace(files = {}, { home: otherHome, ...options } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "onlythis-")));
  const [projectRoot, home] = [join(folder, "project"), otherHome ?? join(folder, "home")];
  const stateFolder = join(home, "projects", "test");
  for (const each of [projectRoot, stateFolder]) mkdirSync(each, { recursive: true });
  const write = (path, content) => {
    mkdirSync(dirname(join(projectRoot, path)), { recursive: true });
    writeFileSync(
      join(projectRoot, path),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, "\t"),
    );
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  const madeAt = performance.now();
  const open = () => new Workspace({ id: "test", projectRoot, stateFolder, home, ...options });
  const project = {
    folder,
    projectRoot,
    stateFolder,
    write,
    workspace: open(),
    read: (path) => readFileSync(join(projectRoot, path), "utf8"),
    /** Stops, runs `whileDown`, and opens the same project again. */
    async restart(whileDown = () => {}) {
      await project.workspace.close();
      whileDown();
      project.workspace = open();
    },
    async close() {
      await project.workspace.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  onTestFinished(project.close);
  if (Object.keys(files).length > 0) ageFiles(madeAt);
  return project;
}
