import type { Card, Edge } from "./types.ts";

/** Null takes a key away. */
type Patch<T> = { [K in keyof T]?: T[K] | null };

type CardFields = Omit<Card, "id" | "type">;
type EdgeStyle = Omit<Edge, "id" | "fromNode" | "toNode">;

interface Placement {
  /** A card to land beside. */
  near?: string;
  /** A frame to land inside. */
  in?: string;
}

interface UpdateOptions {
  type?: Card["type"];
  from?: string;
  to?: string;
  extra?: Record<string, unknown>;
  /** Let a card grow into free space to hold its new text, or an edge find sides for its new ends. */
  fit?: boolean;
  /** The text that the new `text` was written on. If the card holds another by now, the edit is refused (W5). */
  over?: string;
}

export type Direction = "right" | "down" | "left" | "up";

/** Every edit of a board, by a tool or by the browser, is a list of these. */
export type BoardOp =
  /** `type` follows from the content when absent. `extra` carries a copied card's unknown keys. */
  | ({ op: "add"; id?: string; type?: Card["type"]; extra?: Record<string, unknown> } & Partial<CardFields> & Placement)
  /** A card, or an edge: `from` and `to` attach it elsewhere. A frame's members do not follow its `x` and `y`. */
  | ({ op: "update"; id: string } & UpdateOptions & Patch<CardFields & EdgeStyle> & Placement)
  /** A card with its edges, or an edge. */
  | { op: "remove"; id: string }
  | ({ op: "connect"; id?: string; from: string; to: string; extra?: Record<string, unknown> } & EdgeStyle)
  | { op: "frame"; id?: string; label: string; cards: string[]; color?: string }
  | { op: "arrange"; in?: string; cards?: string[]; direction?: Direction }
  /** Shifts exactly these cards. */
  | { op: "move"; ids: string[]; dx: number; dy: number };

export type OpOf<Name extends BoardOp["op"]> = Extract<BoardOp, { op: Name }>;
