import { Board } from "../../model/board/board.ts";
import { type Cut, picturesCutBy } from "../../model/board/framed-pictures.ts";
import { contains } from "../../model/board/geometry.ts";
import type { BoardChange } from "../../model/board/types.ts";
import { stretchRange } from "../../model/change/map.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import { passageOf } from "../../model/pointer.ts";
import { type Access, closedToAgents } from "../access/access.ts";
import type { Held } from "../anchors/anchors.ts";
import { Extent } from "../kinds/extent.ts";
import { Coverage, type CoverageParts } from "../pointing/coverage.ts";

const ASK = "Ask the person to add it to the chat, or to lift the fence.";
const ASK_TO_WRITE = "Say what else needs changing, and ask the person to widen or lift the fence.";
const MOST_LINKS_NAMED = 5;

export interface ReachParts extends CoverageParts {
  access: Access;
}

export interface Fencing {
  held: Held[];
  /** Only change this: it leaves reading free. */
  writesOnly: boolean;
}

export interface Bounds {
  /** Each fence that binds the caller. Only what all of them hold is inside. */
  fences: Fencing[];
  /** Queued or sent by the person: it may be read, fence or no fence. */
  shared(): Held[];
  /** The person pointed at these, which opens them in a file that is closed to agents (A2). */
  pointed(): Held[];
  /** The person pointed at these for this very caller, which lets it change them in a source file (A2). */
  given(): Held[];
}

/** What one caller may read and write, at one moment. This is where rules A2 and P8 are decided. */
export class Reach {
  readonly #parts: ReachParts;
  readonly #bounds: Bounds;
  readonly #fences: Coverage[];
  /** Those of them that bound reading too. */
  readonly #readFences: Coverage[];
  #shared?: Coverage;
  #pointed?: Held[];
  #given?: Coverage;

  constructor(parts: ReachParts, bounds: Bounds) {
    this.#parts = parts;
    this.#bounds = bounds;
    this.#fences = bounds.fences.map(({ held }) => new Coverage(parts, held));
    this.#readFences = this.#fences.filter((_, index) => !bounds.fences[index]?.writesOnly);
  }

  /** Only this. */
  get boundsReads(): boolean {
    return this.#readFences.length > 0;
  }

  /** A fence of either strength. */
  get boundsWrites(): boolean {
    return this.#fences.length > 0;
  }

