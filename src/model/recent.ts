/**
 * A cache for what is large and is asked for in bursts, such as a text's index while hundreds of anchors are placed in
 * it. It has the last few answers, and lets the collector take them.
 */
export class Recent<Value> {
  readonly #most: number;
  #entries: WeakRef<{ key: string; value: Value }[]> | undefined;

  constructor(most: number) {
    this.#most = most;
  }

  get(key: string, make: () => Value): Value {
    const entries = this.#entries?.deref() ?? [];
    const index = entries.findIndex((entry) => entry.key === key);
    const [entry = { key, value: make() }] = index < 0 ? [] : entries.splice(index, 1);
    // Two strings that are the same object compare at once, however long they are.
    entry.key = key;
    entries.unshift(entry);
    entries.splice(this.#most);
    if (this.#entries?.deref() !== entries) this.#entries = new WeakRef(entries);
    return entry.value;
  }

  has(key: string): boolean {
    return this.#entries?.deref()?.some((entry) => entry.key === key) ?? false;
  }

  clear(): void {
    this.#entries = undefined;
  }
}
