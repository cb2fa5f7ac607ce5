import { expect, test } from "vitest";
import { Refusal } from "../../model/errors.ts";
import { TimedOut } from "../job-thread.ts";
import { PageReader } from "./page-reader.ts";

function readerRefusing(codes) {
  const asked = [];
  const reader = new PageReader(async (page) => {
    asked.push(page);
    if (codes[page]) throw new Refusal(codes[page], "No.");
    return { text: `p${page}`, unseenWords: 0 };
  });
  const read = async (count) =>
    (await reader.upTo(count, Infinity)).texts.map((page) => page.refusal?.code ?? page.text);
  return { asked, read };
}

test("each page is read once and given in order, also one that was refused", async () => {
  const { asked, read } = readerRefusing({ 2: "TOO_LARGE", 30: "UNREADABLE" });
  const expected = Array.from({ length: 40 }, (_, at) => `p${at + 1}`)
    .with(1, "TOO_LARGE")
    .with(29, "UNREADABLE");
  expect([...(await Promise.all([read(40), read(40)])), await read(40)]).toEqual([expected, expected, expected]);
  expect(asked).toHaveLength(40);
});

test("after three pages that are too heavy, the rest are not tried", async () => {
  const { asked, read } = readerRefusing({ 1: "TOO_LARGE", 3: "TOO_LARGE", 4: "TOO_LARGE" });
  expect(await read(6)).toEqual(["TOO_LARGE", "p2", ...Array(4).fill("TOO_LARGE")]);
  expect(asked).toEqual([1, 2, 3, 4]);
});

test("P9: a PDF that changes while it is read is refused whole", async () => {
  await expect(readerRefusing({ 2: "CONFLICT" }).read(3)).rejects.toMatchObject({ code: "CONFLICT" });
});

test("a page that ran out of time is tried again by the next read, but only briefly", async () => {
  const limits = [];
  const reader = new PageReader(async (_page, ms) => {
    if (limits.push(ms) < 3) throw new TimedOut("Reading", ms ?? 15_000);
    return { text: "read", unseenWords: 0 };
  });
  const read = async () => (await reader.upTo(1, Infinity)).texts.map((page) => page.refusal?.message ?? page.text)[0];
  const refused = "Reading took more than 15 seconds.";
  expect(await read()).toBe(refused);
  expect(await Promise.all([read(), read()])).toEqual([refused, refused]);
  expect([await read(), await read()]).toEqual(["read", "read"]);
  expect(limits).toEqual([undefined, 2000, 2000]);
});
