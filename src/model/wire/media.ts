import { z } from "zod";
import type { DocumentPath } from "../document.ts";
import { flag, path, takes, text } from "./request.ts";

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
export type Spelling = z.infer<typeof spelling>;
const spelling = z.enum(["card", "url", "wikilink"]);

export const MEDIA_REQUESTS = {
  "media.resolve": takes({ from: path, targets: z.array(text), as: spelling }).gives<Reference[]>(),
  "media.grant": takes({ path }),
  /** Hosts that remote media may load from (A5). */
  "hosts.list": takes().gives<string[]>(),
  "hosts.set": takes({ host: text, accepted: flag }),
};

export interface MediaEvents {
  /** Files that were resolved before have changed, appeared or gone: resolve them again. */
  "media.changed": { paths: string[] };
  "hosts.changed": { hosts: string[] };
}
