import type { Pointer } from "../pointer.ts";
import type { Range } from "../text.ts";
import { count, flag, path, takes, text } from "./request.ts";

export interface SearchHit {
  pointer: Pointer;
  /** The headings above a passage, or the frames around a card, outermost first. */
  headings: string[];
  /** One line, cut from the passage around what matched. */
  snippet: string;
  /** The parts of the snippet that matched. */
  marks: Range[];
}

export interface SearchAnswer {
  hits: SearchHit[];
  /** Such as that the first index is still being built. */
  notes: string[];
}

/** Documents checked or indexed. The two are equal when the index is up to date. */
export interface SearchProgress {
  done: number;
  total: number;
}

/** The key itself never leaves the daemon. */
export interface LightRagSettings {
  url: string;
  hasKey: boolean;
}

export const SEARCH_REQUESTS = {
  /** With `typing`, the last word also matches longer words. */
  "search.query": takes({
    query: text,
    path: path.optional(),
    limit: count.optional(),
    typing: flag.optional(),
  }).gives<SearchAnswer>(),
  "search.backlinks": takes({ path }).gives<SearchAnswer>(),
  "search.progress": takes().gives<SearchProgress>(),
  "lightrag.get": takes().gives<LightRagSettings>(),
  /** An empty `url` turns it off. Without `key`, the saved key is kept as long as the server is the same. */
  "lightrag.set": takes({ url: text, key: text.optional() }).gives<LightRagSettings>(),
};

export interface SearchEvents {
  "search.progress": SearchProgress;
  /** The index has taken in a change or finished a build, so results may differ. */
  "search.changed": object;
}
