import RBush, { type BBox } from "rbush";
import { extentOf } from "../../model/board/board.ts";
import { type Box, inflate, overlaps } from "../../model/board/geometry.ts";
import { blottedAmong } from "./blots.ts";
import type { Character, Drawn } from "./characters.ts";
import { type Draw, drawerAt } from "./drawer.ts";
import type { Page } from "./open-pdf.ts";
import { fillOf, isInvisible, PageObjects } from "./page-objects.ts";
import { FAINTEST, type Pixels } from "./pixels.ts";
import { plainAmong } from "./plain.ts";
import { glyphsOf, isLetter, lacksGlyphs, middleOf, type Run, runsOf, showsEachGlyph } from "./runs.ts";

/** In points. Letters that are smaller, as those of one-point type are, show as specks at best. */
const SMALLEST = 0.8;
/** Pixels to a point for a first look at a scan, which finds the ink of nearly every word. */
const ROUGH_SCALE = 1;
/** Of 255: the least by which the ink of a scan must differ from its paper. */
const FAINTEST_SCANNED = 40;
const MOST_LAYERS = 4;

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
function liesOnInk({ box, characters }: Run, ground: Pixels, less = 0): boolean {
  const where = characters.filter(isLetter).length > 2 ? middleOf(box) : inflate(box, 1);
  return ground.contrastIn(inflate(where, -less)) >= FAINTEST_SCANNED;
}

/** A browser paints letters in a gradient as a picture, with invisible text on it. That has no grain to rise above. */
const liesOnPaleLetters = (run: Run, ground: Pixels) =>
  isInvisible(run.object) && ground.commonestShareOf(run.box) > 1 / 3 && showsEachGlyph(run, ground);

/** Larger pixels reach further past a word, so less of it is looked at. */
function roughlyOnInk(objects: PageObjects, runs: Run[]): Run[] {
  if (runs.length === 0) return [];
  const ground = drawerAt(objects, runs, ROUGH_SCALE)(new Set());
  return runs.filter((run) => liesOnInk(run, ground, 0.5));
}

/** An alphabet's letters have ink in nearly all their rows and columns, which `=` and `二` have not. */
const SOLID = /[\p{Lu}\p{Ll}\p{Nd}]/u;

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
function inklessAmong(objects: PageObjects, all: Run[], doubtful: Run[]): Run[] {
  if (doubtful.length === 0) return [];
  const draw = drawerAt(objects, doubtful);
  const listed = new Set(all.map(({ object }) => object));
  // PDFium lists only the first of two like texts in one place, and it may be the second that shows.
  const unlisted = objects.texts.filter((object) => !listed.has(object) && !isInvisible(object));
  const ground = draw(new Set());
  const invisible = new Set(doubtful.filter(({ object }) => unlisted.length === 0 && isInvisible(object)));
  const inkless = layersOf(doubtful.filter((run) => !invisible.has(run))).flatMap((runs) => {
    const drawn = draw(new Set([...unlisted, ...runs.map(({ object }) => object)]));
    return runs.filter((run) => (isInvisible(run.object) && lacksGlyphs(run)) || !leavesInk(run, ground, drawn));
  });
  const painted = inkless.filter(({ object }) => !isInvisible(object));
  const seen = new Set(painted.length > 0 ? seenOnGlyphs(painted, all, objects.texts, draw) : []);
  return [...invisible, ...inkless].filter(
    (run) =>
      !(seen.has(run) || (objects.mayBeOcr(run.object) && liesOnInk(run, ground)) || liesOnPaleLetters(run, ground)),
  );
}

/** The characters at this box, which is on the page, that the person can be shown not to see. */
export function unseenAt(page: Page, characters: Character[], box: Box): Set<Character> {
  const all = runsOf(characters);
  if (all.length === 0) return new Set();
  const objects = new PageObjects(page);
  const tiny = new Set(tinyAmong(all));
  const asked = all.filter((run) => !tiny.has(run) && overlaps(run.box, box));
  const plain = plainAmong(objects);
  const doubtful = asked.filter(({ object }) => !plain.has(object));
  const scanned = new Set(
    roughlyOnInk(
      objects,
      doubtful.filter(({ object }) => objects.mayBeOcr(object)),
    ),
  );
  const inkless = inklessAmong(
    objects,
    all,
    doubtful.filter((run) => !scanned.has(run)),
  );
  const blotted = blottedAmong(asked, all, characters, objects);
  return new Set([...tiny, ...inkless, ...blotted].flatMap((run) => run.characters));
}
