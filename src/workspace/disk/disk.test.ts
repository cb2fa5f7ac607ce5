import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestWorkspace } from "../testing/workspace.ts";
import { Disk, statOnceRefilled } from "./disk.ts";
import { ifReachable } from "./paths.ts";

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

test.runIf(process.platform === "linux")("saving a large file leaves none of its older versions open", async () => {
  const real = join(openTestWorkspace({ "a.md": "" }).projectRoot, "a.md");
  const disk = new Disk();
  for (const letter of "abc") {
    disk.stage(real, [Buffer.alloc(2 ** 20, letter)]);
    disk.replace(real);
  }
  const open = () =>
    fs.readdirSync("/proc/self/fd").map((id) => ifReachable(() => fs.readlinkSync(`/proc/self/fd/${id}`)));
  await expect.poll(open).not.toContain(`${real} (deleted)`);
  expect(fs.readFileSync(real, "utf8")).toBe("c".repeat(2 ** 20));
});
