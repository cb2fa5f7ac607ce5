import RBush, { type BBox } from "rbush";
import { extentOf } from "../../model/board/board.ts";
import { type Box, boundsOf, inflate, overlapOf, overlaps } from "../../model/board/geometry.ts";
import { type Character, type Drawn, isDrawn } from "./characters.ts";
import type { Page } from "./open-pdf.ts";
import { fillOf, isInvisible, PageObjects } from "./page-objects.ts";
import { pixelsOf } from "./page-picture.ts";
import { pdfium } from "./pdfium.ts";
import type { Pixels } from "./pixels.ts";

/** In points. Letters that are smaller, as those of one-point type are, show as specks at best. */
const SMALLEST = 0.8;
/** Pixels to a point, and in all each way. */
const [SCALE, EDGE] = [1.5, 2400];
/** Of 255: the least by which text must differ from its ground, and the ink of a scan from its paper. */
const [FAINTEST, FAINTEST_SCANNED] = [8, 40];
const MOST_LAYERS = 4;

/** As much of a word as one object draws. It is seen or unseen as a whole. */
interface Run {
  object: number;
  characters: Drawn[];
  box: Box;
}

function runsOf(characters: Character[]): Run[] {
  const runs: Omit<Run, "box">[] = [];
  let run: (typeof runs)[number] | undefined;
  for (const character of characters) {
    if (!isDrawn(character)) {
      run = undefined;
      continue;
    }
    const { object } = character;
    // Where no space ends a word, a run would be a whole line.
    if (run?.object !== object || character.text >= "\u2E80") {
      run = { object, characters: [] };
      runs.push(run);
    }
    run.characters.push(character);
  }
  return runs.map((each) => ({ ...each, box: boundsOf(each.characters.map(({ box }) => box)) as Box }));
}

const isLetter = ({ text }: Character) => /[\p{L}\p{N}]/u.test(text);
const sizeOf = ({ box }: Drawn) => Math.max(box.width, box.height);

/** By whole objects, since a full stop is a speck in any type. */
function tinyAmong(runs: Run[]): Run[] {
  const small = runs.filter(({ characters }) => characters.every((character) => sizeOf(character) < SMALLEST));
  if (small.length === 0) return [];
  const isSmall = new Set(small);
  const larger = new Set(runs.filter((run) => !isSmall.has(run)).map(({ object }) => object));
  const worded = new Set(small.filter(({ characters }) => characters.some(isLetter)).map(({ object }) => object));
  return small.filter(({ object }) => worded.has(object) && !larger.has(object));
}

const middleOf = ({ x, y, width, height }: Box): Box => ({
  x: x + width / 4,
  y: y + height / 4,
  width: width / 2,
  height: height / 2,
});

/** Objects that lie over each other are drawn apart, so that a label on a black box does not vouch for what it hides. */
function layersOf(runs: Run[]): Run[][] {
  const layers: { runs: Run[]; index: RBush<BBox> }[] = [];
  for (const own of Map.groupBy(runs, ({ object }) => object).values()) {
    const middles = own.flatMap(({ characters }) => characters.map(({ box }) => extentOf(middleOf(box))));
    let layer = layers.find(({ index }, at) => at === MOST_LAYERS - 1 || !middles.some((each) => index.collides(each)));
    if (!layer) {
      layer = { runs: [], index: new RBush() };
      layers.push(layer);
    }
    for (const run of own) {
      layer.runs.push(run);
      layer.index.insert(extentOf(run.box));
    }
  }
  return layers.map((layer) => layer.runs);
}

/** OCR places words only roughly, so a black box may leave the rim of a word's own box bare. */
const liesOnInk = ({ box, characters }: Run, ground: Pixels) =>
  ground.contrastIn(characters.filter(isLetter).length > 2 ? middleOf(box) : inflate(box, 1)) >= FAINTEST_SCANNED;

/** The pane has the system's fonts for what a PDF does not bring along, and PDFium has only Latin ones. */
const lacksGlyphs = ({ object, characters }: Run) =>
  characters.some(({ text }) => text > "\u00FF") &&
  pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(object)) !== 1;

/** An alphabet's letters have ink in nearly all their rows and columns, which `=` and `二` have not. */
const SOLID = /[\p{Lu}\p{Ll}\p{Nd}]/u;

/** Its letters, or all of it if it has none that are glyphs of their own. */
function glyphsOf({ characters, box }: Run): { box: Box; text: string }[] {
  const letters = characters.filter((character) => isLetter(character) && !character.actualBox);
  return letters.length > 0 ? letters : [{ box, text: "" }];
}

