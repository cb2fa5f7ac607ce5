import { OUTWARD, SIDES } from "../../board/edge-route.ts";
import { type Axis, type Box, LENGTH, type Point } from "../../board/geometry.ts";
import type { Side } from "../../board/types.ts";

export const AXES = ["x", "y"] as const;
export const ACROSS = { x: "y", y: "x" } as const;

/** As much as this many pixels of line. */
const BEND_COST = 130;

/** How many of the sorted values are at most `value`. */
function countUpTo(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A binary heap of numbers, each with a cost. */
class Queue {
  readonly #items: number[] = [];
  readonly #costs: number[] = [];

  add(item: number, cost: number): void {
    let at = this.#items.length;
    for (; at > 0 && (this.#costs[(at - 1) >> 1] ?? 0) >= cost; at = (at - 1) >> 1) this.#move((at - 1) >> 1, at);
    this.#items[at] = item;
    this.#costs[at] = cost;
  }

  takeCheapest(): number | undefined {
    const costs = this.#costs;
    const cheapest = this.#items[0];
    const last = costs.length - 1;
    let at = 0;
    for (let child = 1; child < last; at = child, child = 2 * at + 1) {
      if ((costs[child + 1] ?? 0) < (costs[child] ?? 0)) child++;
      if ((costs[last] ?? 0) <= (costs[child] ?? 0)) break;
      this.#move(child, at);
    }
    if (last > 0) this.#move(last, at);
    this.#items.pop();
    costs.pop();
    return cheapest;
  }

  #move(from: number, to: number): void {
    this.#items[to] = this.#items[from] ?? 0;
    this.#costs[to] = this.#costs[from] ?? 0;
  }
}

/**
 * Level and upright lines, with a toll on each step from one crossing to the next. Tolls are whole numbers, so the
 * order in which they are laid cannot tip a tie.
 */
export class Grid {
  readonly #lines: Record<Axis, number[]>;
  readonly #stride: Record<Axis, number>;
  /** For the step from each crossing towards higher `x`, or higher `y`. */
  readonly #tolls: Record<Axis, Float32Array>;

  /** The lines are sorted. */
  constructor(lines: Record<Axis, number[]>) {
    const size = lines.x.length * lines.y.length;
    this.#lines = lines;
    this.#stride = { x: 1, y: lines.x.length };
    this.#tolls = { x: new Float32Array(size), y: new Float32Array(size) };
  }

  /** Charges `rate` for each pixel that is travelled inside the box along these axes. */
  charge(box: Box, rate: number, axes: readonly Axis[] = AXES): void {
    for (const axis of axes) {
      const other = ACROSS[axis];
      const [stops, lanes, tolls] = [this.#lines[axis], this.#lines[other], this.#tolls[axis]];
      const [from, to, lastLane] = [box[axis], box[axis] + box[LENGTH[axis]], box[other] + box[LENGTH[other]]];
      const [firstLane, stopStride, laneStride] = [
        countUpTo(lanes, box[other]),
        this.#stride[axis],
        this.#stride[other],
      ];
      for (let stop = Math.max(0, countUpTo(stops, from) - 1); (stops[stop] ?? to) < to; stop++) {
        const length = Math.min(to, stops[stop + 1] ?? to) - Math.max(from, stops[stop] ?? from);
        if (length <= 0) continue;
        const toll = Math.ceil(length * rate);
        for (let lane = firstLane; (lanes[lane] ?? lastLane) < lastLane; lane++) {
          const at = stop * stopStride + lane * laneStride;
          tolls[at] = (tolls[at] ?? 0) + toll;
        }
      }
    }
  }

  /** Charges for each step that crosses the line from `a` to `b`. */
  chargeCrossing(a: Point, b: Point, toll: number): void {
    for (const axis of AXES) {
      const other = ACROSS[axis];
      const [lanes, tolls, last] = [this.#lines[other], this.#tolls[axis], Math.max(a[other], b[other])];
      for (let lane = countUpTo(lanes, Math.min(a[other], b[other])); (lanes[lane] ?? last + 1) <= last; lane++) {
        const share = ((lanes[lane] ?? 0) - a[other]) / (b[other] - a[other]);
        const stop = countUpTo(this.#lines[axis], a[axis] + (b[axis] - a[axis]) * share) - 1;
        const at = stop * this.#stride[axis] + lane * this.#stride[other];
        if (stop >= 0) tolls[at] = (tolls[at] ?? 0) + toll;
      }
    }
  }

  /** The bends of the cheapest way, by A*, for a line that comes to `from` heading `out` and leaves `to` heading `on`. */
  bendsBetween(from: Point, out: Side, to: Point, on: Side): Point[] | undefined {
    const { x: xs, y: ys } = this.#lines;
    const columns = xs.length;
    const crossingAt = ({ x, y }: Point) => xs.indexOf(x) + ys.indexOf(y) * columns;
    // A state is a crossing and the heading that it was reached with.
    const first = crossingAt(from) * 4 + SIDES.indexOf(out);
    const [goal, lastHeading] = [crossingAt(to), SIDES.indexOf(on)];
    const costs = new Float64Array(columns * ys.length * 4).fill(Number.POSITIVE_INFINITY);
    const previous = new Int32Array(costs.length);
    const isDone = new Uint8Array(costs.length);
    const queue = new Queue();
    const ways = SIDES.map((side) => OUTWARD[side]);
    costs[first] = 0;

    for (let state: number | undefined = first; state !== undefined; state = queue.takeCheapest()) {
      if (isDone[state]) continue;
      isDone[state] = 1;
      const crossing = state >> 2;
      if (crossing === goal && (state & 3) === lastHeading) return this.#bendsOf(state, first, previous);
      const column = crossing % columns;
      const row = (crossing - column) / columns;
      for (let turn = -1; turn <= 1; turn++) {
        const heading = (state + turn) & 3;
        const way = ways[heading] ?? OUTWARD.top;
        // At the goal the line may turn on the spot, since its last run lies beyond.
        const step = crossing === goal && heading === lastHeading ? 0 : 1;
        const x = xs[column + way.x * step];
        const y = ys[row + way.y * step];
        if (x === undefined || y === undefined) continue;
        const next = crossing + (way.x + way.y * columns) * step;
        const toll = step && ((way.x ? this.#tolls.x : this.#tolls.y)[Math.min(crossing, next)] ?? 0);
        const length = Math.abs(x - (xs[column] ?? x)) + Math.abs(y - (ys[row] ?? y));
        const cost = (costs[state] ?? 0) + length + toll + (turn ? BEND_COST : 0);
        const reached = next * 4 + heading;
        if (!(cost < (costs[reached] ?? 0))) continue;
        costs[reached] = cost;
        previous[reached] = state;
        queue.add(reached, cost + Math.abs(to.x - x) + Math.abs(to.y - y) + (heading === lastHeading ? 0 : BEND_COST));
      }
    }
    return undefined;
  }

  #bendsOf(last: number, first: number, previous: Int32Array): Point[] {
    const { x: xs, y: ys } = this.#lines;
    const bends: Point[] = [];
    for (let state = last; state !== first; state = previous[state] ?? first) {
      const before = previous[state] ?? first;
      const crossing = before >> 2;
      if ((before & 3) === (state & 3)) continue;
      bends.unshift({ x: xs[crossing % xs.length] ?? 0, y: ys[Math.floor(crossing / xs.length)] ?? 0 });
    }
    return bends;
  }
}
