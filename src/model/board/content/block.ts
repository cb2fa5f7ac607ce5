/** What a card's text shows, before it has a width. */
import type { CalloutTone } from "../../markdown/syntax.ts";
import type { Inset } from "./insets.ts";

export interface Style {
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  underlined?: boolean;
  marked?: boolean;
  link?: boolean;
  /** On a tinted ground, in type of even width. */
  code?: boolean;
  /** In a dashed outline: it stands for something that is not shown. */
  notice?: boolean;
  /** A `#tag`. */
  tag?: boolean;
  shift?: "up" | "down";
  tone?: CalloutTone;
  /** Of a token of code. */
  color?: string;
}

/** Words in one style, in which `\n` ends a line, or else an inset. */
export interface Span {
  text: string;
  style: Style;
  inset?: Inset;
}

export interface Item {
  /** A bullet, a number, or whether a task is done. */
  marker: string | boolean;
  blocks: Block[];
}

export type Align = "left" | "center" | "right";

export interface Table {
  kind: "table";
  rows: Span[][][];
  aligns: Align[];
}

export type Block =
  /** A `line` has no margin: it is a card's plain text, an item of a tight list or a callout's title. */
  | { kind: "title" | "paragraph" | "line" | "note"; spans: Span[] }
  | { kind: "heading"; level: number; spans: Span[] }
  | { kind: "code"; text: string; language?: string; inset?: Inset }
  | { kind: "rule" }
  | { kind: "list"; items: Item[] }
  /** With a tone it is a callout. */
  | { kind: "quote"; tone?: CalloutTone; blocks: Block[] }
  | Table;

/** Blocks nest no deeper. What does is shown as text. */
export const DEEPEST = 20;
