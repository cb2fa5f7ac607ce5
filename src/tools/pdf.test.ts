import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { contains, inflate, overlaps } from "../model/board/geometry.ts";
import { LIMITS } from "../model/limits.ts";
import { moveEntry } from "../workspace/entries.ts";
import { Pdfs, pdfs } from "../workspace/pdf/pdfs.ts";
import { boxOfWord, makePdf, pageSaying, scanOf } from "../workspace/pdf/testing/pdfs.ts";
import { BLUE, decodeImage, RED } from "../workspace/pictures/testing/images.ts";
import { frame, openTestDesk } from "./testing/desk.ts";

const region = (path, page, box?) => ({ kind: "region", path, page, ...(box && { box }) });
const imagesIn = ({ content }) => content.filter(({ type }) => type === "image");
const TURNS = [0, 90, 180, 270].flatMap((rotate) => [0, 35].map((margin) => ({ rotate, margin })));

/** Look-alikes in rows and columns, which go on past each edge of the page. */
const gridOf = (page) =>
  Array.from({ length: 8 * 14 }, (_, at) => ({
    text: `w${page}n${String(at).padStart(3, "0")}`,
    x: (at % 8) * 50 - 43,
    y: Math.floor(at / 8) * 18 - 6,
  }));
const SHEET = { x: 0, y: 0, width: 300, height: 215 };

test("P1: a page or a region has each of its words and none from outside, however the page is turned or cropped", async () => {
  const desk = openTestDesk({
    "a.pdf": makePdf(TURNS.map((turn, at) => ({ ...SHEET, ...turn, words: gridOf(at + 1) }))),
  });
  const { onDisk } = desk.workspace.documents.read("a.pdf");
  const reader = new Pdfs();
  const side = (most) => fc.integer({ min: 1, max: most });
  const boxes = await fc.sample(fc.record({ x: side(280), y: side(200), width: side(200), height: side(150) }), {
    seed: 20,
    numRuns: 30,
  });
  let served = 0;
  for (let page = 1; page <= TURNS.length; page++)
    for (const box of [undefined, ...boxes]) {
      const { text, width, height } = await reader.textIn(onDisk, { page, box });
      expect({ width, height }).toEqual({ width: 300, height: 215 });
      const got = text.split(/\s+/).filter(Boolean);
      const names = (holds) => gridOf(page).flatMap((word) => (holds(boxOfWord(word)) ? word.text : []));
      const inside = names((word) => contains(box ?? SHEET, word) && contains(SHEET, word));
      // A character is where its middle is, so its outer half may cross the edge.
      const near = names((word) => contains(inflate(box ?? SHEET, 8), word) && overlaps(SHEET, word));
      expect(got).toEqual(expect.arrayContaining(inside));
      expect(near).toEqual(expect.arrayContaining(got));
      served += got.length;
    }
  expect(served).toBeGreaterThan(1000);
});

test("P1: the picture of a region has no pixel from outside it, however the page is turned or cropped", async () => {
  const box = { x: 40, y: 30, width: 100, height: 50 };
  const boxes = [
    { ...SHEET, rgb: [0, 0, 1] },
    { ...box, rgb: [1, 0, 0] },
  ];
  const desk = openTestDesk({ "a.pdf": makePdf(TURNS.map((turn) => ({ ...SHEET, ...turn, boxes }))) });
  for (let page = 1; page <= TURNS.length; page++) {
    const image = decodeImage(
      imagesIn(await desk.call("link_read", { link: desk.link(region("a.pdf", page, box)) }))[0],
    );
    expect([image.width, image.height, image.count(RED), image.count(BLUE)]).toEqual([400, 200, 400 * 200, 0]);
  }
});

