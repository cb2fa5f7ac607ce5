import { type DocumentPath, fileName } from "../../model/document.ts";
import type { SearchHit } from "../../model/wire/search.ts";
import { digestOf, type Passage } from "../passages/passage.ts";
import type { Tree } from "../tree/tree.ts";
import type { IndexThread } from "./index-thread.ts";
import type { Chunk } from "./lightrag.ts";
import type { Sources } from "./sources.ts";
import { tokensOf } from "./words.ts";

const MOST_NAMESAKES = 5;
const PROBE_TERMS = 10;
/** Shorter text is shared by chance. */
const SHORTEST_MATCH = 16;
/** A chunk is cut by its length, so it may start and end in the middle of passages. */
const END_LENGTH = 80;
/** The usual constant of reciprocal rank fusion. */
const FUSION_OFFSET = 60;

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

/** A phrase from the chunk's longest line, without that line's first and last words, which may be cut. */
function probeOf(content: string): string {
  const line = content.split("\n").reduce((longest, next) => (next.length > longest.length ? next : longest));
  const terms = Array.from(tokensOf(line.slice(0, 1000)), (token) => token.term).slice(1, -1);
  return terms.slice(0, PROBE_TERMS).join(" ");
}

/** Finds LightRAG's chunks again in our own files. */
export class ChunkFinder {
  readonly #tree: Tree;
  readonly #thread: IndexThread;
  readonly #sources: Sources;
  readonly #passages = new Map<DocumentPath, (Passage & { line: string })[]>();

  constructor(tree: Tree, thread: IndexThread, sources: Sources) {
    this.#tree = tree;
    this.#thread = thread;
    this.#sources = sources;
  }

  /** The passage of the chunk that best fits the query, if a document that is allowed still holds it. */
  async find(
    chunk: Chunk,
    phrases: string[],
    isAllowed: (path: DocumentPath) => boolean,
  ): Promise<SearchHit | undefined> {
    const content = oneLine(chunk.content);
    const ends = [content.slice(0, END_LENGTH), content.slice(-END_LENGTH)].filter(
      (end) => end.length >= SHORTEST_MATCH,
    );
    const overlaps = ({ line }: { line: string }) =>
      line === content ||
      (line.length >= SHORTEST_MATCH && content.includes(line)) ||
      ends.some((end) => line.includes(end));
    for (const path of await this.#candidates(chunk, isAllowed)) {
      const hits = this.#passagesOf(path)
        .filter(overlaps)
        .flatMap((passage) => this.#sources.hitAt({ ...passage, path, digest: digestOf(passage.text) }, phrases) ?? []);
      const [best] = hits.sort((a, b) => b.marks.length - a.marks.length || b.snippet.length - a.snippet.length);
      if (best) return best;
    }
    return undefined;
  }

  /** LightRAG may know a file by its name alone, by a path on another machine, or by nothing. */
  async #candidates({ file, content }: Chunk, isAllowed: (path: DocumentPath) => boolean): Promise<DocumentPath[]> {
    const given = file.replaceAll("\\", "/");
    const named = this.#tree.byName(fileName(given)).filter(isAllowed);
    const probe = probeOf(content);
    const query = { required: [probe], optional: [] };
    const quoted = probe ? (await this.#thread.ask("rank", { query, limit: MOST_NAMESAKES })).found : [];
    const exact = named.filter((path) => `/${given}`.endsWith(`/${path}`)).reverse();
    const holders = quoted.map(({ path }) => path).filter(isAllowed);
    return [...new Set([...exact, ...named.slice(0, MOST_NAMESAKES), ...holders])];
  }

  #passagesOf(path: DocumentPath): (Passage & { line: string })[] {
    const passages =
      this.#passages.get(path) ?? this.#sources.passages(path).map((each) => ({ ...each, line: oneLine(each.text) }));
    this.#passages.set(path, passages);
    return passages;
  }
}

/** One list from several, by rank alone, since their scores cannot be compared. A tie goes to the earlier list. */
export function fuse(lists: SearchHit[][]): SearchHit[] {
  const scored = new Map<string, { hit: SearchHit; score: number }>();
  for (const list of lists) {
    const distinct = new Map(list.map((hit) => [JSON.stringify(hit.pointer), hit]));
    [...distinct].forEach(([key, hit], rank) => {
      const entry = scored.get(key) ?? { hit, score: 0 };
      entry.score += 1 / (FUSION_OFFSET + rank + 1);
      scored.set(key, entry);
    });
  }
  return [...scored.values()].sort((a, b) => b.score - a.score).map(({ hit }) => hit);
}
