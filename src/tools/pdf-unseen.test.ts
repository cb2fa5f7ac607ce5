import { expect, test } from "vitest";
import { pdfs } from "../workspace/pdf/pdfs.ts";
import { makePdf } from "../workspace/pdf/testing/pdfs.ts";
import { openTestDesk } from "./testing/desk.ts";

const say = (text, { x = 100, y = 100, size = 10, font = "F" } = {}) =>
  `BT /${font} ${size} Tf 1 0 0 -1 ${x} ${y} Tm (${text}) Tj ET`;
const SECRET = say("secret 42");
const BOX = "98 88 60 16 re f";
const SCAN = "q 612 0 0 792 0 0 cm /Scan Do Q";
const SHOWN = [{ text: "shown", x: 72, y: 50 }];

async function read(drawn, page = {}, box?) {
  const { onDisk } = openTestDesk({ "a.pdf": makePdf([{ drawn, ...page }]) }).workspace.documents.read("a.pdf");
  const { text, unseenWords } = await pdfs.textIn(onDisk, { page: 1, box });
  return [text, unseenWords];
}

test.for(
  Object.entries({
    invisible: `3 Tr ${SECRET}`,
    transparent: `/Clear gs ${SECRET}`,
    tiny: say("secret 42", { size: 0.5 }),
    clipped: `0 0 50 50 re W n ${SECRET}`,
    "in a hidden layer": `/OC /Off BDC ${SECRET} EMC`,
    "white on white": `1 g ${SECRET}`,
    "nearly white on white": `0.99 g ${SECRET}`,
    "black on black": `${BOX} ${SECRET}`,
    "under a black box": `${SECRET} ${BOX}`,
    "under a white box": `${SECRET} 1 g ${BOX}`,
    "under a box that its tips stick out of": `${SECRET} 98 94.6 60 9 re f`,
    "under a marker's stroke": `${SECRET} 14 w 95 97 m 160 97 l S`,
    "under a small picture": `${SECRET} q 60 0 0 16 98 88 cm /Scan Do Q`,
    "read by OCR from what is now blacked out": `${SCAN} ${BOX} 3 Tr ${SECRET}`,
    "under a picture on a slide's background": `${SCAN} ${SECRET} q 60 0 0 16 98 88 cm /Scan Do Q`,
  }),
)("P1: text that is %s is left out and counted", async ([, drawn]) => {
  for (const rotate of [0, 90]) expect(await read(drawn, { words: SHOWN, rotate, margin: 20 })).toEqual(["shown", 2]);
});

test.for(
  Object.entries({
    "white on black": `${BOX} 1 g ${SECRET}`,
    pale: `0.9 g ${SECRET}`,
    outlined: `1 Tr ${SECRET}`,
    "struck out": `${SECRET} 98 96.5 60 1 re f`,
    "covered and drawn again": `${SECRET} 1 g ${BOX} 0 g ${SECRET}`,
    "read by OCR, over the scan": `${SCAN} 3 Tr ${SECRET}`,
    "read by OCR, behind the scan": `${SECRET} ${SCAN}`,
    "read by OCR, behind a scan in strips": `${SECRET} ${[0, 264, 528].map((y) => `q 612 0 0 264 0 ${y} cm /Scan Do Q`).join(" ")}`,
  }),
)("P1: text that is %s is given", async ([, drawn]) => {
  expect(await read(drawn)).toEqual(["secret 42", 0]);
});

test("P1: a thin sign is seen wherever it falls among the pixels", async () => {
  const signs = Array.from({ length: 30 }, (_, at) => say("-", { y: 100 + 12.13 * at, size: 4 }));
  expect((await read(`0.7 g ${signs.join(" ")}`))[1]).toBe(0);
});

test("P1: a sign that is mostly the gap between its strokes is seen", async () => {
  const signs = [12, 24, 48, 96].map((size) => say("= : ...", { y: 4 * size, size }));
  expect((await read(`1 0.6 0 rg ${signs.join(" ")}`))[1]).toBe(0);
});

test("P1: white text is seen on a black glyph, but not over a line of words", async () => {
  const digit = `1 g ${say("7", { x: 187, y: 277 })}`;
  expect(await read(`${say(".", { y: 300, size: 300 })} ${digit}`)).toEqual([expect.stringContaining("7"), 0]);
  expect(await read(`${say("MMMMMMMMMM", { x: 99, size: 12 })} 1 g ${SECRET}`)).toEqual(["MMMMMMMMMM", 2]);
});

test("P1: a small picture does not make a scan of the group that it is in", async () => {
  const grouped = `${SECRET} q 60 0 0 16 98 88 cm /Scan Do Q 0 0 1 1 re 600 780 1 1 re f`;
  expect(await read("/Group Do", { grouped, words: SHOWN })).toEqual(["shown", 2]);
});

test("P1: words that stand for the glyphs of a group are read where the group is", async () => {
  const grouped = `/Span << /ActualText (Small) >> BDC ${say("SMALL", { size: 20 })} EMC`;
  const placed = "q 0.5 0 0 0.5 200 300 cm /Group Do Q";
  for (const rotate of [0, 90]) {
    const page = { grouped, rotate, margin: 20 };
    expect(await read(placed, page, { x: 245, y: 335, width: 40, height: 20 })).toEqual(["Small", 0]);
    expect(await read(placed, page, { x: 0, y: 0, width: 240, height: 792 })).toEqual(["", 0]);
    expect(await read(`${placed} 245 335 40 20 re f`, page)).toEqual(["", 1]);
  }
});

test("P1: text does not vouch for other text in its place, and a covered word leaves the rest of its line", async () => {
  expect(await read(`${SECRET} ${BOX} 1 g ${say("REDACTED", { x: 101 })}`)).toEqual(["REDACTED", 2]);
  expect(await read(`${say("plain words", { x: 101 })} 3 Tr ${SECRET}`)).toEqual(["plain words", 2]);
  const line = `${say("pay Smith 12345 now")} 122 88 34 16 re f 171 88 20 16 re f`;
  expect(await read(line)).toEqual(["pay now", 2]);
  expect(await read(line, {}, { x: 90, y: 80, width: 68, height: 30 })).toEqual(["pay", 1]);
});

test("P1, P5: an agent is told of unseen text, and cannot read or find it", async () => {
  const desk = openTestDesk({ "a.pdf": makePdf([{ words: SHOWN, drawn: `${SECRET} ${BOX}` }]) });
  const link = desk.link({ kind: "region", path: "a.pdf", page: 1 });
  for (const { text } of [await desk.call("link_read", { link }), await desk.call("file_read", { path: "a.pdf" })]) {
    expect(text).toContain("shown\n(Left out: 2 words of hidden or covered text");
    expect(text).not.toContain("secret");
  }
  const hits = async (query) => (await desk.call("knowledge_query", { query })).details.hits;
  await expect.poll(() => hits("shown"), { timeout: 20_000 }).toHaveLength(1);
  expect(await hits("secret")).toEqual([]);
});

test.for([
  ["FED CBA", "אבג דהו"],
  ["!IHG big apple (FED) 1,250 CBAJK", "ךיאבג 1,250 (דהו) big apple זחט!"],
  ["he said FED CBA and left", "he said אבג דהו and left"],
])("a line that is drawn as “%s” is read in its order", async ([drawn, expected]) => {
  const lines = [100, 114].map((y) => say(drawn, { y, font: "Hebrew" })).join(" ");
  for (const turned of [0, 90, 180]) expect(await read(lines, { turned })).toEqual([`${expected}\n${expected}`, 0]);
});