test("a small region of a JPEG 2000 scan is as sharp as the scan", async () => {
  // Its columns are black and white by turns, so any lower resolution is grey.
  const scan = scanOf(readFileSync("src/workspace/pdf/testing/stripes.jp2"));
  const page = { width: 128, height: 128, drawn: "128 0 0 128 0 0 cm /Scan Do" };
  const desk = openTestDesk({ "a.pdf": makePdf([page], { scan }) });
  const link = desk.link(region("a.pdf", 1, { x: 20, y: 20, width: 10, height: 10 }));
  const image = decodeImage(imagesIn(await desk.call("link_read", { link }))[0]);
  expect([image.width, image.count([0, 0, 0, 255]), image.count([255, 255, 255, 255])]).toEqual([40, 800, 800]);
});

test("P1: the picture of a region has no pixel from outside it where the page is no whole number of points, as A4 is not", async () => {
  const box = { x: 500, y: 700, width: 90, height: 130 };
  const boxes = [
    { x: 0, y: 0, width: 600, height: 850, rgb: [1, 0, 0] },
    // PDFium widens a rectangle to whole pixels, so it is those around the box that would show.
    { ...box, x: box.x + box.width, rgb: [0, 0, 1] },
    { ...box, x: box.x - box.width, rgb: [0, 0, 1] },
  ];
  const desk = openTestDesk({ "a.pdf": makePdf([595.1, 595.4].map((width) => ({ width, height: 841.89, boxes }))) });
  for (const page of [1, 2]) {
    const [image] = imagesIn(await desk.call("link_read", { link: desk.link(region("a.pdf", page, box)) }));
    const { width, height, colorAt } = decodeImage(image);
    const corners = [0, width - 1].flatMap((x) => [0, height - 1].map((y) => colorAt(x, y)));
    expect(corners).toEqual([RED, RED, RED, RED]);
  }
});

test("a page that lies on its side or upside down is still read in order", async () => {
  const words = ["one", "two", "six", "ten"].map((text, at) => ({ text, x: 72 + 30 * (at % 2), y: at < 2 ? 72 : 90 }));
  const pages = [0, 90].flatMap((rotate) => [0, 90, 180, 270].map((turned) => ({ words, rotate, turned })));
  const { onDisk } = openTestDesk({ "a.pdf": makePdf(pages) }).workspace.documents.read("a.pdf");
  expect((await pdfs.pagesOf(onDisk)).texts.map(({ text }) => text)).toEqual(pages.map(() => "one two\nsix ten"));
  const corner = { x: 500, y: 715, width: 112, height: 77 };
  expect((await pdfs.textIn(onDisk, { page: 3, box: corner })).text).toBe("one");
});

test("a region leaves out and counts the words that it cuts, and gives the form fields that it holds", async () => {
  const desk = openTestDesk({ "a.pdf": makePdf([{ ...pageSaying("owes 1,000,000", "pays 5"), field: "Typed here" }]) });
  const read = (box?) => desk.call("link_read", { link: desk.link(region("a.pdf", 1, box)) });
  const part = await read({ x: 60, y: 50, width: 60, height: 50 });
  expect(part.text).toContain("\nowes\npays 5\n(Left out: 1 word that the region's edge cuts.)");
  expect(part.text).not.toContain("Typed");
  expect(part.details.readScope).toBe("region-only");
  expect((await read()).text).toMatch(/owes 1,000,000\npays 5\nField “\w+”: Typed here/);
  expect((await read({ x: 700, y: 0, width: 9, height: 9 })).text).toMatch(/^POINTER_GONE.*612 × 792/);
});

