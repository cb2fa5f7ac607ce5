import type { Box } from "./geometry.ts";

export type Side = "top" | "right" | "bottom" | "left";

/** A JSON Canvas node. A `group` is a frame. Keys that we do not know stay on the object. */
export interface Card extends Box {
  id: string;
  type: "text" | "file" | "link" | "group";
  text?: string;
  file?: string;
  /** `#Heading`: the part of a page that a file card shows. */
  subpath?: string;
  url?: string;
  label?: string;
  color?: string;
  /** Our key. */
  title?: string;
  /** Our key: the text is not Markdown. */
  plain?: boolean;
  /** Our key: what a source shows when its name does not say. */
  media?: "image" | "video" | "audio";
}

export interface Edge {
  id: string;
  fromNode: string;
  toNode: string;
  fromSide?: Side;
  toSide?: Side;
  fromEnd?: "none" | "arrow";
  toEnd?: "none" | "arrow";
  label?: string;
  color?: string;
}

/** A board as plain data, in file order. */
export interface BoardData {
  cards: Card[];
  edges: Edge[];
}

/**
 * One card or edge before and after. `before` is null for an addition and `after` for a removal, and the other side is
 * then the whole item. An update holds only the keys that differ, with null for a key that is absent.
 */
export interface ItemChange {
  on: "card" | "edge";
  id: string;
  before: Record<string, unknown> | null;
  after: Record<string, unknown> | null;
}

export type BoardChange = ItemChange[];
