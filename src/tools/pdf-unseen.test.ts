import { expect, test } from "vitest";
import { pdfs } from "../workspace/pdf/pdfs.ts";
import { makePdf } from "../workspace/pdf/testing/pdfs.ts";
import { openTestDesk } from "./testing/desk.ts";

const say = (text, { x = 100, y = 100, size = 10, font = "F" } = {}) =>
  `BT /${font} ${size} Tf 1 0 0 -1 ${x} ${y} Tm (${text}) Tj ET`;
const SECRET = say("secret 42");
const BOX = "98 88 60 16 re f";
const SCAN = "q 612 0 0 792 0 0 cm /Scan Do Q";
const BLOCKS = say("AAAAAAAAA", { font: "Block" });
/** A row of `■`, set so close that they touch. */
const squares = (text = "nnnnn") => `q -1.1 Tc ${say(text, { font: "Signs", x: 97, y: 102.5, size: 18 })} Q`;
/** Light paper, with a grain that is as strong as the palest letters. */
const GRAIN = Array.from({ length: 60 * 16 }, (_, at) => (235 + (((at * at * 7919) >> 4) % 21)).toString(16)).join("");
const times = (count, each) => Array.from({ length: count }, (_, at) => each(at)).join(" ");
const STRIPS = times(16, (at) => `98 ${88 + at} 60 1.2 re f`);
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
    "black on a black gradient": `/Pattern cs /Dark scn ${BOX} 0 g ${SECRET}`,
    "grey on the same grey": `0.6 g ${BOX} ${SECRET}`,
    "invisible over a gradient": `/Pattern cs /Pale scn ${BOX} 3 Tr ${SECRET}`,
    "invisible over blank, grainy paper": `q 60 0 0 16 98 88 cm BI /W 60 /H 16 /CS /G /BPC 8 /F /AHx ID ${GRAIN}> EI Q 3 Tr ${SECRET}`,
    "black in a difference blend": `/Difference gs ${SECRET}`,
    "under a black box": `${SECRET} ${BOX}`,
    "under a box of thin strips": `${SECRET} ${STRIPS}`,
    "black on a box of thin strips": `${STRIPS} ${SECRET}`,
    "under upright white strips": `${SECRET} 1 g ${times(60, (at) => `${98 + at} 88 1.2 16 re f`)}`,
    "under slanting strokes of a pen": `${SECRET} 1.5 w ${times(80, (at) => `${85 + at} 88 m ${100 + at} 104 l S`)}`,
    "small, under one thin bar": `${say("secret 42", { size: 2 })} 98 98.3 60 2 re f`,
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
    "in a pale gradient": `/Pattern cs /Pale scn ${SECRET}`,
    "invisible, on its own letters in a pale gradient": `q 7 Tr ${SECRET} /Pattern cs /Pale scn ${BOX} Q /Clear gs ${SECRET}`,
    "white in a difference blend": `/Difference gs 1 g ${SECRET}`,
    outlined: `1 Tr ${SECRET}`,
    "on ruled paper": `0.7 G 0.5 w ${times(20, (at) => `${98 + 3 * at} 88 m ${98 + 3 * at} 104 l S`)} ${SECRET}`,
    "struck out": `${SECRET} 98 96.5 60 1 re f`,
    "covered and drawn again": `${SECRET} 1 g ${BOX} 0 g ${SECRET}`,
    "read by OCR, over the scan": `${SCAN} 3 Tr ${SECRET}`,
    "read by OCR, behind the scan": `${SECRET} ${SCAN}`,
    "read by OCR, behind a scan in strips": `${SECRET} ${[0, 264, 528].map((y) => `q 612 0 0 264 0 ${y} cm /Scan Do Q`).join(" ")}`,
  }),
)("P1: text that is %s is given", async ([, drawn]) => {
  expect(await read(drawn)).toEqual(["secret 42", 0]);
});

test.for(
  Object.entries({
    "squares drawn over it": `${SECRET} ${squares()}`,
    "squares drawn before it": `${squares()} ${SECRET}`,
    "white squares": `${SECRET} 1 g ${squares()}`,
    "squares with seams between them": `${SECRET} ${squares().replace("-1.1 Tc", "-0.8 Tc")}`,
    "blocks in a font that only the pane has": `${SECRET} ${BLOCKS}`,
    "blocks in its own piece of text": "BT /Block 10 Tf 1 0 0 -1 100 100 Tm [(secret 42) 5400 (AAAAAAAAA)] TJ ET",
    "one giant dash that its tips stick out of": `${SECRET} ${say("-", { x: 60, y: 155, size: 210 })}`,
    "dashes with a thick outline": `${SECRET} 1 Tr 12 w ${say("---------")}`,
    "letters that are typed over and over": `${SECRET} ${Array.from({ length: 24 }, (_, at) => say("MWNHBXEMWN".slice(at % 3), { x: 92 + 0.5 * at, y: 101 + (at % 3), size: 16 })).join(" ")}`,
    "squares on a scan, which OCR has read": `${SCAN} q 3 Tr ${SECRET} Q ${squares()}`,
  }),
)("P1: text that is blotted out by %s is left out", async ([, drawn]) => {
  for (const page of [
    { drawn },
    { drawn, rotate: 90 },
    { drawn, turned: 90 },
    { drawn: "/Group Do", grouped: drawn },
  ]) {
    const [text, unseenWords] = await read(page.drawn, page);
    expect(text).not.toMatch(/[secrt42]/);
    expect(unseenWords).toBeGreaterThan(0);
  }
});

test("P1: a bar of glyphs takes only its own word, and other text in a word's place takes none", async () => {
  const bar = `q -1.1 Tc ${say("nnn", { font: "Signs", x: 121, y: 102.5, size: 17 })} Q`;
  expect(await read(`${say("pay Smith 12345")} ${bar}`)).toEqual([expect.stringMatching(/^pay 12345\W*$/), 1]);
  const line = say("I fill a list - HELLO, 1.5");
  const stamp = `q 0.8 g ${say("DRAFT", { x: 95, y: 115, size: 60 })} Q`;
  for (const drawn of [`${stamp} ${line}`, `${line} ${say("__________", { y: 96 })}`])
    expect(await read(drawn)).toEqual([expect.stringContaining("I fill a list - HELLO, 1.5"), 0]);
  const ring = say("O", { x: 0, y: 240, size: 500 });
  expect(await read(`${SCAN} ${ring} 3 Tr ${SECRET}`)).toEqual([expect.stringContaining("secret 42"), 0]);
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