test("a whole PDF is read by pages, and a scan says that it has no text", async () => {
  const scan = { boxes: [{ ...SHEET, rgb: [1, 0, 0] }] };
  const desk = openTestDesk({ "a.pdf": makePdf([pageSaying("first"), scan]), "scan.PDF": makePdf([scan]) });
  expect((await desk.call("file_read", { path: "a.pdf" })).text).toMatch(
    /2 pages.*\[Page 1\]\nfirst\n\n\[Page 2\] \(no text\)/s,
  );
  expect((await desk.call("file_read", { path: "scan.PDF" })).text).toContain("It has no text: it is a scan");
  const page = await desk.call("link_read", { link: desk.link(region("a.pdf", 2)) });
  expect(page.text).toContain("This page has no text");
  expect(decodeImage(imagesIn(page)[0]).isColorAt(9, 9, RED)).toBe(true);
  expect((await desk.call("link_read", { link: desk.link(region("a.pdf", 3)) })).text).toMatch(
    /^POINTER_GONE.*2 pages/,
  );
  expect((await desk.call("file_write", { path: "a.pdf", content: "x" })).code).toBe("READ_ONLY");
});

test("a damaged, locked or huge PDF says why, and what is asked for beside it still arrives", {
  tags: "slow",
}, async () => {
  const good = makePdf([pageSaying("quokka")]);
  const desk = openTestDesk({
    "good.pdf": good,
    "cut.pdf": good.subarray(0, 60),
    "empty.pdf": "",
    "locked.pdf": makePdf([pageSaying("quokka")], { isLocked: true }),
    "long.pdf": makePdf(Array(LIMITS.pdfPages + 1).fill({})),
    "huge.pdf": good,
  });
  truncateSync(join(desk.projectRoot, "huge.pdf"), LIMITS.pdfBytes + 1);
  const reasons = { cut: /damaged/, empty: /damaged/, locked: /password/, long: /10,000 pages/, huge: /1024 MB/ };
  for (const [name, reason] of Object.entries(reasons)) {
    const { text, code } = await desk.call("file_read", { path: `${name}.pdf` });
    expect([code, text]).toEqual([expect.stringMatching(/UNREADABLE|TOO_LARGE/), expect.stringMatching(reason)]);
  }
  desk.workspace.queue.add([region("locked.pdf", 1), region("good.pdf", 1)], { byPerson: true });
  expect((await desk.call("canvas_pull")).text).toMatch(/locked with a password.*quokka/s);
  await desk.workspace.tree.settled();
  const found = await searched(desk, "quokka");
  expect(found.details.hits.map(({ path }) => path)).toEqual(["good.pdf"]);
});

/** Once the index is whole. */
async function searched(desk, query) {
  for (;;) {
    const answer = await desk.call("knowledge_query", { query });
    if (!answer.text.includes("partial")) return answer;
  }
}

