import type { DocumentPath } from "../../model/document.ts";
import type { Refusal } from "../../model/errors.ts";
import type { Snapshot } from "../kinds/snapshot.ts";

/** What was last found at a path: a document, a file that cannot be read, or neither, which is no file. */
export interface Found {
  stamp: string | null;
  snapshot?: Snapshot;
  failure?: Refusal;
  /** Why history could not take this version in. It can be read, but a write would leave a gap. */
  unrecorded?: unknown;
}

const MOST_CHARACTERS = 48 * 2 ** 20;
const MOST_ENTRIES = 500;

const sizeOf = (found: Found | undefined) => found?.snapshot?.size ?? 0;

/** The documents that were used last, in memory. Those that a view has open always stay. */
export class DocumentCache {
  readonly #entries = new Map<DocumentPath, Found>();
  readonly #opened = new Map<DocumentPath, number>();
  #characters = 0;

  get(path: DocumentPath): Found | undefined {
    return this.#entries.get(path);
  }

  put(path: DocumentPath, found: Found): void {
    this.drop(path);
    this.#entries.set(path, found);
    this.#characters += sizeOf(found);
    for (const oldest of this.#entries.keys()) {
      if (this.#characters <= MOST_CHARACTERS && this.#entries.size <= MOST_ENTRIES) break;
      if (oldest !== path && !this.#opened.has(oldest)) this.drop(oldest);
    }
  }

  drop(path: DocumentPath): void {
    this.#characters -= sizeOf(this.#entries.get(path));
    this.#entries.delete(path);
  }

  paths(): DocumentPath[] {
    return [...this.#entries.keys()];
  }

  open(path: DocumentPath): void {
    this.#opened.set(path, (this.#opened.get(path) ?? 0) + 1);
  }

  close(path: DocumentPath): void {
    const count = (this.#opened.get(path) ?? 0) - 1;
    if (count > 0) this.#opened.set(path, count);
    else this.#opened.delete(path);
  }

  isOpen(path: DocumentPath): boolean {
    return this.#opened.has(path);
  }

  openPaths(): DocumentPath[] {
    return [...this.#opened.keys()];
  }
}
