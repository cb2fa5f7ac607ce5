import type { DocumentPath } from "../document.ts";
import type { Pointer } from "../pointer/pointer.ts";

export interface SearchHit {
  pointer: Pointer;
  headings: string[];
  snippet: string;
}

export interface SearchAnswer {
  hits: SearchHit[];
  /** Such as that the first index is still being built. */
  notes: string[];
}

export interface SearchRequests {
  "search.query"(params: { query: string; path?: string; limit?: number }): SearchAnswer;
  "search.backlinks"(params: { path: DocumentPath }): SearchHit[];
}

export interface SearchEvents {
  "search.progress": { done: number; total: number };
}
