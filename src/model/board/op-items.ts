import { Refusal } from "../errors.ts";
import { newId } from "./card.ts";
import type { Insets } from "./content/insets.ts";
import type { OpOf } from "./ops.ts";
import { sizeFor } from "./size.ts";
import {
  CARD_KEYS,
  type Card,
  CONTENT_KEY,
  EDGE_KEYS,
  type Edge,
  type Fields,
  fieldsOf,
  patched,
  type Rule,
} from "./types.ts";

const CONTENT_TYPES = ["text", "file", "link"] as const;

/** The op's values for an item's keys, in the order that they are written, then its unknown keys. */
function fieldsFrom(op: { extra?: Fields }, keys: ReadonlyMap<string, Rule>): Fields {
  const given = fieldsOf(op);
  const known: Fields = {};
  for (const key of keys.keys()) if (given[key] !== undefined) known[key] = given[key];
  if (!op.extra) return known;
  return { ...known, ...Object.fromEntries(Object.entries(op.extra).filter(([key]) => !keys.has(key))) };
}

/** The type that the op's content calls for. */
function typeOfContent(op: OpOf<"add" | "update">): Card["type"] | undefined {
  const types = CONTENT_TYPES.filter((type) => typeof op[CONTENT_KEY[type]] === "string");
  if (types.length > 1) throw new Refusal("INVALID", 'A card takes only one of "text", "file" and "url".');
  return types[0];
}

function checkContent(card: Card): Card {
  if ((card.type === "file" || card.type === "link") && typeof card[CONTENT_KEY[card.type]] !== "string") {
    throw new Refusal("INVALID", `A ${card.type} card needs "${CONTENT_KEY[card.type]}".`);
  }
  return card;
}

const whole = (value: number | null | undefined, least = Number.NEGATIVE_INFINITY) =>
  typeof value === "number" ? Math.max(least, Math.round(value)) : undefined;

const geometryOf = (op: OpOf<"add" | "update">) => ({
  x: whole(op.x),
  y: whole(op.y),
  width: whole(op.width, 1),
  height: whole(op.height, 1),
});

export function newCard(op: OpOf<"add">, insets?: Insets): Card {
  const type = op.type ?? typeOfContent(op);
  if (!type) throw new Refusal("INVALID", 'A card needs one of "text", "file" and "url".');
  if ((op.x === undefined) !== (op.y === undefined)) throw new Refusal("INVALID", 'Give both "x" and "y", or neither.');
  const { x = 0, y = 0, width, height } = geometryOf(op);
  const given = { ...op, id: op.id ?? newId(), type, x, y, width: width ?? 1, height: height ?? 1 };
  const card = checkContent(fieldsFrom(given, CARD_KEYS) as unknown as Card);
  return width && height ? card : patched(card, { ...sizeFor(card, width, insets), ...(height && { height }) });
}

function refuseKeys(op: OpOf<"update">, keys: (keyof OpOf<"update">)[], what: string): void {
  const stray = keys.find((key) => (op[key] ?? null) !== null);
  if (stray) throw new Refusal("INVALID", `"${op.id}" is ${what}, which has no "${stray}".`);
}

export function updatedCard(card: Card, op: OpOf<"update">): Card {
  refuseKeys(op, ["from", "to", "fromSide", "toSide", "fromEnd", "toEnd"], "a card");
  const type = op.type ?? (card.type === "group" ? "group" : (typeOfContent(op) ?? card.type));
  if (type === "group") refuseKeys(op, ["text", "file", "url", "title"], 'a frame, named by its "label"');
  else refuseKeys(op, ["label"], 'a card, named by its "title"');
  const hasNewType = type !== card.type && op.type === undefined;
  const cleared = hasNewType ? { text: null, file: null, url: null, subpath: null, plain: null } : {};
  return checkContent(patched(card, { ...cleared, ...fieldsFrom({ ...op, ...geometryOf(op) }, CARD_KEYS), type }));
}

export function newEdge(op: OpOf<"connect">): Edge {
  // The sides are chosen later. Naming them now keeps the keys in their usual order.
  const given = { ...op, fromSide: op.fromSide ?? "right", toSide: op.toSide ?? "left" };
  return fieldsFrom(
    Object.assign(given, { id: op.id ?? newId(), fromNode: op.from, toNode: op.to }),
    EDGE_KEYS,
  ) as unknown as Edge;
}

export function updatedEdge(edge: Edge, op: OpOf<"update">): Edge {
  refuseKeys(op, ["text", "file", "url", "title", "x", "y", "width", "height", "near", "in"], "an edge");
  return patched(edge, { ...fieldsFrom(op, EDGE_KEYS), fromNode: op.from, toNode: op.to });
}
