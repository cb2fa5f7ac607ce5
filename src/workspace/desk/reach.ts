import { Board } from "../../model/board/board.ts";
import type { BoardChange } from "../../model/board/types.ts";
import { stretchRange } from "../../model/change/map.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import { closedToAgents } from "../access/access.ts";
import { Extent, Holding } from "../pointing/extent.ts";
import type { Workspace } from "../workspace.ts";

const ASK = "Ask the person to add it to the chat, or to lift the fence.";
const MOST_LINKS_NAMED = 5;

export interface Bounds {
  /** Each fence that is up. Only what all of them hold is inside. */
  fences: Pointer[][];
  /** Queued or sent by the person: it may be read, fence or no fence. */
  shared: Pointer[];
  /** The person pointed at these, which opens them in a file that is closed to agents (A2). */
  pointed: Pointer[];
}

/** What one caller may read and write, at one moment. This is where rules A2 and P8 are decided. */
export class Reach {
  readonly #workspace: Workspace;
  readonly #bounds: Bounds;
  readonly #fences: Holding[];
  #shared?: Holding;

  constructor(workspace: Workspace, bounds: Bounds) {
    this.#workspace = workspace;
    this.#bounds = bounds;
    this.#fences = bounds.fences.map((pointers) => new Holding(workspace, pointers));
  }

  get isFenced(): boolean {
    return this.#fences.length > 0;
  }

  /** Under a fence: every document of which something may be read. */
  paths(): DocumentPath[] {
    const held = [...this.#fences, this.#sharedHolding()].flatMap((holding) => holding.paths());
    return [...new Set(held)].filter((path) => !this.readable(path).isNone);
  }

  /** With `board`, as it would be if the board were like that. */
  writable(path: DocumentPath, board?: Board): Extent {
    return this.#holdingsOver(path).reduce((extent, holding) => extent.and(extentOf(holding, path, board)), Extent.ALL);
  }

  readable(path: DocumentPath, board?: Board): Extent {
    const writable = this.writable(path, board);
    return writable.isAll ? writable : Extent.union([writable, extentOf(this.#sharedHolding(), path, board)]);
  }

  /** The same words whatever lies outside, and whether or not it exists. */
  refusal(path: DocumentPath, what = "That"): Refusal {
    if (!this.isFenced) return closedToAgents(path);
    const pointers = this.#bounds.fences.at(-1)?.filter((pointer) => !this.readable(pointer.path).isNone) ?? [];
    const links = pointers
      .slice(0, MOST_LINKS_NAMED)
      .flatMap((pointer) => unlessRefused(() => this.#workspace.resolver.linkOf(pointer)) ?? []);
    const inside = links.length > 0 ? ` You may use: ${links.join(" ")} ` : "";
    return new Refusal(
      "OUTSIDE_FENCE",
      `${what} is outside the fence that the person has set.${inside}`.trimEnd(),
      ASK,
    );
  }

  /** Refuses a change to a page that writes outside, or that would bring outside text in. */
  checkText(path: DocumentPath, plain: string, change: TextChange): void {
    const writable = this.writable(path);
    if (writable.isAll) return;
    if (writable.isNone || !writable.hasChange(change)) throw this.refusal(path);
    const after = applyChange(plain, change);
    for (const find of [...this.#holdingsOver(path), this.#sharedHolding()].flatMap((holding) =>
      holding.findersOf(path),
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
    const gains = (was: Extent, is: Extent) => [...is.ids].some((id) => before.cards.has(id) && !was.hasId(id));
    if (gains(writable, writableAfter) || gains(this.readable(path), this.readable(path, after)))
      throw this.refusal(path, "A card that the frame would take in");
  }

  #holdingsOver(path: DocumentPath): Holding[] {
    if (!this.#workspace.access.isClosed(path)) return this.#fences;
    const { fences, shared, pointed } = this.#bounds;
    const own = [...fences.flat(), ...shared, ...pointed].filter((pointer) => pointer.path === path);
    return [...this.#fences, new Holding(this.#workspace, own)];
  }

  #sharedHolding(): Holding {
    this.#shared ??= new Holding(this.#workspace, this.#bounds.shared);
    return this.#shared;
  }
}

const extentOf = (holding: Holding, path: DocumentPath, board?: Board) =>
  board ? holding.ofBoard(path, board) : holding.of(path);
