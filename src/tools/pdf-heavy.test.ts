import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { JobThread, TimedOut } from "../workspace/job-thread.ts";
import { makePdf, pageSaying } from "../workspace/pdf/testing/pdfs.ts";
import { openTestDesk } from "./testing/desk.ts";

/** Its words are judged by drawing it, and a million fills of the whole page take many minutes. */
const ENDLESS = {
  ...pageSaying("unjudged"),
  grouped: "0 0 m 612 9 l 600 792 l 9 780 l f ".repeat(1000),
  drawn: `${"/Group Do ".repeat(1000)} BT /F 10 Tf 1 0 0 -1 500 750 Tm (unjudged) Tj ET`,
};

test("a page that takes too long is refused alone, and holds up no other call", { tags: "slow" }, async () => {
  const desk = openTestDesk({ "a.pdf": makePdf([pageSaying("heron first"), ENDLESS, pageSaying("heron last")]) });
  const link = (page) => desk.link({ kind: "region", path: "a.pdf", page });
  const hits = async (query) => (await desk.call("knowledge_query", { query })).details.hits;
  let isDone = false;
  const reading = desk.call("file_read", { path: "a.pdf" }).finally(() => {
    isDone = true;
  });
  await hits("heron");
  expect((await desk.call("link_read", { link: link(3) })).text).toContain("heron last");
  expect(isDone).toBe(false);

  const { text } = await reading;
  expect(text).toMatch(/heron first\n\n\[Page 2\] \(not read: .*more than 15 seconds\.\)\n\n\[Page 3\]\nheron last/);
  expect(text).not.toContain("unjudged");
  await expect.poll(() => hits("heron"), { timeout: 30_000 }).toHaveLength(2);
  const { details } = await desk.call("knowledge_query", { query: "unjudged" });
  expect(details).toMatchObject({
    hits: [],
    notes: [expect.stringContaining("Not searched whole: a.pdf (page 2 left out).")],
  });
});

const notesOf = async (desk, args) => (await desk.call("knowledge_query", { query: "heron", ...args })).details.notes;

test("P5, P8: search names the PDFs that it could not read, of those that the caller may search", async () => {
  const good = makePdf([pageSaying("heron")]);
  const desk = openTestDesk({ "a/broken.pdf": "No PDF", "b/good.pdf": good, "b/page.md": "heron\n" });
  const named = [expect.stringContaining("Not searched whole: a/broken.pdf (all left out).")];
  await expect.poll(() => notesOf(desk)).toEqual(named);
  await desk.restart();
  await expect.poll(() => notesOf(desk)).toEqual(named);
  expect(await notesOf(desk, { path: "b" })).toEqual([]);
  const underWay = notesOf(desk);
  await setImmediate();
  desk.workspace.fence.set([{ kind: "whole", path: "b/good.pdf" }]);
  expect(await underWay).toEqual([]);
  expect(await notesOf(desk)).toEqual([]);
  desk.workspace.fence.set([{ kind: "whole", path: "a/broken.pdf" }]);
  expect(await notesOf(desk)).toEqual(named);
  desk.workspace.fence.lift();
  desk.write("a/broken.pdf", good);
  await expect.poll(() => notesOf(desk)).toEqual([]);
});

test("a page that ran out of time once, as on a busy machine, is searched after all", async () => {
  const { run } = JobThread.prototype;
  let isBusy = true;
  const spy = vi.spyOn(JobThread.prototype, "run").mockImplementation(function (job, ...rest) {
    if (!isBusy || job.kind !== "page" || job.region.page !== 2) return run.call(this, job, ...rest);
    isBusy = false;
    return Promise.reject(new TimedOut("Reading", 15_000));
  });
  onTestFinished(() => spy.mockRestore());
  const desk = openTestDesk({ "a.pdf": makePdf([pageSaying("egret"), pageSaying("heron")]) });
  await expect.poll(() => notesOf(desk)).toEqual([expect.stringContaining("a.pdf (page 2 left out)")]);
  const answer = async () => (await desk.call("knowledge_query", { query: "heron" })).details;
  await expect.poll(answer).toMatchObject({ hits: [expect.anything()], notes: [] });
});
