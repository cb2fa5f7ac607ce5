import type { Board } from "../../model/board/board.ts";
import type { Card } from "../../model/board/types.ts";
import { stretchRange } from "../../model/change/map.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { findSection, headingsOf } from "../../model/page/outline.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Range } from "../../model/text.ts";
import { type Anchors, type Held, heldBy, type NamedPlace } from "../anchors/anchors.ts";
import type { Locator } from "../anchors/locator.ts";
import type { Documents } from "../documents/documents.ts";
import { cardsHeld } from "../kinds/board.ts";
import { Extent } from "../kinds/extent.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { CardFiles, ShownRegion } from "./card-files.ts";

export interface CoverageParts {
  anchors: Anchors;
  cardFiles: CardFiles;
  documents: Documents;
  locator: Locator;
}

/** Finds a part of a page by its name, so an edit to the page can change which text that is. */
type Finder = (plain: string) => Range | undefined;

/** All that a list of pointers holds today, with the parts of files that their cards show. */
export class Coverage {
  readonly #parts: CoverageParts;
  readonly #pointers: readonly Held[];
  readonly #extents = new Map<DocumentPath, Extent[]>();
  readonly #passages = new Map<DocumentPath, (Range & Pick<Held, "isSection">)[]>();
  readonly #finders = new Map<DocumentPath, Finder[]>();
  readonly #snapshots = new Map<DocumentPath, Snapshot>();

  constructor(parts: CoverageParts, pointers: readonly Held[]) {
    this.#parts = parts;
    this.#pointers = pointers;
    parts.cardFiles.atOnce(() => {
      for (const pointer of pointers) unlessRefused(() => this.#take(pointer));
    });
    // A waiting call may keep this for minutes.
    this.#snapshots.clear();
  }

  paths(): DocumentPath[] {
    return [...this.#extents.keys()];
  }

  of(path: DocumentPath): Extent {
    const extents = this.#extents.get(path) ?? [];
    // Each of hundreds of pointers may ask, so they are joined once.
    if (extents.length > 1) extents.splice(0, extents.length, Extent.union(extents));
    return Extent.union(extents);
  }

  /** What the same pointers would hold of a board, if it were like this. */
  ofBoard(path: DocumentPath, board: Board): Extent {
    const own = this.#pointers.filter((pointer) => pointer.path === path);
    if (own.some(({ kind }) => kind === "whole")) return Extent.ALL;
    return Extent.ofItems(cardsHeld(board, this.namedOn(path)));
  }

  /** What the same pointers held of a page, when it was like this. */
  ofPage(page: Snapshot): Extent {
    if (this.of(page.path).isAll) return Extent.ALL;
    const passages = this.#pointers
      .filter(({ kind, path }) => kind === "passage" && path === page.path)
      .flatMap((pointer) => unlessRefused(() => this.#parts.locator.locateIn(page, pointer).extent) ?? []);
    return Extent.union([...passages, new Extent(this.findersOf(page.path).flatMap((find) => find(page.plain) ?? []))]);
  }

  /** What they would hold of a page after this change, of which `after` is the result. */
  ofChangedPage(path: DocumentPath, change: TextChange, after: string): Extent {
    if (this.of(path).isAll) return Extent.ALL;
    const passages = (this.#passages.get(path) ?? []).map(({ isSection, ...range }) => {
      const { from, to } = stretchRange(range, change);
      const heading = isSection ? headingsOf(after).find((each) => each.from === from) : undefined;
      return { from, to: Math.min(to, heading?.to ?? to) };
    });
    return new Extent([...passages, ...this.findersOf(path).flatMap((find) => find(after) ?? [])]);
  }

  /** The cards and frames that were pointed at, without the frames' members. */
  namedOn(path: DocumentPath): string[] {
    return this.#pointers.flatMap((pointer) => (pointer.kind === "cards" && pointer.path === path ? pointer.ids : []));
  }

  findersOf(path: DocumentPath): Finder[] {
    return this.#finders.get(path) ?? [];
  }

  #take(pointer: Pointer): void {
    if (pointer.kind === "whole") push(this.#extents, pointer.path, Extent.ALL);
    else if (pointer.kind === "section")
      this.#takeNamed(pointer.path, (plain) => unlessRefused(() => findSection(plain, pointer.heading)));
    else if (pointer.kind === "removed") push(this.#extents, pointer.path, this.#parts.locator.locate(pointer).extent);
    else this.#takeLocated(pointer);
  }

  #takeLocated(pointer: Held): void {
    const { cardFiles, documents, locator } = this.#parts;
    const { path } = pointer;
    // One deleted card must not take the others of a fence with it.
    const each = pointer.kind === "cards" ? pointer.ids.map((id) => ({ ...pointer, ids: [id] })) : [pointer];
    const snapshot = this.#snapshots.get(path) ?? documents.read(path);
    this.#snapshots.set(path, snapshot);
    for (const target of each.flatMap((one) => unlessRefused(() => locator.locateIn(snapshot, one)) ?? [])) {
      const { extent, range, cards = [] } = target;
      for (const region of cardFiles.regionsUnder(target)) this.#takeEnclosed(pointer, region);
      push(this.#extents, path, extent);
      if (range) push(this.#passages, path, { ...range, isSection: pointer.isSection });
      this.#takeShown(pointer, cards);
    }
  }

  /** A card names its part of a file by a path and a heading. Once it is kept, that part is followed instead (P9). */
  #takeShown({ path, anchor, retargeted }: Held, cards: Card[]): void {
    const { anchors, cardFiles } = this.#parts;
    const places = cards
      .filter(({ id, type }) => type === "file" && !retargeted?.includes(id))
      .map(
        (card): NamedPlace => [
          JSON.stringify([card.id, card.file, card.subpath]),
          () => cardFiles.pointerOf(path, card),
        ],
      );
    const shown =
      anchor === undefined ? places.flatMap(([, place]) => place() ?? []) : heldBy(anchors.dependents(anchor, places));
    for (const pointer of shown) unlessRefused(() => this.#take(pointer));
  }

  /** The frame says which pixels, and the person may move it. The anchor says of which version (P9). */
  #takeEnclosed({ anchor, retargeted }: Held, { card, file, pointer }: ShownRegion): void {
    if (!file.isOpen || retargeted?.includes(card.id)) return;
    const name = JSON.stringify(["part of", card.id]);
    const kept =
      anchor === undefined ? [pointer] : heldBy(this.#parts.anchors.dependents(anchor, [[name, () => pointer]]));
    if (kept.some(({ path }) => path === pointer.path)) push(this.#extents, pointer.path, Extent.ofRegion(pointer));
  }

  #takeNamed(path: DocumentPath, find: Finder): void {
    push(this.#finders, path, find);
    const snapshot = unlessRefused(() => this.#parts.documents.find(path));
    const range = snapshot && find(snapshot.plain);
    if (range) push(this.#extents, path, new Extent([range]));
  }
}

function push<T>(lists: Map<DocumentPath, T[]>, path: DocumentPath, item: T): void {
  const list = lists.get(path) ?? [];
  list.push(item);
  lists.set(path, list);
}
