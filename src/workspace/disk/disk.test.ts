import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestWorkspace } from "../testing/workspace.ts";
import { statOnceRefilled } from "./disk.ts";

test("W7: a file that is emptied before its time is set is waited for", () => {
  const real = join(openTestWorkspace({ "a.md": "" }).projectRoot, "a.md");
  fs.utimesSync(real, 1, 1);
  const emptied = fs.statSync(real, { bigint: true });
  fs.writeFileSync(real, "saved");
  const spies = [
    vi.spyOn(fs, "statSync").mockReturnValueOnce(emptied),
    vi.spyOn(Date, "now").mockReturnValue(Date.now()),
  ];
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
  });
  expect(statOnceRefilled(real).size).toBe(5n);
});
