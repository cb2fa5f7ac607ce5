import { expect, test, vi } from "vitest";
import { openTestDesk } from "../../tools/testing/desk.ts";
import { inPauses } from "../../tools/testing/pauses.ts";
import { requests } from "./index.ts";

test("P8: questions about strays that come while one is worked out share one later answer", async () => {
  const paths = Array.from({ length: 20 }, (_, index) => `${index}.md`);
  const desk = openTestDesk({ "in.md": "In.\n" });
  const { workspace } = desk;
  workspace.fence.set([{ kind: "whole", path: "in.md" }]);
  const receipts = [...new Set(paths.map((path) => desk.outside(path, "Stray.\n")))];
  await Promise.resolve();
  const ask = async () => (await requests["history.net"]({ receipts }, { workspace })).paths;
  const readings = vi.spyOn(workspace.log.steps, "reading");
  await ask();
  const perAnswer = readings.mock.calls.length;

  const later = [];
  inPauses(() => later.push(ask()) === 10);
  expect(await ask()).toEqual(paths);
  expect(await Promise.all(later)).toEqual(Array(10).fill(paths));
  expect(readings).toHaveBeenCalledTimes(3 * perAnswer);
});
