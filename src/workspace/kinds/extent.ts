import type { Board } from "../../model/board/board.ts";
import type { BoardChange, ItemChange } from "../../model/board/types.ts";
import { hunkEnd, type TextChange } from "../../model/change/text.ts";
import type { Region } from "../../model/region.ts";
import { holdsRegion, sharedRegion } from "../../model/region-geometry.ts";
import { firstReaching, holds, joinRanges, type Range, sharedRanges } from "../../model/text.ts";

const REMOVED = "\0";

/** How much of one document: all of it, or these ranges of its plain text, these cards or elements, or these regions. */
export class Extent {
  static readonly ALL = new Extent([], [], true);
  readonly ranges: Range[];
  readonly ids: ReadonlySet<string>;
  readonly regions: Region[];
  readonly isAll: boolean;

  constructor(ranges: Range[] = [], ids: Iterable<string> = [], isAll = false, regions: Region[] = []) {
    this.ranges = joinRanges(ranges);
    this.ids = new Set(ids);
    this.regions = regions;
    this.isAll = isAll;
  }

  static ofItems(items: { id: string }[]): Extent {
    const ids = items.map(({ id }) => id);
    return new Extent([], ids);
  }

  static ofRegion({ page, box }: Region): Extent {
    return new Extent([], [], false, [{ page, box }]);
  }

  /** Lines that have left the document. No card has such an id, so it covers nothing but itself. */
  static ofRemoved(id: string): Extent {
    return new Extent([], [REMOVED + id]);
  }

  static union(extents: Extent[]): Extent {
    if (extents.some(({ isAll }) => isAll)) return Extent.ALL;
    const [first, second] = extents.filter(({ isNone }) => !isNone);
    if (first && !second) return first;
    return new Extent(
      extents.flatMap(({ ranges }) => ranges),
      extents.flatMap(({ ids }) => [...ids]),
      false,
      extents.flatMap(({ regions }) => regions),
    );
  }

  get isNone(): boolean {
    return !this.isAll && this.ranges.length + this.ids.size + this.regions.length === 0;
  }

  /** Less any removed lines, which can only be read. */
  get present(): Extent {
    const ids = [...this.ids].filter((id) => !id.startsWith(REMOVED));
    return ids.length === this.ids.size ? this : new Extent(this.ranges, ids, false, this.regions);
  }

  and(other: Extent): Extent {
    if (this.isAll || other.isAll) return this.isAll ? other : this;
    return new Extent(
      sharedRanges(this.ranges, other.ranges),
      [...this.ids].filter((id) => other.ids.has(id)),
      false,
      this.regions.flatMap((own) => other.regions.flatMap((region) => sharedRegion(own, region) ?? [])),
    );
  }

  hasId(id: string): boolean {
    return this.isAll || this.ids.has(id);
  }

  hasRange(range: Range): boolean {
    const own = firstReaching(this.ranges, range.to);
    return this.isAll || (own !== undefined && holds(own, range));
  }

  hasRegion(region: Region): boolean {
    return this.isAll || this.regions.some((own) => holdsRegion(own, region));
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
    return (
      other.ranges.every((range) => this.hasRange(range)) &&
      [...other.ids].every((id) => this.ids.has(id)) &&
      other.regions.every((region) => this.hasRegion(region))
    );
  }
}
