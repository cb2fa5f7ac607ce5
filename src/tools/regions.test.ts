import { rmSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../model/limits.ts";
import { BLUE, decodeImage, makeImage, RED, withOrientation } from "../workspace/pictures/testing/images.ts";
import { messageContext } from "./context.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const PINK = [255, 31, 90, 255];
const GREEN = [0, 255, 0, 255];
/** Each pixel says where it is. */
const placeColor = (x, y) => [x % 256, y % 256, (x >> 8) * 16 + (y >> 8), 255];
const SHOT = makeImage(400, 200, placeColor);
const OTHER = makeImage(400, 200, () => GREEN);

const box = (x, y, width, height) => ({ x, y, width, height });
const region = (place, path = "shot.png") => ({ kind: "region", path, box: place });
const imagesOf = ({ content }) => content.filter(({ type }) => type === "image").map(decodeImage);
const BUTTON = box(100, 50, 80, 40);

function expectExactly(image, { x, y, width, height }) {
  expect([image.width, image.height]).toEqual([width, height]);
  let wrong = 0;
  for (let row = 0; row < height; row++)
    for (let column = 0; column < width; column++)
      if (image.colorAt(column, row).join() !== placeColor(x + column, y + row).join()) wrong++;
  expect(wrong).toBe(0);
}

function deskWith(files = {}) {
  const desk = openTestDesk({ "shot.png": SHOT, ...files });
  const read = (pointer, more = {}) => desk.call("link_read", { link: desk.link(pointer), ...more });
  const remark = (pointer, more = {}) => desk.workspace.queue.add([pointer], { byPerson: true, ...more });
  return Object.assign(desk, { get: read, remark });
}

test("P1: a region gives exactly its pixels, with its place and the picture's size", async () => {
  const desk = deskWith();
  const span = (most) =>
    fc.uniqueArray(fc.nat(most), { minLength: 2, maxLength: 2 }).map((ends) => ends.sort((a, b) => a - b));
  const law = fc.asyncProperty(span(400), span(200), async ([left, right], [top, bottom]) => {
    const place = box(left, top, right - left, bottom - top);
    const answer = await desk.get(region(place));
    expect(answer.text).toContain(`Region ${place.width} × ${place.height} at ${left}, ${top}`);
    expect(answer.text).toContain("400 × 200 pixels");
    expect(answer.details.readScope).toBe("region-only");
    expect(imagesOf(answer)).toHaveLength(1);
    expectExactly(imagesOf(answer)[0], place);
  });
  await fc.assert(law, {
    seed: 20,
    numRuns: 12,
    examples: [
      [
        [0, 400],
        [0, 200],
      ],
      [
        [399, 400],
        [199, 200],
      ],
    ],
  });
});

// Where the block that is stored at 16, 0 of 96 × 64 is seen, and where the blue half of it then is.
test.each([
  [1, box(16, 0, 32, 16), "left"],
  [2, box(48, 0, 32, 16), "right"],
  [3, box(48, 48, 32, 16), "right"],
  [4, box(16, 48, 32, 16), "left"],
  [5, box(0, 16, 16, 32), "top"],
  [6, box(48, 16, 16, 32), "top"],
  [7, box(48, 48, 16, 32), "bottom"],
  [8, box(0, 48, 16, 32), "bottom"],
])("P1: in a photo with orientation %i, a region counts upright pixels", async (orientation, place, side) => {
  const stored = makeImage(96, 64, (x, y) => (y >= 16 || x < 16 || x >= 48 ? RED : x < 32 ? BLUE : GREEN), "jpeg");
  const answer = await deskWith({ "a.jpg": withOrientation(stored, orientation) }).get(region(place, "a.jpg"));
  const [image] = imagesOf(answer);
  expect(answer.text).toContain(orientation < 5 ? "96 × 64 pixels" : "64 × 96 pixels");
  expect([image.width, image.height, image.count(BLUE), image.count(GREEN)]).toEqual([
    place.width,
    place.height,
    256,
    256,
  ]);
  const [x, y] = { left: [4, 8], right: [28, 8], top: [8, 4], bottom: [8, 28] }[side];
  expect(image.isColorAt(x, y, BLUE)).toBe(true);
});

test("P1: a photo is turned as browsers turn it, whatever its name and however odd its Exif", async () => {
  const stored = makeImage(32, 16, (x) => (x < 16 ? BLUE : RED), "jpeg");
  const desk = deskWith({
    "a.png": withOrientation(stored, 6),
    "b.jfif": withOrientation(stored, 9),
    "twice.jpg": withOrientation(withOrientation(stored, 3), 6),
    "padded.jpg": Buffer.concat([stored.subarray(0, 2), Buffer.from([0xff, 0xff]), stored.subarray(2)]),
  });
  for (const [path, width] of Object.entries({ "a.png": 16, "b.jfif": 32, "twice.jpg": 16, "padded.jpg": 32 })) {
    const [image] = imagesOf(await desk.get({ kind: "whole", path }));
    expect([path, image.width, image.isColorAt(2, 2, BLUE)]).toEqual([path, width, true]);
  }
});

test("P1: an animated PNG gives its still picture only if browsers show that as its first frame", async () => {
  const chunk = (name, ...numbers) => {
    const bytes = Buffer.alloc(12 + 4 * numbers.length);
    bytes.writeUInt32BE(4 * numbers.length);
    bytes.write(name, 4);
    for (const [index, number] of numbers.entries()) bytes.writeUInt32BE(number, 8 + 4 * index);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const withChunks = (...chunks) => Buffer.concat([SHOT.subarray(0, 33), ...chunks, SHOT.subarray(33)]);
  const [animation, firstFrame] = [chunk("acTL", 1, 0), chunk("fcTL", 0, 400, 200, 0, 0, 1, 0)];
  const desk = deskWith({ "shown.png": withChunks(animation, firstFrame), "hidden.png": withChunks(animation) });
  expectExactly(imagesOf(await desk.get(region(BUTTON, "shown.png")))[0], BUTTON);
  const hidden = await desk.call("link_read", { link: "onlythis://project/hidden.png#xywh=1,1,9,9" });
  expect([hidden.text, imagesOf(hidden)]).toEqual([expect.stringContaining("none of its frames"), []]);
});

test("an agent is told when it gets only the first frame of an animation", async () => {
  const gif = (extension) =>
    Buffer.from(
      `GIF89a\x01\0\x01\0\x80\0\0\0\0\xff\0\0\0${extension},\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;`,
      "latin1",
    );
  const desk = deskWith({ "still.gif": gif(""), "loop.gif": gif("!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0") });
  const loop = await desk.get(region(box(0, 0, 1, 1), "loop.gif"));
  expect([loop.text, imagesOf(loop)[0].count(BLUE)]).toEqual([expect.stringContaining("its first frame"), 1]);
  for (const path of ["still.gif", "shot.png"])
    expect((await desk.get({ kind: "whole", path })).text).not.toContain("frame");
});

test("P1, P5: a region that is longer than a model takes also comes in sharp pieces, and nothing bleeds in", async () => {
  const place = box(10, 2, 2000, 20);
  const isInside = (x, y) => x >= 10 && x < 2010 && y >= 2 && y < 22;
  const desk = deskWith({
    "wide.png": makeImage(2100, 30, placeColor),
    "rim.png": makeImage(2100, 30, (x, y) => (isInside(x, y) ? BLUE : RED)),
  });
  const [, left, right, ...more] = imagesOf(await desk.get(region(place, "wide.png")));
  expectExactly(left, box(10, 2, 1000, 20));
  expectExactly(right, box(1010, 2, 1000, 20));
  expect(more).toEqual([]);
  const [scaled] = imagesOf(await desk.get(region(place, "rim.png")));
  expect([scaled.width, scaled.colorAt(0, 0)[0], scaled.colorAt(1567, scaled.height - 1)[0]]).toEqual([1568, 0, 0]);
});

test("P1, P5: pieces that are encoded side by side each come under their own name, over two results", {
  tags: "slow",
}, async () => {
  // Each piece has a colour of its own, and all around the region is red.
  const colorOf = (x, y) => [0, 60 * Math.floor((x - 4) / 1200), 60 * Math.floor((y - 4) / 1100), 255];
  const isInside = (x, y) => x >= 4 && x < 3604 && y >= 4 && y < 3304;
  const desk = deskWith({ "big.png": makeImage(3608, 3308, (x, y) => (isInside(x, y) ? colorOf(x, y) : RED)) });
  const pointer = region(box(4, 4, 3600, 3300), "big.png");
  const first = await desk.get(pointer);
  expect(first.text).toContain("2 images remain");
  const second = await desk.get(pointer, { cursor: /cursor=(\S+)/.exec(first.text)[1] });
  const [scaled, ...pieces] = [...imagesOf(first), ...imagesOf(second)];
  const places = [...`${first.text}\n${second.text}`.matchAll(/^xywh=(\d+),(\d+),1200,1100:/gm)];
  expect(places).toHaveLength(9);
  expect(pieces.map((piece, at) => piece.count(colorOf(places[at][1], places[at][2])))).toEqual(
    Array(9).fill(1200 * 1100),
  );
  expect([scaled.width, scaled.colorAt(0, 0), scaled.colorAt(1567, scaled.height - 1)]).toEqual([
    1568,
    colorOf(4, 4),
    colorOf(3603, 3303),
  ]);
});

test("P2: what names no region gives no pixel, and says why", async () => {
  const huge = Buffer.from(SHOT);
  huge.writeUInt32BE(LIMITS.picturePixels, 16);
  const desk = deskWith({
    "huge.png": huge,
    "text.png": "not a picture",
    "cut.png": SHOT.subarray(0, 200),
    "cut.webp": makeImage(40, 40, placeColor, "webp").subarray(0, -9),
    "cut.jpg": makeImage(80, 80, placeColor, "jpeg").subarray(0, -200),
    "empty.png": "",
    "svg.png": '<svg width="9" height="9"></svg>',
  });
  const start = desk.link({ kind: "whole", path: "shot.png" }).replace("shot.png", "");
  for (const [end, cause] of [
    ["shot.png#xywh=390,0,11,10", "400 × 200"],
    ["shot.png#xywh=1,2,3", "#xywh=x,y,w,h"],
    ["shot.png#page=1&xywh=1,1,1,1", "#xywh=x,y,w,h"],
    ["shot.png?v=0123456789ab#xywh=1,1,1,1", "has been replaced"],
    ["shot.png?v=0123456789ab", "cut short"],
    ["huge.png#xywh=0,0,1,1", "over 110 million"],
    ["text.png#xywh=0,0,1,1", "damaged"],
    ["cut.png#xywh=0,0,1,1", "cut short"],
    ["cut.jpg#xywh=0,0,1,1", "cut short"],
    ["cut.webp#xywh=0,0,1,1", "cut short"],
    ["empty.png#xywh=0,0,1,1", "is empty"],
    ["svg.png#xywh=0,0,1,1", "format is SVG"],
  ]) {
    const answer = await desk.call("link_read", { link: start + end });
    expect([end, answer.text, imagesOf(answer)]).toEqual([end, expect.stringContaining(cause), []]);
  }
  expect((await desk.call("canvas_add_file", { path: "shot.png#xywh=0,0,9,9" })).text).toContain("all of a picture");
  expect((await desk.call("file_write", { path: "shot.png", content: "x" })).code).toBe("READ_ONLY");
});

const ARROW = {
  type: "arrow",
  points: [
    { x: 110, y: 70 },
    { x: 150, y: 70 },
  ],
};

test("marks and a pasted picture reach the agent by each route, and the file is never changed", async () => {
  const desk = deskWith();
  const routes = {
    queue: () => desk.call("canvas_pull"),
    list: () => desk.call("remark_list"),
    drawer() {
      const remarks = desk.workspace.queue.waiting();
      const conversation = { id: "chat", kind: "drawer", client: "drawer", startedAt: 0 };
      return messageContext(desk.workspace, { conversation }, { text: "", pointers: [region(BUTTON)], remarks });
    },
  };
  for (const [name, deliver] of Object.entries(routes)) {
    const pictures = [{ id: await desk.workspace.remarkPictures.add(makeImage(30, 20, () => BLUE)) }];
    desk.remark(region(BUTTON), { note: name, marks: [ARROW], pictures });
    // A hook carries only text, so it leaves the remark for a tool.
    expect((await desk.call("prompt_context", { prompt: "go" })).text).toContain("It stays queued: call canvas_pull");
    const [crop, pasted, ...more] = imagesOf(await deliver());
    expect([name, crop.width, crop.height, pasted.count(BLUE), more]).toEqual([name, 80, 40, 600, []]);
    expect([crop.colorAt(25, 20), crop.colorAt(70, 5)]).toEqual([PINK, placeColor(170, 55)]);
  }
  const again = [await desk.call("remark_list"), await desk.call("remark_list", { path: "shot.png" })];
  expect([again[0].text, imagesOf(again[1])[0].colorAt(25, 20)]).toEqual([
    expect.stringContaining("It has pictures"),
    PINK,
  ]);
  expectExactly(imagesOf(await desk.get(region(BUTTON)))[0], BUTTON);
  expect(desk.workspace.documents.read("shot.png").bytes.equals(SHOT)).toBe(true);
  await expect(desk.workspace.remarkPictures.add(Buffer.from("words"))).rejects.toThrow("damaged");
});

test("R1: a remark keeps its crop through a replacement and a restart, and takes it along when it goes", async () => {
  const desk = deskWith();
  desk.remark(region(BUTTON), { note: "Bluer" });
  const item = () => desk.workspace.queue.state().items[0];
  const { id, crop } = item();
  await desk.workspace.remarkPictures.get(crop);
  expect(item()).toMatchObject({ hasChanged: false, replacedBy: undefined });
  await desk.restart(() => desk.write("shot.png", OTHER));
  const { version } = desk.workspace.documents.read("shot.png");
  expect(item()).toMatchObject({
    hasChanged: true,
    replacedBy: version,
    loss: { what: "The file has been replaced." },
  });
  const peeked = await desk.call("canvas_peek");
  expect([peeked.text, imagesOf(peeked).length]).toEqual([expect.stringContaining("has been replaced"), 1]);
  expectExactly(imagesOf(peeked)[0], BUTTON);
  desk.workspace.remarks.withdraw([id]);
  await expect(desk.workspace.remarkPictures.get(crop)).rejects.toThrow("not kept");
});

const shotCard = (id, x, y) =>
  card(id, x, y, { type: "file", file: "shot.png", text: undefined, width: 200, height: 200 });
// The picture is drawn at half its size, from 0, 50 to 200, 150.
const BOARD = {
  nodes: [shotCard("shot", 0, 0), frame("f", 50, 75, 40, 20), frame("all", -10, -10, 300, 300)],
  edges: [],
};
const onBoard = (...ids) => ({ kind: "cards", path: "b.canvas", ids });

test("P8: a fence on a region opens no other pixel by any route, and none of a new file", async () => {
  const desk = deskWith({ "b.canvas": BOARD });
  desk.workspace.fence.set([region(BUTTON)]);
  expectExactly(imagesOf(await desk.get(region(box(110, 50, 70, 5))))[0], box(110, 50, 70, 5));
  const refused = [
    await desk.get(region(box(100, 50, 81, 40))),
    await desk.get({ kind: "whole", path: "shot.png" }),
    await desk.get(onBoard("all"), { image: true }),
    await desk.call("file_read", { path: "shot.png" }),
    await desk.call("canvas_add_file", { path: "shot.png", board: "b.canvas" }),
    await desk.call("remark_add", { link: "shot.png#xywh=0,0,9,9", text: "?" }),
  ];
  expect(refused.map(({ code }) => code)).toEqual(refused.map(() => "OUTSIDE_FENCE"));
  const path = join(desk.projectRoot, "shot.png");
  for (const [client, tool, input] of [
    ["claude-code", "Read", { file_path: path }],
    ["claude-code", "Read", { file_path: path, offset: 1, limit: 1 }],
    ["codex", "view_image", { path }],
  ])
    expect((await desk.client(client, client).use(tool, input)).refuse).toContain("#xywh=100,50,80,40");

  desk.outside("shot.png", OTHER);
  expect((await desk.get(region(BUTTON))).code).toBe("OUTSIDE_FENCE");
  rmSync(path);
  await desk.restart(() => desk.write("shot.png", OTHER));
  expect((await desk.get(region(BUTTON))).code).toBe("OUTSIDE_FENCE");
});

test("P3: a frame around part of a picture's card gives that part, unless it is hidden or closed", async () => {
  const covered = { nodes: [...BOARD.nodes, card("over", 40, 60)], edges: [] };
  const desk = deskWith({ "b.canvas": BOARD, "c.canvas": covered });
  const answer = await desk.get(onBoard("f"));
  expect(answer.text).toMatch(/shot\.png\?v=\w+#xywh=100,50,80,40\n/);
  expect(imagesOf(answer)).toHaveLength(1);
  expectExactly(imagesOf(answer)[0], BUTTON);
  expect(imagesOf(await desk.get({ ...onBoard("f"), path: "c.canvas" }))).toEqual([]);

  const closed = deskWith({ "b.canvas": BOARD, ".gitignore": "*.png\n" });
  expect(imagesOf(await closed.get(onBoard("f")))).toEqual([]);
  closed.remark(onBoard("f"));
  expectExactly(imagesOf(await closed.call("canvas_peek"))[0], BUTTON);
  await closed.call("canvas_edit", { board: "b.canvas", ops: [{ op: "update", id: "f", width: 100 }] });
  expect(imagesOf(await closed.call("canvas_peek"))).toEqual([]);
});

test("P8, P9: an agent cannot move a fencing frame over other pixels, nor renew it on a new file", async () => {
  const desk = deskWith({ "b.canvas": BOARD });
  const update = (fields) =>
    desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "update", id: "f", ...fields }] });
  desk.workspace.fence.set([onBoard("f")]);
  expect((await desk.get(region(BUTTON))).code).toBeUndefined();
  expect([(await update({ x: 51 })).code, (await update({ height: 21 })).code]).toEqual([
    "OUTSIDE_FENCE",
    "OUTSIDE_FENCE",
  ]);
  desk.edit("b.canvas", { op: "update", id: "f", x: 60 });
  expectExactly(imagesOf(await desk.get(onBoard("f")))[0], box(120, 50, 80, 40));
  expect((await desk.get(region(BUTTON))).code).toBe("OUTSIDE_FENCE");

  desk.outside("shot.png", OTHER);
  expect((await update({ width: 39 })).code).toBeUndefined();
  const painted = imagesOf(await desk.get(onBoard("f"), { image: true }));
  expect(painted.map((image) => image.count(GREEN))).toEqual([0]);
});

