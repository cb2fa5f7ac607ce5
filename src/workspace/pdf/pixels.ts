import { areaOf, type Box, bottomOf, type Point, rightOf, type Size } from "../../model/board/geometry.ts";

/** Which pixels of a page are drawn, when all of it takes `across` by `down`. */
export interface Window extends Box {
  across: number;
  down: number;
}

/** Of 255: the least by which text must differ from its ground. */
export const FAINTEST = 8;

/** A drawing of a part of a page, as RGBA. It is asked about boxes in the page's points. */
export class Pixels {
  readonly #data: Uint8Array;
  readonly #window: Window;
  readonly #scale: Point;

  constructor(data: Uint8Array, window: Window, page: Size) {
    [this.#data, this.#window] = [data, window];
    this.#scale = { x: window.across / page.width, y: window.down / page.height };
  }

  get scale(): number {
    return this.#scale.x;
  }

  copyTo(target: Uint8Array): void {
    target.set(this.#data);
  }

  /** Visits each pixel that the box touches, and says how many rows and columns those are. */
  #each(box: Box, visit: (at: number, column: number, row: number) => void): Size {
    const { x, y, width, height } = this.#window;
    const left = Math.max(0, Math.floor(box.x * this.#scale.x) - x);
    const top = Math.max(0, Math.floor(box.y * this.#scale.y) - y);
    const right = Math.min(width, Math.ceil(rightOf(box) * this.#scale.x) - x);
    const bottom = Math.min(height, Math.ceil(bottomOf(box) * this.#scale.y) - y);
    for (let row = top; row < bottom; row++)
      for (let column = left; column < right; column++) visit(4 * (row * width + column), column, row);
    return { width: right - left, height: bottom - top };
  }

  #distance(at: number, other: ArrayLike<number>, otherAt: number): number {
    let most = 0;
    for (let channel = 0; channel < 3; channel++)
      most = Math.max(most, Math.abs((this.#data[at + channel] ?? 0) - (other[otherAt + channel] ?? 0)));
    return most;
  }

  /** How far the colours in the box lie from that of its first pixel. */
  contrastIn(box: Box): number {
    let [first, most] = [-1, 0];
    this.#each(box, (at) => {
      if (first < 0) first = at;
      most = Math.max(most, this.#distance(at, this.#data, first));
    });
    return most;
  }

  /** Whether the colours vary both across and down. A bar's do not, even with seams between its glyphs. */
  hasShapeIn(box: Box, least = 1 / 4): boolean {
    const [columns, rows] = [new Set<number>(), new Set<number>()];
    let first: Point | undefined;
    const { width, height } = this.#each(box, (at, column, row) => {
      first ??= { x: column, y: row };
      const [top, left] = [at - 4 * (row - first.y) * this.#window.width, at - 4 * (column - first.x)];
      if (this.#distance(at, this.#data, top) >= FAINTEST) columns.add(column);
      if (this.#distance(at, this.#data, left) >= FAINTEST) rows.add(row);
    });
    // Of a box that is too small for a shape, or not in the drawing, nothing can be said to be even.
    return Math.min(width, height) < 2 || Math.min(columns.size / width, rows.size / height) > least;
  }

  /** The share of the box that its commonest colour takes. */
  commonestShareOf(box: Box): number {
    const colours = new Uint32Array(this.#data.buffer);
    const counts = new Map<number | undefined, number>();
    let most = 0;
    const size = this.#each(box, (at) => {
      const count = (counts.get(colours[at / 4]) ?? 0) + 1;
      counts.set(colours[at / 4], count);
      most = Math.max(most, count);
    });
    return most && most / areaOf(size);
  }

  isAll(box: Box, colour: number[], tolerance: number): boolean {
    let most = 0;
    this.#each(box, (at) => {
      most = Math.max(most, this.#distance(at, colour, 0));
    });
    return most < tolerance;
  }

  /**
   * The share of the box's rows or columns, whichever is less, that differ from a drawing of the same window. With
   * `hasGaps`, those between two that differ count too.
   */
  changedShareOf(box: Box, other: Pixels, least: number, hasGaps = false): number {
    const [columns, rows] = [new Set<number>(), new Set<number>()];
    const { width, height } = this.#each(box, (at, column, row) => {
      if (this.#distance(at, other.#data, at) < least) return;
      columns.add(column);
      rows.add(row);
    });
    const countOf = (lines: Set<number>) =>
      hasGaps && lines.size > 0 ? Math.max(...lines) - Math.min(...lines) + 1 : lines.size;
    // Of a box that is not in the drawing, nothing can be said to be the same.
    return width > 0 && height > 0 ? Math.min(countOf(columns) / width, countOf(rows) / height) : 1;
  }
}