  /** Under a fence: every document that it, or what the person has shared, holds a readable part of. */
  paths(): DocumentPath[] {
    const held = [...this.#fences, this.#sharedCoverage()].flatMap((coverage) => coverage.paths());
    return [...new Set(held)].filter((path) => !this.readable(path).isNone);
  }

  /** With `board`, as it would be if the board were like that. */
  writable(path: DocumentPath, board?: Board): Extent {
    return insideAll(this.#coveragesOf(path), path, board).present;
  }

  /** What our own tools may write. Of a source file, that is what a fence holds or else what the caller was given. */
  patchable(path: DocumentPath): Extent {
    const writable = this.writable(path);
    if (!this.#needsGiving(path)) return writable;
    this.#given ??= new Coverage(this.#parts, this.#bounds.given());
    return writable.and(this.#given.of(path));
  }

  readable(path: DocumentPath, board?: Board): Extent {
    const inside = insideAll(this.#coveragesOf(path, this.#readFences), path, board);
    return inside.isAll ? inside : Extent.union([inside, extentOf(this.#sharedCoverage(), path, board)]);
  }

  /** The same words whatever lies outside, and whether or not it exists. */
  refusal(path: DocumentPath, what = "That"): Refusal {
    if (this.#needsGiving(path) && this.readable(path).isAll) return this.#notGiven(path);
    if (!this.boundsWrites || (!this.boundsReads && !this.readable(path).isAll)) return closedToAgents(path);
    const pointers = this.#bounds.fences.at(-1)?.held.filter((pointer) => !this.writable(pointer.path).isNone) ?? [];
    const links = pointers
      .slice(0, MOST_LINKS_NAMED)
      .flatMap((pointer) => unlessRefused(() => this.#parts.locator.linkOf(pointer)) ?? []);
    const may = this.boundsReads ? "You may use" : "You may read anything, but change only";
    const inside = links.length > 0 ? ` ${may}: ${links.join(" ")}` : "";
    const cause = `${what} is outside the fence that the person has set.${inside}`;
    return new Refusal("OUTSIDE_FENCE", cause, this.boundsReads ? ASK : ASK_TO_WRITE);
  }

  /** Refuses a change to a page that writes outside, leaves text there, or would bring outside text in. */
  checkText(path: DocumentPath, plain: string, change: TextChange): void {
    if (this.#needsGiving(path) && !this.patchable(path).hasChange(change)) throw this.refusal(path);
    const writable = this.writable(path);
    if (writable.isAll) return;
    if (writable.isNone || !writable.hasChange(change)) throw this.refusal(path);
    const after = applyChange(plain, change);
    for (const find of [...this.#coveragesOf(path), this.#sharedCoverage()].flatMap((coverage) =>
      coverage.findersOf(path),
    )) {
      const [was, is] = [find(plain), find(after)];
      const allowed = new Extent(
        [...writable.ranges, ...(was ? [was] : [])].map((range) => stretchRange(range, change)),
      );
      if (is ? allowed.hasRange(is) : !was) continue;
      const cause = "That edit would move the edge of the section that the person gave you.";
      throw new Refusal(
        "OUTSIDE_FENCE",
        cause,
        "Keep its heading and close any code block, or ask the person to lift the fence.",
      );
    }
    const stretched = new Extent(writable.ranges.map((range) => stretchRange(range, change)));
    if (this.#coveragesOf(path).every((coverage) => coverage.ofChangedPage(path, change, after).covers(stretched)))
      return;
    throw new Refusal(
      "OUTSIDE_FENCE",
      "That heading would end the section that the person gave you, and what follows it would lie outside.",
      "Use a deeper heading, or ask the person to lift the fence.",
    );
  }

  /** Refuses a change to a board that touches a card outside, leaves one there, or would bring one in. */
  checkBoard(path: DocumentPath, before: Board, change: BoardChange): void {
    const writable = this.writable(path);
    if (writable.isAll) return;
    if (writable.isNone || writable.strayIn(before, change))
      throw this.refusal(path, "A card or edge that this changes");
    const after = new Board(before.toData());
    after.apply(change);
    const writableAfter = this.writable(path, after);
    if (writableAfter.strayIn(after, change)) throw this.refusal(path, "The place where that would land");
    const named = new Set(this.#fences.flatMap((fence) => fence.namedOn(path)));
    const isFencingFrame = (id: string) => named.has(id) && before.cards.get(id)?.type === "group";
    for (const id of writable.ids) {
      if (isFencingFrame(id) && after.cards.get(id)?.type !== "group")
        throw new Refusal("OUTSIDE_FENCE", `The frame "${id}" is the fence itself, so it must stay.`, ASK_TO_WRITE);
      if (after.cards.has(id) && !writableAfter.hasId(id))
        throw this.refusal(path, "The place where that would leave a card");
    }
    const gains = (was: Extent, is: Extent) => [...is.ids].some((id) => before.cards.has(id) && !was.hasId(id));
    if (gains(writable, writableAfter) || gains(this.readable(path), this.readable(path, after)))
      throw this.refusal(path, "A card that the frame would take in");
    const frames = [...named, ...this.#sharedCoverage().namedOn(path)];
    const cutsOn = (board: Board) =>
      frames.flatMap((id) => board.cards.get(id) ?? []).flatMap((frame) => picturesCutBy(board, frame));
    const cuts = cutsOn(before);
    const isNew = ({ card, part }: Cut) =>
      !writableAfter.hasId(card.id) && !cuts.some((cut) => cut.card.id === card.id && contains(cut.part, part));
    if (this.boundsReads && cutsOn(after).some(isNew))
      throw this.refusal(path, "The part of a picture that the frame would take in");
  }

  #needsGiving(path: DocumentPath): boolean {
    return !this.boundsWrites && KINDS[kindOfPath(path)].writtenByAgents === "pointed";
  }

  #notGiven(path: DocumentPath): Refusal {
    const { documents, locator } = this.#parts;
    const { ranges } = this.patchable(path);
    const { version = "", plain = "" } = (ranges.length > 0 && documents.find(path)) || {};
    const links = ranges
      .slice(0, MOST_LINKS_NAMED)
      .map((range) => locator.linkOf(passageOf(path, version, plain, range)));
    const inside = links.length > 0 ? `, which is ${links.join(" ")}` : "";
    return new Refusal(
      "READ_ONLY",
      `${path} is not a page or a board, so onlythis changes only what the person has pointed at for you${inside}.`,
      "Use your client's own editor, or ask the person to select the lines and use Add to chat.",
    );
  }

  #coveragesOf(path: DocumentPath, binding = this.#fences): Coverage[] {
    if (!this.#parts.access.isClosed(path)) return binding;
    const { fences, shared, pointed } = this.#bounds;
    this.#pointed ??= [...fences.flatMap(({ held }) => held), ...shared(), ...pointed()];
    const own = this.#pointed.filter((pointer) => pointer.path === path);
    return [...binding, new Coverage(this.#parts, own)];
  }

  #sharedCoverage(): Coverage {
    this.#shared ??= new Coverage(this.#parts, this.#bounds.shared());
    return this.#shared;
  }
}

const extentOf = (coverage: Coverage, path: DocumentPath, board?: Board) =>
  board ? coverage.ofBoard(path, board) : coverage.of(path);

const insideAll = (coverages: Coverage[], path: DocumentPath, board?: Board) =>
  coverages.reduce((extent, coverage) => extent.and(extentOf(coverage, path, board)), Extent.ALL);
