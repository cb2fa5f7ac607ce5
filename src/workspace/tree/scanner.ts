import { type DocumentPath, fileName, folderOf, joinPath } from "../../model/document.ts";
import { isDocument } from "../../model/kinds.ts";
import type { Access } from "../access/access.ts";
import { COMMAND } from "../command.ts";
import { withSlashes } from "../disk/paths.ts";
import type { Notices } from "../events.ts";
import type { Work } from "../slices.ts";
import { direntsOf, entriesOnDisk, typeOnDisk } from "./disk.ts";
import { type EntryType, Listing } from "./listing.ts";
import { type FolderListener, isOutOfWatches, stampAt, type WatchFolder } from "./watch.ts";

interface Parts {
  access: Access;
  notices: Notices;
}

/** Other files cost memory too, but a project may have many more of them than of documents. */
const FILES_PER_DOCUMENT = 5;

export const RULES_FILE = ".gitignore";

export interface ScanOptions {
  watch: WatchFolder;
  /** Whether the system watches a whole root with one handle. */
  recursive: boolean;
  documentLimit: number;
}

/** What a piece of scanning came across. */
export class Findings {
  /** Folders whose entries differ from before. */
  readonly folders = new Set<DocumentPath>();
  /** Files that were seen, or that have left the listing. */
  readonly files = new Set<DocumentPath>();
}

/** Makes the listing agree with the disk, and keeps a watch on every folder in it. */
export class Scanner {
  readonly listing = new Listing();
  /** The folders of the roots. */
  readonly tops = new Set<DocumentPath>();
  readonly #parts: Parts;
  readonly #options: ScanOptions;
  readonly #onEvent: (path: DocumentPath, event: "rename" | "change") => void;
  readonly #watches = new Map<DocumentPath, () => void>();
  /** Folders whose entries in memory cannot be trusted: half scanned, unwatched or past the limit. */
  readonly #unsure = new Set<DocumentPath>();
  /** The stamp of each rules file when its folder was scanned. */
  readonly #rules = new Map<DocumentPath, string | undefined>();
  readonly #told = new Set<string>();

  constructor(parts: Parts, options: ScanOptions, onEvent: (path: DocumentPath, event: "rename" | "change") => void) {
    this.#parts = parts;
    this.#options = options;
    this.#onEvent = onEvent;
  }

