import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused, unlessRejected } from "../../model/errors.ts";
import { isDocument } from "../../model/kinds.ts";
import type { SearchHit } from "../../model/wire/search.ts";
import type { Access } from "../access/access.ts";
import type { Documents } from "../documents/documents.ts";
import { Extent } from "../kinds/extent.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Handler } from "../kinds/kind.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { digestOf, type Located, type Passage, type ReadPassages } from "../passages/passage.ts";
import { bestLineOf, snippetOf } from "./snippet.ts";

/**
 * Reads documents for one answer. Every hit is made from today's text, through `documents`, so its version is one that
 * history can follow, and nothing that the index or LightRAG remembers is ever shown.
 */
export class Sources {
  readonly #access: Access;
  readonly #documents: Documents;
  readonly #read = new Map<DocumentPath, Snapshot | undefined>();

  constructor({ access, documents }: { access: Access; documents: Documents }) {
    this.#access = access;
    this.#documents = documents;
  }

  passages(path: DocumentPath, extent = Extent.ALL): Passage[] {
    return this.#use(path, (handler, snapshot) => handler.passages(snapshot, extent)) ?? [];
  }

  /** The same for a kind whose text a worker may have to read. */
  async latePassages(path: DocumentPath, extent: Extent): Promise<ReadPassages> {
    const late = this.#use(path, (handler, snapshot) => handler.late?.passages(snapshot, extent));
    if (!late) return { passages: this.passages(path, extent) };
    return (await unlessRejected(late)) ?? { passages: [], unread: {} };
  }

  async lateHitAt(located: Located, phrases: string[]): Promise<SearchHit | undefined> {
    const late = this.#use(located.path, (handler, snapshot) => handler.late?.passageAt(snapshot, located.spot));
    if (!late) return this.hitAt(located, phrases);
    const found = await unlessRejected(late);
    if (found?.pointer.kind !== "region" || digestOf(found.text) !== located.digest) return undefined;
    return { pointer: found.pointer, headings: [`Page ${found.pointer.page}`], ...snippetOf(found.text, phrases) };
  }

  /** Undefined if the document no longer has that text in that place. */
  hitAt({ path, spot, headings, digest }: Located, phrases: string[]): SearchHit | undefined {
    const found = this.#use(path, (handler, snapshot) => handler.passageAt(snapshot, spot));
    if (!found || digestOf(found.text) !== digest) return undefined;
    if (isDocument(path) || !("from" in spot))
      return { pointer: found.pointer, headings, ...snippetOf(found.text, phrases) };
    // A citation of code starts at the line that matched.
    const { from, ...snippet } = bestLineOf(found.text, phrases);
    const cited = this.#use(path, (handler, snapshot) =>
      handler.passageAt(snapshot, { ...spot, from: spot.from + from }),
    );
    return cited && { pointer: cited.pointer, headings, ...snippet };
  }

  #use<T>(path: DocumentPath, use: (handler: Handler, snapshot: Snapshot) => T): T | undefined {
    return unlessRefused(() => {
      if (!this.#read.has(path)) {
        // It may have become a symlink since it was listed.
        const isItself = this.#access.locate(path, { agent: false }).path === path;
        this.#read.set(path, isItself ? this.#documents.find(path) : undefined);
      }
      const snapshot = this.#read.get(path);
      return snapshot && use(HANDLERS[snapshot.kind], snapshot);
    });
  }
}
