import { counted } from "./text.ts";

export interface ItemCount {
  noun: "card" | "frame" | "edge";
  verb: "added" | "removed" | "moved" | "resized" | "changed";
  count: number;
}

/** How much a change did. History stores this, and each interface words it. */
export type Tally =
  { unit: "lines" | "characters"; added: number; removed: number } | { unit: "items"; counts: ItemCount[] };

/** Such as `+3 −1 lines` or `2 cards added, 1 edge added`. */
export function describeTally(tally: Tally): string {
  if (tally.unit !== "items") return `+${tally.added} −${tally.removed} ${tally.unit}`;
  return tally.counts.map(({ noun, verb, count }) => `${counted(count, noun)} ${verb}`).join(", ") || "nothing changed";
}
