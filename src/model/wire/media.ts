import type { DocumentPath } from "../document.ts";

/** What a card's `file`, an image's source or a wikilink leads to. */
export type Reference =
  /** `url` is signed for this one file, and changes when the file does. */
  | { state: "ready"; path: DocumentPath; url: string; mime: string; size: number }
  /** `path` is where it would be. */
  | { state: "missing"; path: string }
  /** Outside the roots, and the person has not said yes (A3). */
  | { state: "needs-grant"; path: string }
  | { state: "refused"; message: string };

/** How a target is written: as a card's path, a Markdown URL or a wikilink. */
export type Spelling = "card" | "url" | "wikilink";

export interface MediaRequests {
  "media.resolve"(params: { from: DocumentPath; targets: string[]; as: Spelling }): Reference[];
  "media.grant"(params: { path: string }): void;
  /** Hosts that remote media may load from (A5). */
  "hosts.list"(params: object): string[];
  "hosts.set"(params: { host: string; accepted: boolean }): void;
}

export interface MediaEvents {
  /** Files that were resolved before have changed, appeared or gone: resolve them again. */
  "media.changed": { paths: string[] };
  "hosts.changed": { hosts: string[] };
}
