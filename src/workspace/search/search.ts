import { isSource } from "../../model/board/card.ts";
import { type DocumentPath, isAtOrUnder } from "../../model/document.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { isDocument } from "../../model/kinds.ts";
import { nameKeyOf } from "../../model/page/links.ts";
import type { SearchAnswer, SearchHit, SearchProgress } from "../../model/wire/search.ts";
import type { Access } from "../access/access.ts";
import { reachableStats } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus } from "../events.ts";
import { Extent } from "../kinds/extent.ts";
import type { Media } from "../media/media.ts";
import type { Passage, Unread } from "../passages/passage.ts";
import type { Tree } from "../tree/tree.ts";
import { findBacklinks } from "./backlinks.ts";
import { ChunkFinder, fuse } from "./chunks.ts";
import { Indexer, type Patience } from "./indexer.ts";
import { askLightRag, type Chunk } from "./lightrag.ts";
import { readLightRagServer } from "./lightrag-settings.ts";
import { type LinkUpdates, planLinkUpdates } from "./link-updates.ts";
import { isCodeName, parseCodeQuery, parseQuery, type Query } from "./query.ts";
import { Sources } from "./sources.ts";
import { corrections, type Typo } from "./typos.ts";
import { notesOn, Retries } from "./unread.ts";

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
/** Pages that have been found wait for no larger a build of the code's index. */
const FEW_SOURCES: Patience = { smallBuild: 100 };
/** With nothing else to answer, a query waits a while for a repository of any size, unless it is being typed. */
const ANY_SOURCES: Patience = { smallBuild: Infinity };
/** Pages wait only briefly for PDFs, of which even one may take seconds. */
const FEW_PDFS: Patience = { smallBuild: 20, buildMs: 1000 };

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

/** With the typos of each index that was asked. */
interface Found extends SearchAnswer {
  typos: Typo[][];
}

/** One request, as each source of hits takes it. */
interface Asks {
  documents: Query;
  code: Query;
  remote(): Promise<Remote>;
}

type Remote = { chunks: Chunk[]; note?: string };

type Gate = (path: DocumentPath) => boolean;

function isMostlyCode(paths: Iterable<DocumentPath>, folder: DocumentPath): boolean {
  let lead = 0;
  for (const path of paths) if (isAtOrUnder(path, folder)) lead += Number(isSource(path)) - Number(isDocument(path));
  return lead > 0;
}

