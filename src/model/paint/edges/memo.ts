/** The memo that is being worked out, for as long as that takes. */
let reader: Memo<unknown> | undefined;
/** The clock starts when the first value is found, so that every attempt gets somewhere. */
let ration: { ms: number; deadline?: number } | undefined;
const OUT_OF_TIME = Symbol("out of time");

/** Runs `work` until it has spent about this long on memos. Those that it finished stay known. */
export function within(ms: number, work: () => void): void {
  ration = { ms };
  try {
    work();
  } catch (error) {
    if (error !== OUT_OF_TIME) throw error;
  } finally {
    ration = undefined;
  }
}

/** A value that is worked out when first read, and forgotten along with any memo that it read. */
export class Memo<T, Owner = unknown> {
  readonly owner: Owner;
  readonly #work: () => T;
  #known?: { value: T };
  #readers?: Set<Memo<unknown>>;

  constructor(owner: Owner, work: () => T) {
    this.owner = owner;
    this.#work = work;
  }

  get isKnown(): boolean {
    return this.#known !== undefined;
  }

  read(): T {
    const outer = reader;
    if (outer) this.#readers = (this.#readers ?? new Set<Memo<unknown>>()).add(outer);
    if (this.#known) return this.#known.value;
    if (ration?.deadline !== undefined && performance.now() > ration.deadline) throw OUT_OF_TIME;
    reader = this;
    try {
      this.#known = { value: this.#work() };
      if (ration) ration.deadline ??= performance.now() + ration.ms;
      return this.#known.value;
    } finally {
      reader = outer;
    }
  }

  /** Gives the owners of all that is forgotten. */
  static forget<Owner>(memos: Memo<unknown, Owner>[]): Set<Owner> {
    const all = new Set(memos);
    for (const memo of all) {
      for (const each of memo.#readers ?? []) all.add(each as Memo<unknown, Owner>);
      memo.#known = memo.#readers = undefined;
    }
    return new Set([...all].map((memo) => memo.owner));
  }
}
