// Text that other text blots out, as a row of `█` does. Any glyphs can make such a bar, in any order and even within
// one object, so it is the finished page that is looked at.
import RBush, { type BBox } from "rbush";
import { extentOf } from "../../model/board/board.ts";
import { type Box, boxAt, centreOf, contains, inflate } from "../../model/board/geometry.ts";
import { BLOCK, type Character, type Drawn } from "./characters.ts";
import { drawerAt } from "./drawer.ts";
import { fillOf, isInvisible, outlineOf, type PageObjects } from "./page-objects.ts";
import { FAINTEST, type Pixels } from "./pixels.ts";
import { isLetter, lacksGlyphs, middleOf, type Run, showsEachGlyph } from "./runs.ts";

/** A word, or one character that is no letter and so may be a bar for the word that it is in. */
interface Cover extends BBox {
  box: Box;
  run?: Run;
  sign?: Character;
}

function coversAmong(runs: Run[], characters: Character[]): RBush<Cover> {
  const covers: Cover[] = [];
  let [last, outline] = [0, 0];
  const add = (object: number, own: Box, run?: Run, sign?: Character) => {
    if (object !== last) [last, outline] = [object, isInvisible(object) ? -1 : outlineOf(object)];
    if (outline < 0) return;
    const box = outline > 0 ? inflate(own, outline / 2) : own;
    const { minX, minY, maxX, maxY } = extentOf(box);
    covers.push({ minX, minY, maxX, maxY, box, run, sign });
  };
  for (const run of runs) {
    add(run.object, run.box, run);
    for (const sign of run.characters) if (!isLetter(sign)) add(run.object, sign.box, run, sign);
  }
  for (const { object, namelessBox } of characters) if (namelessBox) add(object, namelessBox);
  return new RBush<Cover>().load(covers);
}

function coversOver(run: Run, covers: RBush<Cover>): Cover[] {
  return covers.search(extentOf(run.box)).filter((cover) => {
    const isOwn = cover.run === run;
    if (isOwn && !cover.sign) return false;
    const isUnder = (each: Drawn) => contains(cover.box, boxAt(centreOf(each.box))) && (!isOwn || isLetter(each));
    return run.characters.some(isUnder);
  });
}

function isBlotted(run: Run, over: Cover[], objects: PageObjects, drawn: Pixels, ground: () => Pixels): boolean {
  const isBlock = (character?: Character) => BLOCK.test(character?.text ?? "");
  const blocks = run.characters.every(isBlock) ? [] : over.flatMap((cover) => (isBlock(cover.sign) && cover.run) || []);
  // Where PDFium cannot draw the bar or the word, their places must do.
  if (blocks.some((block) => lacksGlyphs(block) || lacksGlyphs(run))) return true;
  // Much of a small letter shows through a seam between two blocks.
  const hasOwnColour = ({ object }: Run) => `${fillOf(object)}` === `${fillOf(run.object)}`;
  if (blocks.some(hasOwnColour) && !drawn.hasShapeIn(run.box, 1 / 2)) return true;
  // The middle of a word may be all upright strokes, so one with no shape is a bar only where text has painted it.
  const middle = middleOf(run.box);
  const isBarred = (box: Box, share: number) =>
    !drawn.hasShapeIn(middle) && drawn.changedShareOf(box, ground(), FAINTEST) > share;
  // OCR places letters only roughly, and where the scan has ink a black bar changes nothing.
  if (objects.mayBeOcr(run.object)) return isBarred(run.box, 1 / 3);
  if (lacksGlyphs(run)) return false;
  if (!showsEachGlyph(run, drawn)) return true;
  // The tips of letters may stick out of a bar.
  return (
    run.characters.filter(isLetter).length > 1 && isBarred(middle, 3 / 4) && drawn.commonestShareOf(middle) > 3 / 4
  );
}

/** Those of the `asked` that lie on or under other text, and leave no shape to read. */
export function blottedAmong(asked: Run[], all: Run[], characters: Character[], objects: PageObjects): Run[] {
  const covers = coversAmong(all, characters);
  const crowded = asked
    .map((run) => ({ run, box: run.box, over: coversOver(run, covers) }))
    .filter(({ over }) => over.length > 0);
  if (crowded.length === 0) return [];
  const draw = drawerAt(objects, crowded);
  const drawn = draw(new Set(objects.texts));
  let bare: Pixels | undefined;
  const ground = () => (bare ??= draw(new Set()));
  return crowded.filter(({ run, over }) => isBlotted(run, over, objects, drawn, ground)).map(({ run }) => run);
}
