import { diffText } from "../change/diff.ts";
import { mergeChanges } from "../change/merge.ts";
import { applyChange } from "../change/text.ts";
import { describeTally, type ItemCount, type Tally } from "../tally.ts";
import type { Board } from "./board.ts";
import { cardSummary } from "./card.ts";
import type { BoardOp } from "./ops.ts";
import {
  type BoardChange,
  CARD_KEYS,
  diffItem,
  EDGE_KEYS,
  type Edge,
  type Fields,
  fieldsOf,
  type Item,
  type ItemChange,
  isSameValue,
  itemAfter,
  ownValue,
  patched,
} from "./types.ts";

export const invertBoardChange = (change: BoardChange): BoardChange =>
  change.map(({ on, id, before, after }) => ({ on, id, before: after, after: before })).reverse();

export function diffBoards(a: Board, b: Board): BoardChange {
  const diff = (on: ItemChange["on"], old: Map<string, Item>, now: Map<string, Item>) =>
    [...new Set([...old.keys(), ...now.keys()])].flatMap((id) => diffItem(on, id, old.get(id), now.get(id)) ?? []);
  return [...diff("card", a.cards, b.cards), ...diff("edge", a.edges, b.edges)];
}

function verbOf({ before, after }: ItemChange): ItemCount["verb"] {
  if (!before) return "added";
  if (!after) return "removed";
  const keys = Object.keys(after).filter((key) => key !== "x" && key !== "y");
  if (keys.length === 0) return "moved";
  return keys.every((key) => key === "width" || key === "height") ? "resized" : "changed";
}

export function tallyItems(change: BoardChange): Tally {
  const counts = new Map<string, ItemCount>();
  for (const item of change) {
    const [noun, verb] = [(item.after ?? item.before)?.type === "group" ? "frame" : item.on, verbOf(item)] as const;
    counts.set(noun + verb, { noun, verb, count: 1 + (counts.get(noun + verb)?.count ?? 0) });
  }
  return { unit: "items", counts: [...counts.values()] };
}

export const describeBoardChange = (change: BoardChange): string => describeTally(tallyItems(change));

/** What the undo would bring back, beside what later work has put there. */
export interface Overlap {
  older: string;
  current: string;
}

const GONE = "(not on the board)";

const show = (item: Item): string =>
  "fromNode" in item
    ? `Edge ${item.fromNode} → ${item.toNode}${item.label ? `: ${item.label}` : ""}`
    : (item.text ?? cardSummary(item));

const showKeys = (fields: Fields, keys: string[]): string =>
  keys
    .map((key) => (key === "text" ? String(fields.text ?? "") : `${key}: ${JSON.stringify(ownValue(fields, key))}`))
    .join("\n");

/** The change that takes `change` back on today's board. It overrides later work wherever `overlaps` says so. */
export function undoBoardChange(board: Board, change: BoardChange): { change: BoardChange; overlaps: Overlap[] } {
  const overlaps: Overlap[] = [];
  const results = { card: new Map<string, Item | undefined>(), edge: new Map<string, Item | undefined>() };
  const present = (on: ItemChange["on"], id: string) => (on === "card" ? board.cards : board.edges).get(id);
  const latest = (on: ItemChange["on"], id: string) => (results[on].has(id) ? results[on].get(id) : present(on, id));

  for (const inverse of invertBoardChange(change)) {
    const current = latest(inverse.on, inverse.id);
    const step = overLaterText(inverse, current);
    const overlap = overlapOf(step, current);
    if (overlap) overlaps.push(overlap);
    results[step.on].set(step.id, itemAfter(current, step));
  }
  for (const [id, card] of results.card) {
    if (card) continue;
    for (const edge of board.edgesOf(id)) if (!results.edge.has(edge.id)) results.edge.set(edge.id, edge);
  }
  for (const [id, edge] of results.edge as Map<string, Edge | undefined>) {
    if (!edge || (latest("card", edge.fromNode) && latest("card", edge.toNode))) continue;
    overlaps.push(board.edges.has(id) ? { older: GONE, current: show(edge) } : { older: show(edge), current: GONE });
    results.edge.set(id, undefined);
  }
  const undo = (["card", "edge"] as const).flatMap((on) =>
    [...results[on]].reverse().flatMap(([id, item]) => diffItem(on, id, present(on, id), item) ?? []),
  );
  return { change: undo, overlaps };
}

/** Where later work changed other words of the same text, the step that takes back only its own. */
function overLaterText(step: ItemChange, current: Item | undefined): ItemChange {
  const [expected, older, now] = [step.before?.text, step.after?.text, current && fieldsOf(current).text];
  if (typeof expected !== "string" || typeof older !== "string" || typeof now !== "string" || now === expected)
    return step;
  const { change, clashes } = mergeChanges(expected, diffText(expected, older), diffText(expected, now));
  if (clashes.length > 0) return step;
  return { ...step, before: { ...step.before, text: now }, after: { ...step.after, text: applyChange(now, change) } };
}

/** `step` is one item of the inverse: it expects `before` and brings back `after`. */
function overlapOf({ on, id, before, after }: ItemChange, current: Item | undefined): Overlap | undefined {
  if (!current) return before && after ? { older: showKeys(after, Object.keys(after)), current: GONE } : undefined;
  const now = fieldsOf(current);
  if (before && after) {
    const differs = (fields: Fields, key: string) => !isSameValue(ownValue(now, key), ownValue(fields, key));
    const keys = Object.keys(after).filter((key) => differs(before, key) && differs(after, key));
    return keys.length > 0 ? { older: showKeys(after, keys), current: showKeys(now, keys) } : undefined;
  }
  const whole = patched({} as Item, before ?? after ?? {});
  return diffItem(on, id, whole, current) && { older: after ? show(whole) : GONE, current: show(current) };
}

/** Operations that make exactly this change. */
export function opsOf(change: BoardChange): BoardOp[] {
  // Edges must leave a card before it goes, and can only reach one that has come.
  const turn = ({ on, after }: ItemChange) => (on === "edge" ? (after ? 2 : 0) : after ? 1 : 3);
  return change.toSorted((a, b) => turn(a) - turn(b)).map(opOf);
}

function opOf({ on, id, before, after }: ItemChange): BoardOp {
  if (!after) return { op: "remove", id };
  const op: Fields = { op: before ? "update" : on === "card" ? "add" : "connect", id };
  const unknown: [string, unknown][] = [];
  for (const [key, value] of Object.entries(after)) {
    if (key === "id") continue;
    if (!(on === "card" ? CARD_KEYS : EDGE_KEYS).has(key)) unknown.push([key, value]);
    else op[key === "fromNode" ? "from" : key === "toNode" ? "to" : key] = value;
  }
  if (unknown.length > 0) op.extra = Object.fromEntries(unknown);
  return op as BoardOp;
}
