import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestWorkspace } from "../testing/workspace.ts";

test.for(["deleted", "emptied"])("reads of many files that were %s in a busy folder do not each wait", (how) => {
  const paths = Array.from({ length: 100 }, (_, n) => `busy/${n}.md`);
  const { workspace, projectRoot, write } = openTestWorkspace(Object.fromEntries(paths.map((path) => [path, path])));
  for (const path of paths) workspace.documents.find(path);
  for (const path of paths) {
    if (how === "deleted") rmSync(join(projectRoot, path));
    else write(path, "");
  }
  const waits = vi.spyOn(Atomics, "wait");
  onTestFinished(() => waits.mockRestore());
  const waitedFor = paths.filter((path) => {
    waits.mockClear();
    utimesSync(join(projectRoot, "busy"), new Date(), new Date());
    expect(workspace.documents.find(path)?.text).toBe(how === "deleted" ? undefined : "");
    return waits.mock.calls.length > 0;
  });
  expect(waitedFor.length).toBeGreaterThan(0);
  expect(waitedFor.length).toBeLessThan(25);
});
