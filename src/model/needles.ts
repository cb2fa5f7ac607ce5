// Not a package: those for Aho and Corasick's automaton make an object of each state, and take seconds over 5 MB.

/** Only so much of each needle is looked for, which bounds the automaton's size. */
export const NEEDLE_REACH = 128;

const ROOT = 0;
const NONE = -1;

/** Looks for many strings in one pass over a text, however alike they are. */
export class Needles {
  /** For each needle, its name in a scan. Those that start with the same `NEEDLE_REACH` characters share one. */
  readonly names: number[] = [];
  readonly #fromRoot = new Int32Array(2 ** 16);
  /** For each state, the character that leads to it and the state that it is reached from. */
  readonly #codes: Uint16Array;
  readonly #parents: Int32Array;
  /** The other moves, as a hash table of states. A state's first child has the next number, and is not in it. */
  readonly #branches: Int32Array;
  /** The state of the longest proper suffix. */
  readonly #fallbacks: Int32Array;
  /** The longest suffix, proper or not, that is a needle. */
  readonly #ends: Int32Array;
  readonly #depths: Uint8Array;

  /** None is empty. */
  constructor(needles: readonly string[]) {
    const room = needles.reduce((sum, { length }) => sum + Math.min(length, NEEDLE_REACH), 2);
    this.#codes = new Uint16Array(room);
    this.#parents = new Int32Array(room).fill(NONE);
    this.#branches = new Int32Array(2 ** Math.ceil(Math.log2(4 * needles.length + 1)));
    this.#fallbacks = new Int32Array(room);
    this.#ends = new Int32Array(room);
    this.#depths = new Uint8Array(room);
    const levels: number[][] = Array.from({ length: NEEDLE_REACH }, () => []);
    let states = 1;
    for (const needle of needles) {
      let state = ROOT;
      for (let at = 0; at < needle.length && at < NEEDLE_REACH; at++) {
        const code = needle.charCodeAt(at);
        const known = this.#child(state, code);
        if (known === ROOT) levels[at]?.push(states);
        state = known || this.#addChild(state, code, states++);
      }
      this.#ends[state] = state;
      this.names.push(state);
    }
    for (const level of levels.slice(1)) for (const state of level) this.#link(state);
  }

  /** Tells of each place between `from` and `to` that has a needle's start, with the offset at which it begins. */
  scan(text: string, found: (name: number, at: number) => void, from = 0, to = text.length): void {
    const ends = this.#ends;
    for (let at = from, state = ROOT; at < to; at++) {
      state = this.#move(state, text.charCodeAt(at));
      for (let end = ends[state] as number; end !== ROOT; end = ends[this.#fallbacks[end] as number] as number)
        found(end, at + 1 - (this.#depths[end] as number));
    }
  }

  #link(state: number): void {
    const above = this.#fallbacks[this.#parents[state] as number] as number;
    const fallback = this.#move(above, this.#codes[state] as number);
    this.#fallbacks[state] = fallback;
    this.#ends[state] ||= this.#ends[fallback] as number;
  }

  #move(from: number, code: number): number {
    for (let state = from; state !== ROOT; state = this.#fallbacks[state] as number) {
      const child = this.#child(state, code);
      if (child !== ROOT) return child;
    }
    return this.#fromRoot[code] as number;
  }

  #child(state: number, code: number): number {
    if (state === ROOT) return this.#fromRoot[code] as number;
    if (this.#parents[state + 1] === state && this.#codes[state + 1] === code) return state + 1;
    return this.#branches[this.#slotOf(state, code)] as number;
  }

  #addChild(state: number, code: number, child: number): number {
    if (state === ROOT) this.#fromRoot[code] = child;
    else if (child !== state + 1) this.#branches[this.#slotOf(state, code)] = child;
    this.#codes[child] = code;
    this.#parents[child] = state;
    this.#depths[child] = (this.#depths[state] as number) + 1;
    return child;
  }

  /** Where that move is in the table, or would be put. */
  #slotOf(state: number, code: number): number {
    const mask = this.#branches.length - 1;
    for (let slot = (Math.imul(state + (code << 20), 0x9e3779b1) >>> 12) & mask; ; slot = (slot + 1) & mask) {
      const child = this.#branches[slot] as number;
      if (child === ROOT || (this.#parents[child] === state && this.#codes[child] === code)) return slot;
    }
  }
}