function leavesInk(run: Run, ground: Pixels, drawn: Pixels): boolean {
  const shares = glyphsOf(run).map(({ box, text }) =>
    // Glyphs are set on whole pixels, so a thin one, such as a minus, may be drawn beside its box.
    Math.min(box.width, box.height) * ground.scale < 2
      ? Math.ceil(drawn.changedShareOf(inflate(box, 1 / ground.scale), ground, FAINTEST))
      : drawn.changedShareOf(box, ground, FAINTEST, !SOLID.test(text)),
  );
  // A part of a word would say something else, and the tips of letters say nothing.
  if (shares.every((share) => share > 0) && shares.some((share) => share > 1 / 3)) return true;
  if (!lacksGlyphs(run) && Math.max(run.box.width, run.box.height) * ground.scale > 2) return false;
  // There is no drawing to go by, so only a ground of the text's own colour shows that it is unseen.
  const fill = fillOf(run.object);
  return !fill || !ground.isAll(middleOf(run.box), fill, FAINTEST);
}

/** The page with only these pieces of its text. */
type Draw = (shown: Set<number>) => Pixels;

/** Those whose ground is another glyph, as a white digit's is on a black bullet. Over a line of words, none can be read. */
function seenOnGlyphs(inkless: Run[], all: Run[], texts: number[], draw: Draw): Run[] {
  const isInkless = new Set(inkless);
  const others = all.filter((run) => !isInkless.has(run)).flatMap(({ characters }) => characters);
  const larger = new RBush<BBox & Drawn>().load(others.map((each) => ({ ...each, ...extentOf(each.box) })));
  const onGlyphs = inkless.filter((run) =>
    glyphsOf(run).every(({ box }) =>
      larger.search(extentOf(middleOf(box))).some((other) => other.box.height > box.height),
    ),
  );
  if (onGlyphs.length === 0) return [];
  const doubted = new Set(onGlyphs.map(({ object }) => object));
  const [ground, drawn] = [draw(new Set(texts).difference(doubted)), draw(new Set(texts))];
  const isOnEvenGround = ({ box }: { box: Box }) => ground.contrastIn(middleOf(box)) < FAINTEST_SCANNED;
  return onGlyphs.filter(
    (run) => glyphsOf(run).filter(isOnEvenGround).length > glyphsOf(run).length / 2 && leavesInk(run, ground, drawn),
  );
}

/** Draws the page with no text, and again with the text in doubt, to find what leaves no trace. */
function inklessAmong(page: Page, objects: PageObjects, all: Run[], doubtful: Run[]): Run[] {
  const around = inflate(boundsOf(doubtful.map(({ box }) => box)) as Box, 2);
  const area = overlapOf(around, { x: 0, y: 0, width: page.width, height: page.height }) as Box;
  const draw: Draw = (shown) => {
    for (const object of objects.texts) pdfium.FPDFPageObj_SetIsActive(object, shown.has(object));
    return pixelsOf(page, area, Math.min(SCALE, EDGE / Math.max(area.width, area.height)));
  };
  const listed = new Set(all.map(({ object }) => object));
  // PDFium lists only the first of two like texts in one place, and it may be the second that shows.
  const unlisted = objects.texts.filter((object) => !listed.has(object) && !isInvisible(object));
  try {
    const ground = draw(new Set());
    const invisible = new Set(doubtful.filter(({ object }) => unlisted.length === 0 && isInvisible(object)));
    const inkless = layersOf(doubtful.filter((run) => !invisible.has(run))).flatMap((runs) => {
      const drawn = draw(new Set([...unlisted, ...runs.map(({ object }) => object)]));
      return runs.filter((run) => (isInvisible(run.object) && lacksGlyphs(run)) || !leavesInk(run, ground, drawn));
    });
    const painted = inkless.filter(({ object }) => !isInvisible(object));
    const seen = new Set(painted.length > 0 ? seenOnGlyphs(painted, all, objects.texts, draw) : []);
    // What OCR has read lies unseen over the scan's ink, or behind the scan.
    return [...invisible, ...inkless].filter(
      (run) =>
        !seen.has(run) && !((objects.isBehindScan(run.object) || isInvisible(run.object)) && liesOnInk(run, ground)),
    );
  } finally {
    for (const object of objects.texts) pdfium.FPDFPageObj_SetIsActive(object, true);
  }
}

/** The characters at this box, which is on the page, that the person can be shown not to see. */
export function unseenAt(page: Page, characters: Character[], box: Box): Set<Character> {
  const all = runsOf(characters);
  if (all.length === 0) return new Set();
  const objects = new PageObjects(page);
  const tiny = new Set(tinyAmong(all));
  const doubtful = all.filter((run) => !objects.plain.has(run.object) && !tiny.has(run) && overlaps(run.box, box));
  const inkless = doubtful.length > 0 ? inklessAmong(page, objects, all, doubtful) : [];
  return new Set([...tiny, ...inkless].flatMap((run) => run.characters));
}
