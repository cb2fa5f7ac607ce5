import { cutAtLines } from "../../model/change/cut-at-lines.ts";
import { hunksAt, hunksTouching } from "../../model/change/map.ts";
import { revert } from "../../model/change/revert.ts";
import { applyChange, byPlaceAndLine, fits, type Hunk, rangeOf, type TextChange } from "../../model/change/text.ts";
import { hasUnitEnd } from "../../model/change/units.ts";
import { movesLines, withOwnBreaks } from "../../model/change/whole-lines.ts";
import { meets } from "../../model/text.ts";
import { carryPieces, type Piece } from "./pieces.ts";
import { withoutTakenBack } from "./taken-out.ts";

/** In characters. Each piece that is followed costs a pass over the text and the change, while other calls wait. */
const MOST_READ = 20_000_000;
const COST_OF_HUNK = 200;
const PASSES_AFTER_MOVE = 4;

const hasBreak = ({ remove, insert }: Hunk) => remove.includes("\n") || insert.includes("\n");
const endsUnit = ({ remove, insert }: Hunk) => hasUnitEnd(remove) || hasUnitEnd(insert);
const indents = ({ remove, insert }: Hunk) => remove === "" && /^(?:[ \t]{2,}|\t)$/.test(insert);
const restoresLines = ({ remove, insert }: Hunk) => remove === "" && insert.endsWith("\n");

/** Whether offsets alone could leave a piece on another line or sentence than its own, after a hunk that reaches it. */
function mayMisplace(piece: Hunk, hunk: Hunk): boolean {
  const isAtEdge = !meets(rangeOf(piece), rangeOf(hunk));
  if (!isAtEdge) return hunk.move !== undefined || hasBreak(hunk);
  return endsUnit(piece) || (piece.remove === "" && (hunk.move !== undefined || endsUnit(hunk) || indents(hunk)));
}

/**
 * Carries pieces over changes. Where somebody else has moved, added or removed lines or sentences at a piece, it goes
 * where an undo in History would put it, so that words never come back on another one (P9).
 */
export class PieceFollower {
  #left = MOST_READ;

  /** Without the text before the change, which is seldom asked for, it goes by offsets. */
  carry<Source>(
    given: Piece<Source>[],
    change: TextChange,
    sourceOf: (hunk: number) => Source | undefined,
    textBefore: () => string | undefined,
  ): Piece<Source>[] {
    let moves: boolean | undefined;
    const hasMoves = () => (moves ??= change.some(({ move }) => move !== undefined) || movesLines([change]));
    const isDisturbed = (piece: Piece<Source>) => {
      const { from, to } = hunksAt(change, rangeOf(piece));
      const near = change.slice(from, to);
      const isOthers = near.every((_, nth) => sourceOf(from + nth) === undefined);
      return isOthers && near.some((hunk) => mayMisplace(piece, hunk)) && (!piece.isOverlapped || hasMoves());
    };
    const left = given.some(isDisturbed) ? textBefore() : undefined;
    if (left === undefined) return carryPieces(given, change, sourceOf);

    const others = change.filter((_, index) => sourceOf(index) === undefined);
    // Where a new line leaves, a move looks as if it took that back.
    const standing = hasMoves() ? given : withoutTakenBack(left, given, others);
    // A deletion and the insertion in its place must not part.
    const pieces = carryPieces(standing, [], sourceOf);
    const after = applyChange(left, change);
    const doubted = (piece: Piece<Source>) =>
      isDisturbed(piece) && !restoresLines(piece) ? { ...piece, isOverlapped: true } : piece;
    const [followed, rest]: [Piece<Source>[], Piece<Source>[]] = [[], []];
    // Of lines that came together, a move may take some and leave the others.
    const parts = pieces.flatMap((piece) => (isDisturbed(piece) && hasMoves() ? cutAtLines(piece, change) : piece));
    for (const piece of parts) {
      const found = isDisturbed(piece) ? this.#follow(piece, left, change, after) : undefined;
      if (!found) rest.push(doubted(piece));
      else followed.push(...found);
    }
    const all = [...carryPieces(rest, change, sourceOf), ...followed].sort(byPlaceAndLine);
    return fits(after, all) ? all : carryPieces(pieces.map(doubted), change, sourceOf);
  }

  #follow<Source>(piece: Piece<Source>, left: string, change: TextChange, after: string): Piece<Source>[] | undefined {
    if (this.#left < 0) return undefined;
    const passes = change.some(({ move }) => move !== undefined) ? PASSES_AFTER_MOVE : 1;
    this.#left -= passes * (left.length + COST_OF_HUNK * change.length);
    const undone = revert([piece], { left, later: [change], composed: change }, after);
    const isOverlapped = undone.overlaps.length > 0;
    // Words that were added at an end of its lines must go with them. Any other overlap is plain from the offsets.
    if (isOverlapped && (undone.change.length !== 1 || hunksTouching(change, rangeOf(piece)).some(hasBreak)))
      return undefined;
    // Two lines that end up together must not both take the break between them.
    const hunks = piece.remove.trim() && !piece.insert ? withOwnBreaks(after, undone.change) : undone.change;
    return hunks.map(({ at, remove, insert }) => ({
      ...piece,
      at,
      remove,
      insert,
      isOverlapped: isOverlapped || piece.isOverlapped,
    }));
  }
}