/** Cited search over the pages, cards, drawings, PDFs and code of every root, and the links between them. */
export class Search {
  readonly #parts: Parts;
  readonly #indexer: Indexer;
  readonly #code: Indexer;
  readonly #pdfs: Indexer;
  readonly #retries = new Retries();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#indexer = new Indexer(parts, "documents");
    this.#code = new Indexer(parts, "code");
    this.#pdfs = new Indexer(parts, "pdfs");
  }

  start(): void {
    this.#indexer.start();
  }

  async close(): Promise<void> {
    await Promise.all([this.#indexer.close(), this.#code.close(), this.#pdfs.close()]);
  }

  progress(): SearchProgress {
    return [this.#indexer, this.#code, this.#pdfs]
      .map((indexer) => indexer.progress())
      .reduce((sum, { done, total }) => ({ done: sum.done + done, total: sum.total + total }));
  }

  async query(request: SearchRequest): Promise<SearchAnswer> {
    const { limit = DEFAULT_LIMIT } = request;
    if (!Number.isInteger(limit) || limit < 1 || limit > LARGEST_LIMIT) {
      throw new Refusal("INVALID", `limit must be a whole number from 1 to ${LARGEST_LIMIT}.`);
    }
    const query = parseQuery(request.query);
    if (query.required.length + query.optional.length === 0) {
      return { hits: [], notes: ["The query has no letters or digits, and punctuation is not searched."] };
    }
    const code = parseCodeQuery(request.query);
    let asked: Promise<Remote> | undefined;
    const remote = () => (asked ??= this.#askLightRag(request.query, limit));
    const asTyped = await this.#find(request, { documents: query, code, remote });

    const mended = corrections(asTyped.typos);
    const terms = mended.map(({ meant }) => meant.term);
    const forgiving = (each: Query) => ({ ...each, optional: [...new Set([...each.optional, ...terms])], words: [] });
    const { hits, notes } =
      mended.length > 0
        ? await this.#find(request, { documents: forgiving(query), code: forgiving(code), remote })
        : asTyped;
    for (const { typed, meant } of mended) notes.push(`“${typed}” found nothing, so “${meant.word}” was searched for.`);
    if (hits.length === LARGEST_LIMIT)
      notes.push(`Results stop at ${LARGEST_LIMIT}. To reach others, quote a phrase or keep to one folder.`);
    return { hits, notes };
  }

  async #find(request: SearchRequest, asks: Asks): Promise<Found> {
    const { limit = DEFAULT_LIMIT, path: under, typing, mayRead = () => true, only } = request;
    const ask = { query: asks.documents, limit, typing, under };
    const isWanted: Gate = (path) => (!under || isAtOrUnder(path, under)) && mayRead(path);
    const codeAsk = { ...ask, query: asks.code };
    const isCode: Gate = (path) => isSource(path) && isWanted(path);
    const { tree } = this.#parts;
    // A file that is asked for by name is read as it is, even if it is generated.
    if (!only && under && isCode(under) && reachableStats(this.#parts.access.realOf(under))?.isFile())
      return this.#hitsAmong(codeAsk, new Map([[under, Extent.ALL]]), isCode);

    const documents = await (only
      ? this.#hitsAmong(ask, only, (path) => isDocument(path) && isWanted(path))
      : this.#withPdfs(ask, this.#fromDocuments(ask, asks.remote(), isWanted), isWanted));
    const isCodeFirst = under !== undefined && isMostlyCode(only?.keys() ?? tree.files(), under);
    // Pages match a name by any one of its parts, and must not crowd out the code that has it whole.
    const room = isCodeFirst
      ? limit
      : Math.max(limit - documents.hits.length, isCodeName(request.query) ? limit >> 1 : 0);
    if (room === 0 || !(only ? [...only.keys()].some(isCode) : this.#code.hasFiles)) return documents;
    const fromIndex = () =>
      this.#fromIndex(this.#code, { ...codeAsk, limit: room }, (path) => tree.has(path) && isCode(path));
    const patience = documents.hits.length > 0 && !isCodeFirst ? FEW_SOURCES : typing ? undefined : ANY_SOURCES;
    const code = await (only
      ? this.#hitsAmong({ ...codeAsk, limit: room }, only, isCode)
      : this.#withIndex(fromIndex, this.#code, patience));
    const kept = documents.hits.slice(0, limit - code.hits.length);
    return {
      hits: isCodeFirst ? [...code.hits, ...kept] : [...kept, ...code.hits],
      notes: [...new Set([...documents.notes, ...code.notes])],
      typos: [...documents.typos, ...code.typos],
    };
  }

  async #withPdfs(ask: Ask, finding: Promise<Found>, isWanted: Gate): Promise<Found> {
    const documents = await finding;
    if (!this.#pdfs.hasFiles) return documents;
    const isAllowed: Gate = (path) => this.#parts.tree.has(path) && isWanted(path);
    const patience = documents.hits.length > 0 ? FEW_PDFS : undefined;
    const pdfs = await this.#withIndex(() => this.#fromPdfs(ask, isAllowed), this.#pdfs, patience);
    return {
      hits: fuse([documents.hits, pdfs.hits]).slice(0, ask.limit),
      notes: [...new Set([...documents.notes, ...pdfs.notes])],
      typos: [...documents.typos, ...pdfs.typos],
    };
  }

  async #fromPdfs(ask: Ask, isAllowed: Gate): Promise<Found> {
    // Asked first, so that a page which is read in between is not missing from both.
    const unread = (await this.#pdfs.thread.ask("unread")).filter(([path]) => isAllowed(path));
    const found = await this.#fromIndex(this.#pdfs, ask, isAllowed);
    // Nobody waits for this. If the index fails, the next query hears of it.
    this.#pdfs.reread(this.#retries.take(unread)).catch(() => {});
    return { ...found, notes: [...found.notes, ...notesOn(unread)] };
  }

  async #fromDocuments(ask: Ask, remote: Promise<Remote>, isWanted: Gate): Promise<Found> {
    const { query, limit } = ask;
    const isAllowed: Gate = (path) => isDocument(path) && this.#parts.tree.has(path) && isWanted(path);
    const local = await this.#withIndex(() => this.#fromIndex(this.#indexer, ask, isAllowed));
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
  async planLinkUpdates(from: DocumentPath, to: DocumentPath): Promise<LinkUpdates> {
    const find = async () => {
      await this.#indexer.complete();
      return planLinkUpdates(this.#parts, this.#indexer.thread, from, to);
    };
    return find().catch(find);
  }

  /** A damaged index is discarded when it fails, so a second try starts to build a new one. */
  #withIndex<Answer extends SearchAnswer>(
    answer: () => Promise<Answer>,
    indexer = this.#indexer,
    patience?: Patience,
  ): Promise<Answer> {
    const attempt = async () => {
      const isWhole = await indexer.freshen(patience);
      const { done, total } = indexer.progress();
      const count = total > 0 ? ` (${done} of ${total} ${indexer.holds})` : "";
      const result = await answer();
      if (!isWhole) result.notes.unshift(`These results are partial: the index is still being built${count}.`);
      return result;
    };
    return attempt().catch(attempt);
  }

  /** What may not be read is left out, and what has changed is read again, before asking the index once more. */
  async #fromIndex(indexer: Indexer, ask: Ask, isAllowed: Gate): Promise<Found> {
    const without = new Set<DocumentPath>();
    for (let round = 1; ; round++) {
      const { found, phrases, typos } = await indexer.thread.ask("rank", { ...ask, without: [...without] });
      const sources = new Sources(this.#parts);
      const hits: SearchHit[] = [];
      const stale = new Set<DocumentPath>();
      for (const located of found) {
        const hit = isAllowed(located.path) && (await sources.lateHitAt(located, phrases));
        if (hit) hits.push(hit);
        else (hit === false ? without : stale).add(located.path);
      }
      const closed = typos.flatMap(({ meant }) => (meant && !isAllowed(meant.path) ? meant.path : []));
      for (const path of closed) without.add(path);
      if ((hits.length === found.length && closed.length === 0) || round === MOST_ROUNDS) {
        const notes = stale.size > 0 ? ["Some results are missing: their documents are still changing."] : [];
        // While the index is being built, a word may only be waiting its turn.
        const { done, total } = indexer.progress();
        return { hits, notes, typos: [closed.length === 0 && done === total ? typos : []] };
      }
      await indexer.reread(stale);
    }
  }

  /** LightRAG is not asked: it ranks by what is outside the fence, and the query may quote what is inside. */
  async #hitsAmong(ask: Ask, only: Map<DocumentPath, Extent>, isWanted: Gate): Promise<Found> {
    const sources = new Sources(this.#parts);
    const wanted = [...only].filter(([path]) => isWanted(path));
    const read = await Promise.all(
      wanted.map(async ([path, extent]) => ({ path, ...(await sources.latePassages(path, extent)) })),
    );
    const documents = read.map(({ path, passages }): [DocumentPath, Passage[]] => [path, passages]);
    const unread = read.flatMap(({ path, unread }): [DocumentPath, Unread][] => (unread ? [[path, unread]] : []));
    const { found, phrases, typos } = await this.#indexer.thread.ask("rankAmong", { ...ask, documents });
    const hits = await Promise.all(found.map((located) => sources.lateHitAt(located, phrases)));
    return { hits: hits.flatMap((hit) => hit ?? []), notes: notesOn(unread), typos: [typos] };
  }

  async #askLightRag(query: string, limit: number): Promise<Remote> {
    try {
      const server = readLightRagServer(this.#parts.home);
      return server ? await askLightRag(server, query, limit) : { chunks: [] };
    } catch (error) {
      return { chunks: [], note: `LightRAG was not asked. ${toFailure(error).message}` };
    }
  }
}
