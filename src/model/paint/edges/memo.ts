/** The memo that is being worked out, for as long as that takes. */
let reader: Memo<unknown> | undefined;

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
    reader = this;
    try {
      this.#known ??= { value: this.#work() };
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
