import { expect, test } from "vitest";
import { Refusal } from "../../model/errors.ts";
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