const COVER = card("cover", 40, 60);
const [PICTURE, FRAME] = BOARD.nodes;

test.each([
  ["widens the frame", [PICTURE, FRAME], [PICTURE, { ...FRAME, width: 60 }]],
  ["moves the picture", [PICTURE, FRAME], [{ ...PICTURE, x: 10 }, FRAME]],
  ["shrinks the picture", [PICTURE, FRAME], [{ ...PICTURE, width: 150 }, FRAME]],
  ["puts a picture under the frame", [FRAME], [PICTURE, FRAME]],
  ["uncovers the picture", [PICTURE, FRAME, COVER], [PICTURE, FRAME]],
  [
    "widens the frame over the picture, and puts an inner frame on that",
    [PICTURE, frame("f", 300, 0, 200, 200), frame("in", 310, 10, 40, 20)],
    [PICTURE, frame("f", -10, -10, 510, 300), { ...FRAME, id: "in" }],
  ],
])("P9: a fence gains no pixel when another program %s", async (_, before, after) => {
  const desk = deskWith({ "b.canvas": { nodes: before, edges: [] } });
  const served = async () => {
    const [{ pointer }] = desk.workspace.fence.state().pointers;
    return imagesOf(await desk.get(pointer)).length;
  };
  desk.workspace.fence.set([onBoard("f")]);
  desk.outside("b.canvas", JSON.stringify({ nodes: after, edges: [] }));
  expect(await served()).toBe(0);
  desk.edit("b.canvas", { op: "add", text: "Elsewhere", x: 900, y: 900 });
  await desk.restart();
  expect(await served()).toBe(0);
});

test("P9: a fence keeps its pixels when frame and picture move together, and takes those that the person chooses", async () => {
  const desk = deskWith({ "b.canvas": { nodes: [PICTURE, FRAME], edges: [] } });
  const save = (...nodes) => desk.outside("b.canvas", JSON.stringify({ nodes, edges: [] }));
  desk.workspace.fence.set([onBoard("f")]);
  save({ ...PICTURE, x: 500 }, { ...FRAME, x: 550 });
  expectExactly(imagesOf(await desk.get(onBoard("f")))[0], BUTTON);
  save(PICTURE, { ...FRAME, x: 70 });
  expect((await desk.get(onBoard("f"))).text).toContain("part of a picture, which is not open to you");
  desk.edit("b.canvas", { op: "update", id: "f", x: 60 });
  expectExactly(imagesOf(await desk.get(onBoard("f")))[0], box(120, 50, 80, 40));
});
