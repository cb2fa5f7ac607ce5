import type { Size } from "../geometry.ts";

/** A part of a card's text whose look takes a file or a library to know. */
export type Inset =
  | { kind: "embed"; source: string; as: "url" | "wikilink"; label: string }
  | { kind: "maths"; source: string; isDisplay: boolean }
  | { kind: "diagram"; source: string };

export interface Picture extends Size {
  /** What the painter knows its pixels by. A picture that was only measured has none. */
  source?: string;
  /** How far a formula hangs below the baseline. */
  depth?: number;
  /** It was drawn for the theme, and needs no ground. */
  isThemed?: boolean;
}

/** Markdown, with what its insets show. */
export interface Filled {
  text: string;
  insets?: Insets;
  reflows?: boolean;
}

/** What an inset shows: a picture, a part of another page under its name, a link, or why it shows nothing. */
export type Filling = Picture | (Filled & { name: string }) | { link: string } | { notice: string };

/** By `keyOf`. An inset that is not here stands as its source or its name, so that nothing is dropped. */
export type Insets = ReadonlyMap<string, Filling>;

export function keyOf(inset: Inset): string {
  const manner = inset.kind === "embed" ? inset.as : inset.kind === "maths" && inset.isDisplay;
  return `${inset.kind} ${manner} ${inset.source}`;
}
