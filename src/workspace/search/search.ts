import { type DocumentPath, isAtOrUnder } from "../../model/document.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { isDocument } from "../../model/kinds.ts";
import type { SearchAnswer, SearchHit, SearchProgress } from "../../model/wire/search.ts";
import type { Access } from "../access/access.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus } from "../events.ts";
import type { Extent } from "../kinds/extent.ts";
import type { Edit } from "../log/act.ts";
import type { Media } from "../media/media.ts";
import { nameKeyOf } from "../passages/links.ts";
import type { Passage } from "../passages/passage.ts";
import type { Tree } from "../tree/tree.ts";
import { findBacklinks } from "./backlinks.ts";
import { ChunkFinder, fuse } from "./chunks.ts";
import { Indexer } from "./indexer.ts";
import { askLightRag, type Chunk } from "./lightrag.ts";
import { readLightRagServer } from "./lightrag-settings.ts";
import { planLinkUpdates } from "./link-updates.ts";
import { parseQuery, type Query } from "./query.ts";
import { Sources } from "./sources.ts";

interface Parts {
  access: Access;
  documents: Documents;
  events: EventBus;
  home: string;
  media: Media;
  stateFolder: string;
  tree: Tree;
}

const DEFAULT_LIMIT = 10;
const LARGEST_LIMIT = 100;
const MOST_ROUNDS = 6;

interface SearchRequest {
  query: string;
  limit?: number;
  /** A file or a folder to keep to. */
  path?: DocumentPath;
  /** The last word may be unfinished. */
  typing?: boolean;
  mayRead?: (path: DocumentPath) => boolean;
  /** A fence: nothing outside these has any effect on the answer (P8). They must be of today's versions. */
  only?: Map<DocumentPath, Extent>;
}

interface Ask {
  query: Query;
  limit: number;
  typing?: boolean;
  under?: DocumentPath;
}

type Gate = (path: DocumentPath) => boolean;

/** Cited search over the pages, cards and drawings of every root, and the links between them. */
export class Search {
  readonly #parts: Parts;
  readonly #indexer: Indexer;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#indexer = new Indexer(parts);
  }

  start(): void {
    this.#indexer.start();
  }

  close(): Promise<void> {
    return this.#indexer.close();
  }

  progress(): SearchProgress {
    return this.#indexer.progress();
  }

  async query(request: SearchRequest): Promise<SearchAnswer> {
    const { limit = DEFAULT_LIMIT, path: under, typing, mayRead = () => true, only } = request;
    if (!Number.isInteger(limit) || limit < 1 || limit > LARGEST_LIMIT) {
      throw new Refusal("INVALID", `limit must be a whole number from 1 to ${LARGEST_LIMIT}.`);
    }
    const query = parseQuery(request.query);
    if (query.required.length + query.optional.length === 0) {
      return { hits: [], notes: ["The query has no letters or digits, and punctuation is not searched."] };
    }
    const ask = { query, limit, typing, under };
    const isWanted: Gate = (path) => (!under || isAtOrUnder(path, under)) && mayRead(path);
    if (only) return { hits: await this.#hitsAmong(ask, only, isWanted), notes: [] };

    const isAllowed: Gate = (path) => isDocument(path) && this.#parts.tree.has(path) && isWanted(path);
    const remote = this.#askLightRag(request.query, limit);
    const local = await this.#withIndex(() => this.#fromIndex(ask, isAllowed));
    const { chunks, note } = await remote;
    if (note) local.notes.push(note);
    if (chunks.length === 0) return local;
    const finder = new ChunkFinder(this.#parts.tree, this.#indexer.thread, new Sources(this.#parts));
    const found: SearchHit[] = [];
    for (const chunk of chunks) {
      const hit = await finder.find(chunk, [...query.required, ...query.optional], isAllowed);
      if (hit) found.push(hit);
    }
    return { ...local, hits: fuse([local.hits, found]).slice(0, limit) };
  }

  /** The passages and cards of other documents that link to this file. */
  backlinks(path: DocumentPath): Promise<SearchAnswer> {
    return this.#withIndex(() => findBacklinks(this.#parts, this.#indexer.thread, path));
  }

  /** The documents that may link to this file. */
  async linkingTo(path: DocumentPath): Promise<DocumentPath[]> {
    await this.#indexer.complete();
    const links = await this.#indexer.thread.ask("linksNamed", [nameKeyOf(path)]);
    return [...new Set(links.map((link) => link.path))];
  }

  /**
   * Finds what may link to a file or folder that is about to move. Call the result just before the move: it reads those
   * documents as they are then, and gives the edits that keep their links pointing where they do, by their old paths.
   */
  async planLinkUpdates(from: DocumentPath, to: DocumentPath): Promise<() => Edit[]> {
    const find = async () => {
      await this.#indexer.complete();
      return planLinkUpdates(this.#parts, this.#indexer.thread, from, to);
    };
    return find().catch(find);
  }

  /** A damaged index is discarded when it fails, so a second try starts to build a new one. */
  #withIndex(answer: () => Promise<SearchAnswer>): Promise<SearchAnswer> {
    const attempt = async () => {
      const isWhole = await this.#indexer.freshen();
      const { done, total } = this.progress();
      const count = total > 0 ? ` (${done} of ${total} documents)` : "";
      const result = await answer();
      if (!isWhole) result.notes.unshift(`These results are partial: the index is still being built${count}.`);
      return result;
    };
    return attempt().catch(attempt);
  }

  /** What may not be read is left out, and what has changed is read again, before asking the index once more. */
  async #fromIndex(ask: Ask, isAllowed: Gate): Promise<SearchAnswer> {
    const without = new Set<DocumentPath>();
    for (let round = 1; ; round++) {
      const { found, phrases } = await this.#indexer.thread.ask("rank", { ...ask, without: [...without] });
      const sources = new Sources(this.#parts);
      const hits: SearchHit[] = [];
      const stale = new Set<DocumentPath>();
      for (const located of found) {
        const hit = isAllowed(located.path) && sources.hitAt(located, phrases);
        if (hit) hits.push(hit);
        else (hit === false ? without : stale).add(located.path);
      }
      if (hits.length === found.length || round === MOST_ROUNDS) {
        return { hits, notes: stale.size > 0 ? ["Some results are missing: their documents are still changing."] : [] };
      }
      await this.#indexer.reread(stale);
    }
  }

  /** LightRAG is not asked: it ranks by what is outside the fence, and the query may quote what is inside. */
  async #hitsAmong(ask: Ask, only: Map<DocumentPath, Extent>, isWanted: Gate): Promise<SearchHit[]> {
    const sources = new Sources(this.#parts);
    const documents: [DocumentPath, Passage[]][] = [...only]
      .filter(([path]) => isDocument(path) && isWanted(path))
      .map(([path, extent]) => [path, sources.passages(path, extent)]);
    const { found, phrases } = await this.#indexer.thread.ask("rankAmong", { ...ask, documents });
    return found.flatMap((located) => sources.hitAt(located, phrases) ?? []);
  }

  async #askLightRag(query: string, limit: number): Promise<{ chunks: Chunk[]; note?: string }> {
    try {
      const server = readLightRagServer(this.#parts.home);
      return server ? await askLightRag(server, query, limit) : { chunks: [] };
    } catch (error) {
      return { chunks: [], note: `LightRAG was not asked. ${toFailure(error).message}` };
    }
  }
}
