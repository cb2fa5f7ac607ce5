import type { Board } from "../../model/board/board.ts";
import { cardKind } from "../../model/board/card.ts";
import type { BoardChange, ItemChange } from "../../model/board/types.ts";
import { hunkEnd, type TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { findSection } from "../../model/page/outline.ts";
import { findSubpath } from "../../model/page/subpath.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Range } from "../../model/text.ts";
import { holds, joinRanges, sharedRanges } from "../../model/text.ts";
import type { Snapshot } from "../documents/snapshot.ts";
import type { Workspace } from "../workspace.ts";
import { fileOf } from "./card-content.ts";
import { cardsHeld, locate, locateIn, type Target } from "./locate.ts";

/** How much of one document: all of it, or these ranges of its plain text, or these cards or elements. */
export class Extent {
  static readonly ALL = new Extent([], [], true);
  readonly ranges: Range[];
  readonly ids: ReadonlySet<string>;
  readonly isAll: boolean;

  constructor(ranges: Range[] = [], ids: Iterable<string> = [], isAll = false) {
    this.ranges = joinRanges(ranges);
    this.ids = new Set(ids);
    this.isAll = isAll;
  }

  static of(target: Target): Extent {
    if (target.pointer.kind === "whole") return Extent.ALL;
    if (target.type === "text") return new Extent([target.range]);
    const items = target.type === "cards" ? target.cards : target.elements;
    return new Extent(
      [],
      items.map(({ id }) => id),
    );
  }

  static union(extents: Extent[]): Extent {
    if (extents.some(({ isAll }) => isAll)) return Extent.ALL;
    return new Extent(
      extents.flatMap(({ ranges }) => ranges),
      extents.flatMap(({ ids }) => [...ids]),
    );
  }

  get isNone(): boolean {
    return !this.isAll && this.ranges.length + this.ids.size === 0;
  }

  and(other: Extent): Extent {
    if (this.isAll || other.isAll) return this.isAll ? other : this;
    return new Extent(
      sharedRanges(this.ranges, other.ranges),
      [...this.ids].filter((id) => other.ids.has(id)),
    );
  }

  hasId(id: string): boolean {
    return this.isAll || this.ids.has(id);
  }

  hasRange(range: Range): boolean {
    return this.isAll || this.ranges.some((own) => holds(own, range));
  }

  /** Whether a change to the plain text stays inside. */
  hasChange(change: TextChange): boolean {
    return change.every((hunk) => this.hasRange({ from: hunk.at, to: hunkEnd(hunk) }));
  }

  /** An item of the change that is on this board, but not inside. */
  strayIn(board: Board, change: BoardChange): ItemChange | undefined {
    return change.find(({ on, id }) => {
      if (on === "card") return board.cards.has(id) && !this.hasId(id);
      const edge = board.edges.get(id);
      return edge && !(this.hasId(edge.fromNode) && this.hasId(edge.toNode));
    });
  }

  covers(other: Extent): boolean {
    if (this.isAll || other.isAll) return this.isAll;
    return other.ranges.every((range) => this.hasRange(range)) && [...other.ids].every((id) => this.ids.has(id));
  }
}

/** Finds a part of a page by its name, so an edit to the page can change which text that is. */
export type Finder = (plain: string) => Range | undefined;

/** All that a list of pointers holds today, with the parts of files that their cards show. */
export class Holding {
  readonly #workspace: Workspace;
  readonly #pointers: readonly Pointer[];
  readonly #extents = new Map<DocumentPath, Extent[]>();
  readonly #finders = new Map<DocumentPath, Finder[]>();

  constructor(workspace: Workspace, pointers: readonly Pointer[]) {
    this.#workspace = workspace;
    this.#pointers = pointers;
    for (const pointer of pointers) unlessRefused(() => this.#take(pointer));
  }

  paths(): DocumentPath[] {
    return [...this.#extents.keys()];
  }

  of(path: DocumentPath): Extent {
    return Extent.union(this.#extents.get(path) ?? []);
  }

  /** What the same pointers would hold of a board, if it were like this. */
  ofBoard(path: DocumentPath, board: Board): Extent {
    const own = this.#pointers.filter((pointer) => pointer.path === path);
    if (own.some(({ kind }) => kind === "whole")) return Extent.ALL;
    const cards = cardsHeld(
      board,
      own.flatMap((pointer) => (pointer.kind === "cards" ? pointer.ids : [])),
    );
    return new Extent(
      [],
      cards.map(({ id }) => id),
    );
  }

  /** What the same pointers held of a page, when it was like this. */
  ofPage(page: Snapshot): Extent {
    if (this.of(page.path).isAll) return Extent.ALL;
    const passages = this.#pointers
      .filter(({ kind, path }) => kind === "passage" && path === page.path)
      .flatMap((pointer) => unlessRefused(() => Extent.of(locateIn(this.#workspace, page, pointer))) ?? []);
    return Extent.union([...passages, new Extent(this.findersOf(page.path).flatMap((find) => find(page.plain) ?? []))]);
  }

  findersOf(path: DocumentPath): Finder[] {
    return this.#finders.get(path) ?? [];
  }

  #take(pointer: Pointer): void {
    const { documents } = this.#workspace;
    const { path } = pointer;
    if (pointer.kind === "whole") push(this.#extents, path, Extent.ALL);
    else if (pointer.kind === "section")
      this.#takeNamed(path, (plain) => unlessRefused(() => findSection(plain, pointer.heading)));
    else if (pointer.kind === "passage") push(this.#extents, path, Extent.of(locate(this.#workspace, pointer)));
    else if (documents.find(path)?.kind !== "board")
      push(this.#extents, path, Extent.of(locate(this.#workspace, pointer)));
    else {
      // One deleted card must not take the others of a fence with it.
      const cards = cardsHeld(documents.readBoard(path).board, pointer.ids);
      push(
        this.#extents,
        path,
        new Extent(
          [],
          cards.map(({ id }) => id),
        ),
      );
      for (const card of cards) {
        const file = card.type === "file" ? fileOf(this.#workspace, path, card) : undefined;
        if (!file?.isOpen || (cardKind(card) !== "page" && cardKind(card) !== "image")) continue;
        if (cardKind(card) === "page" && unlessRefused(() => documents.find(file.path))?.kind !== "page") continue;
        const { subpath } = card;
        if (subpath) this.#takeNamed(file.path, (plain) => findSubpath(plain, subpath));
        else push(this.#extents, file.path, Extent.ALL);
      }
    }
  }

  #takeNamed(path: DocumentPath, find: Finder): void {
    push(this.#finders, path, find);
    const snapshot = unlessRefused(() => this.#workspace.documents.find(path));
    const range = snapshot && find(snapshot.plain);
    if (range) push(this.#extents, path, new Extent([range]));
  }
}

function push<T>(lists: Map<DocumentPath, T[]>, path: DocumentPath, item: T): void {
  const list = lists.get(path) ?? [];
  list.push(item);
  lists.set(path, list);
}
