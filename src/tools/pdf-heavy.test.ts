import { expect, test } from "vitest";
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
  expect(await hits("unjudged")).toEqual([]);
});