  close(): void {
    for (const stop of this.#watches.values()) stop();
    this.#watches.clear();
  }

  /** From memory where that is known to be right, else from the disk. */
  entries(folder: DocumentPath): Iterable<[string, EntryType | undefined]> {
    const known = this.#unsure.has(folder) ? undefined : this.listing.entries(folder);
    return known ?? entriesOnDisk(this.#parts.access, folder);
  }

  /** Whether every folder has been read and is watched. */
  get isSure(): boolean {
    return this.#unsure.size === 0;
  }

  typeOf(path: DocumentPath): EntryType | undefined {
    return this.tops.has(path) ? "folder" : this.listing.entries(folderOf(path))?.get(fileName(path));
  }

  /** Looks at one path again, and at all that is below it. */
  *refresh(path: DocumentPath, findings: Findings): Work {
    if (this.tops.has(path)) return yield* this.#scan(path, findings);
    const folder = folderOf(path);
    if (this.listing.entries(folder)) {
      yield* this.#put(folder, fileName(path), typeOnDisk(this.#parts.access, path), findings);
    }
  }

  /** Adds each path at which the disk and the listing disagree, and changes nothing. */
  *compare(differing: Set<DocumentPath>): Work {
    const { access } = this.#parts;
    for (const folder of [...this.listing.folders()]) {
      const unseen = new Set(this.listing.entries(folder)?.keys());
      if (this.#rules.has(joinPath(folder, RULES_FILE))) unseen.add(RULES_FILE);
      const look = (name: string) => this.differs(joinPath(folder, name)) && differing.add(joinPath(folder, name));
      for (const dirent of direntsOf(access.realOf(folder))) {
        const type = this.listing.entries(folder)?.get(dirent.name);
        unseen.delete(dirent.name);
        if (type === "file" ? !dirent.isFile() : type !== "folder" || !dirent.isDirectory()) look(dirent.name);
        yield;
      }
      for (const name of unseen) {
        look(name);
        yield;
      }
    }
  }

  /** Whether a refresh of this one entry would change the listing, or the rules that it was made by. */
  differs(path: DocumentPath): boolean {
    const { access } = this.#parts;
    if (fileName(path) === RULES_FILE) return stampAt(access.realOf(path)) !== this.#rules.get(path);
    const [listed, found] = [this.typeOf(path), typeOnDisk(access, path)];
    return listed !== found && !this.#isOtherRoot(path) && (listed !== undefined || !this.#isFullFor(fileName(path)));
  }

  *drop(folder: DocumentPath, findings: Findings): Work {
    this.#watches.get(folder)?.();
    this.#watches.delete(folder);
    for (const name of this.listing.entries(folder)?.keys() ?? []) yield* this.#put(folder, name, undefined, findings);
    this.listing.forget(folder);
    this.#rules.delete(joinPath(folder, RULES_FILE));
    this.#unsure.delete(folder);
  }

  *#scan(folder: DocumentPath, findings: Findings): Work {
    this.#unsure.add(folder);
    // Watch first: a file made between reading the folder and watching it would never be seen.
    let sure = this.#watch(folder);
    this.listing.open(folder);
    const unseen = new Set(this.listing.entries(folder)?.keys());
    const rules = joinPath(folder, RULES_FILE);
    this.#rules.delete(rules);
    for (const [name, type] of entriesOnDisk(this.#parts.access, folder)) {
      unseen.delete(name);
      if (name === RULES_FILE) this.#rules.set(rules, stampAt(this.#parts.access.realOf(rules)));
      yield* this.#put(folder, name, type, findings);
      if (type && !this.listing.entries(folder)?.has(name)) sure = false;
    }
    for (const name of unseen) yield* this.refresh(joinPath(folder, name), findings);
    if (sure) this.#unsure.delete(folder);
  }

  *#put(folder: DocumentPath, name: string, type: EntryType | undefined, findings: Findings): Work {
    yield;
    const path = joinPath(folder, name);
    // Another root inside this one is listed under its own name.
    if (this.#isOtherRoot(path)) return;
    const before = this.listing.entries(folder)?.get(name);
    if (before !== type) findings.folders.add(folder);
    if (!before && type && this.#isFullFor(name)) {
      this.#unsure.add(folder);
      return;
    }
    if (before === "folder" && type !== "folder") yield* this.drop(path, findings);
    if (before !== type) this.listing.set(folder, name, type);
    if (type === "folder") yield* this.#scan(path, findings);
    if (type === "file" || before === "file") findings.files.add(path);
  }

  #isOtherRoot(path: DocumentPath): boolean {
    return this.tops.size > 1 && path === this.#parts.access.roots()[0]?.folder;
  }

  #isFullFor(name: string): boolean {
    const { documentLimit } = this.#options;
    const { documentCount, fileCount } = this.listing;
    const isOverDocuments = documentCount >= documentLimit && isDocument(name);
    if (!isOverDocuments && fileCount < documentLimit * FILES_PER_DOCUMENT) return false;
    const limit = isOverDocuments ? `${documentLimit} documents` : `${fileCount} files`;
    this.#tell(
      "too-many-documents",
      `TOO_LARGE: this project has more than ${limit}. The rest still open, but are left out of search and quick open. ` +
        "Add the folders that you do not need to .gitignore, or open a smaller folder.",
    );
    return true;
  }

  /** Always a new watch: the folder may have been replaced by another of the same name. */
  #watch(folder: DocumentPath): boolean {
    const { watch, recursive } = this.#options;
    if (recursive && !this.tops.has(folder)) return true;
    const stopOld = this.#watches.get(folder);
    this.#watches.delete(folder);
    const listener: FolderListener = (event, name) =>
      name ? this.#onEvent(joinPath(folder, withSlashes(name)), event) : this.#onEvent(folder, "rename");
    try {
      this.#watches.set(folder, watch(this.#parts.access.realOf(folder), recursive, listener));
      return true;
    } catch (error) {
      if (isOutOfWatches(error)) {
        this.#tell(
          "out-of-watches",
          "The system has run out of file watches. Open documents stay live, but outside changes to other files may " +
            `be missed. On Linux, raise fs.inotify.max_user_watches; then restart with \`${COMMAND} stop\`.`,
        );
      }
      return false;
    } finally {
      stopOld?.();
    }
  }

  #tell(id: string, message: string): void {
    if (this.#told.has(id)) return;
    this.#told.add(id);
    this.#parts.notices.raise(id, message);
  }
}