test("P8, P9: search cites a PDF by page, and a fence holds a region, of that version alone", async () => {
  const pages = [pageSaying("heron cover"), pageSaying("heron inside", "heron secret", "hyphen-", "ated")];
  const desk = openTestDesk({ "a.pdf": makePdf(pages), "notes.md": "A heron in a page.\n" });
  const { hits } = (await searched(desk, "heron")).details;
  expect(hits.map(({ path, headings }) => [path, ...headings].join(" ")).sort()).toEqual([
    "a.pdf Page 1",
    "a.pdf Page 2",
    "notes.md",
  ]);
  const [{ link }] = (await searched(desk, "hyphenated")).details.hits;
  expect(link).toMatch(/a\.pdf\?v=\w+#page=2$/);
  expect((await desk.call("link_read", { link })).text).toContain("heron secret");

  const fenced = region("a.pdf", 2, { x: 60, y: 60, width: 200, height: 15 });
  desk.workspace.fence.set([fenced], {});
  const inside = await searched(desk, "heron");
  expect(inside.details.hits).toMatchObject([
    { snippet: "heron inside", link: expect.stringMatching(/xywh=60,60,200,15$/) },
  ]);
  expect((await searched(desk, "secret")).details.hits).toEqual([]);
  expect((await desk.call("link_read", { link: desk.link(fenced) })).text).toContain("heron inside");
  for (const path of ["a.pdf", link, desk.link({ ...fenced, page: 1 })])
    expect((await desk.call("file_read", { path })).code).toBe("OUTSIDE_FENCE");

  const ownRead = await desk.client("c").use("Read", { file_path: join(desk.projectRoot, "a.pdf"), pages: "2" });
  expect(ownRead.refuse).toContain("xywh=60,60,200,15");

  desk.outside("a.pdf", makePdf([pages[0], pageSaying("heron rewritten")]));
  expect((await desk.call("link_read", { link: desk.link(fenced) })).code).toBe("OUTSIDE_FENCE");
  expect((await searched(desk, "heron")).details.hits).toEqual([]);
  desk.workspace.fence.lift();
  expect((await desk.call("link_read", { link })).code).toBe("POINTER_GONE");
  expect((await searched(desk, "heron")).text).not.toContain("secret");
});

test("P3, P8: a card of a page gives that page, and a fence on its frame opens no other", async () => {
  const desk = openTestDesk({
    "a.pdf": makePdf([pageSaying("firstword"), pageSaying("secondword")]),
    "b.canvas": JSON.stringify({ nodes: [frame("f", 0, 0, 2000, 2000)], edges: [] }),
  });
  const add = (file) => desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "add", file, x: 20, y: 20 }] });
  expect((await add("a.pdf#page=two")).text).toMatch(/^INVALID.*#page=3/);
  expect((await add("a.pdf#page=2")).code).toBeUndefined();
  const held = { kind: "cards", path: "b.canvas", ids: ["f"] };
  desk.workspace.fence.set([held], {});
  const read = await desk.call("link_read", { link: desk.link(held) });
  expect([read.text.match(/\w+(?<!f)word/g), imagesIn(read).length]).toEqual([["secondword"], 1]);
  expect((await desk.call("link_read", { link: desk.link(region("a.pdf", 2)) })).code).toBeUndefined();
  expect((await desk.call("link_read", { link: desk.link(region("a.pdf", 1)) })).code).toBe("OUTSIDE_FENCE");
  expect((await add("a.pdf#page=1")).code).toBe("OUTSIDE_FENCE");
});

test("P5: a prompt's hook gives a linked page's text, and says where a long PDF is cut", async () => {
  const lines = Array(45).fill("lorem ipsum dolor sit amet ".repeat(2));
  const desk = openTestDesk({ "a.pdf": makePdf([pageSaying("opening"), ...Array(8).fill(pageSaying(...lines))]) });
  const links = [{ kind: "whole", path: "a.pdf" }, region("a.pdf", 1), region("a.pdf", 2), region("a.pdf", 3)];
  const { text } = await desk.call("prompt_context", { prompt: links.map(desk.link).join(" ") });
  expect(text).toMatch(/\[Page 2\].*\[Cut here.*Link 2.*opening.*1 image, not shown.*Link 3.*Too big to include/s);
  expect(Buffer.byteLength(text)).toBeLessThan(LIMITS.hookBytes);
});

test("a PDF keeps its ending in its name, so links to it are mended whole when it is renamed", async () => {
  const desk = openTestDesk({ "a.pdf": makePdf([{}]), "a.md": "[[a.pdf#page=1]] [[a]] [x](a.pdf#page=1)\n" });
  await moveEntry(desk.workspace, "a.pdf", "b.pdf", "move");
  expect(desk.workspace.documents.read("a.md").text).toBe("[[b.pdf#page=1]] [[a]] [x](b.pdf#page=1)\n");
});

test("P9: a remark on a page follows its PDF when the folder is renamed, and outlives a save of the same bytes", async () => {
  const bytes = makePdf([pageSaying("first"), pageSaying("second")]);
  const desk = openTestDesk({ "old/a.pdf": bytes });
  desk.workspace.queue.add([region("old/a.pdf", 2)], { byPerson: true, note: "Why?" });
  await moveEntry(desk.workspace, "old", "new", "move");
  expect((await desk.call("canvas_peek")).text).toMatch(/new\/a\.pdf.*\nsecond\n/s);
  desk.outside("new/a.pdf", bytes);
  expect((await desk.call("canvas_peek")).text).toContain("\nsecond\n");
});
