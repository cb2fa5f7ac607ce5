import { type DocumentPath, fileName, joinPath } from "../../model/document.ts";
import { documentName, isDocument } from "../../model/kinds.ts";

/** A `link` is a symlink to a listed file: it shows in the tree, but its content belongs to that file. */
export type EntryType = "file" | "folder" | "link";

const nameKey = (name: string): string => name.normalize("NFC").toLowerCase();

/** What each scanned folder holds, in memory. */
export class Listing {
  readonly #folders = new Map<DocumentPath, Map<string, EntryType>>();
  /** Built on first use: many projects have no wikilinks. */
  #byName: Map<string, Set<DocumentPath>> | undefined;
  documentCount = 0;
  fileCount = 0;

  entries(folder: DocumentPath): ReadonlyMap<string, EntryType> | undefined {
    return this.#folders.get(folder);
  }

  open(folder: DocumentPath): void {
    if (!this.#folders.has(folder)) this.#folders.set(folder, new Map());
  }

  /** The folder's entries must have been removed. */
  forget(folder: DocumentPath): void {
    this.#folders.delete(folder);
  }

  /** Sets what an entry of an open folder is, or removes it. */
  set(folder: DocumentPath, name: string, type: EntryType | undefined): void {
    const entries = this.#folders.get(folder);
    if (!entries) return;
    const growth = Number(type === "file") - Number(entries.get(name) === "file");
    this.fileCount += growth;
    if (isDocument(name)) this.documentCount += growth;
    if (type) entries.set(name, type);
    else entries.delete(name);
    this.#name(joinPath(folder, name), type === "file" || type === "link");
  }

  folders(): Iterable<DocumentPath> {
    return this.#folders.keys();
  }

  *files({ links }: { links: boolean }): Generator<DocumentPath> {
    for (const [folder, entries] of this.#folders) {
      for (const [name, type] of entries) {
        if (type === "file" || (links && type === "link")) yield joinPath(folder, name);
      }
    }
  }

  byName(name: string): DocumentPath[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const path of this.files({ links: true })) this.#name(path, true);
    }
    const wanted = nameKey(name);
    const isNamed = (path: DocumentPath) => [wanted, `${wanted}.md`].includes(nameKey(fileName(path)));
    const related = [...(this.#byName.get(documentName(wanted)) ?? [])];
    const exact = related.filter(isNamed);
    const found = exact.length > 0 || documentName(wanted) !== wanted ? exact : related;
    return found.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  }

  #name(path: DocumentPath, present: boolean): void {
    if (!this.#byName) return;
    const key = nameKey(documentName(path));
    const paths = this.#byName.get(key) ?? new Set();
    if (present) paths.add(path);
    else paths.delete(path);
    if (paths.size > 0) this.#byName.set(key, paths);
    else this.#byName.delete(key);
  }
}
