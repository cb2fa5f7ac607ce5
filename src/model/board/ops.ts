import { Refusal } from "../errors.ts";
import { isRecord } from "../json/parse.ts";
import { CARD_RULES, EDGE_RULES, FLAG, ID, oneOf, POSITION, type Rule, ruleOf, TEXT } from "./types.ts";

export const DIRECTIONS = ["right", "down", "left", "up"] as const;
export type Direction = (typeof DIRECTIONS)[number];

const IDS = ruleOf<string[]>("a list of ids", (value) => Array.isArray(value) && value.every(ID.holds));
/** The unknown keys of a copied card or edge. */
const EXTRA = ruleOf<Record<string, unknown>>("an object", isRecord);
/** `near` is a card to land beside, and `in` a frame to land inside. */
const CARD = { ...CARD_RULES, near: ID, in: ID, extra: EXTRA };
const { fromNode: from, toNode: to, ...EDGE_STYLE } = EDGE_RULES;
const EDGE = { ...EDGE_STYLE, from, to, extra: EXTRA };

/** The one schema of operations. Their type, their check and what `canvas_edit` takes all come from it. */
export const OPS = {
  /** `type` follows from the content when absent. */
  add: { needs: [], takes: CARD },
  /** A card, or an edge: `from` and `to` attach it elsewhere. */
  update: {
    needs: ["id"],
    takes: {
      ...CARD,
      ...EDGE,
      /**
       * Let the rest follow. A card grows to hold its new text, or to a size that is given, and pushes its neighbours
       * and frames along. A frame's members follow its `x` and `y`. An edge finds sides for its new ends.
       */
      fit: FLAG,
      /** The text that the new `text` was written on. If the card holds another by now, the edit is refused (W5). */
      over: TEXT,
    },
  },
  /** A card with its edges, or an edge. */
  remove: { needs: ["id"], takes: { id: ID } },
  connect: { needs: ["from", "to"], takes: EDGE },
  frame: { needs: ["label", "cards"], takes: { id: ID, label: TEXT, cards: IDS, color: TEXT } },
  arrange: { needs: [], takes: { in: ID, cards: IDS, direction: oneOf(...DIRECTIONS) } },
  /** Shifts exactly these cards. With `fit`, the frames among them take their members along, and take in no others. */
  move: { needs: ["ids", "dx", "dy"], takes: { ids: IDS, dx: POSITION, dy: POSITION, fit: FLAG } },
  /** Pulls a card's sides, wherever it is by now: `dx` and `dy` shift its top left corner. Its frames grow to keep it. */
  resize: {
    needs: ["id"],
    takes: { id: ID, dx: POSITION, dy: POSITION, width: CARD_RULES.width, height: CARD_RULES.height },
  },
} as const;

/** In an update, null takes away any key but these. */
const NEVER_NULL = ["id", "type", "x", "y", "width", "height", "from", "to", "near", "in", "extra"] as const;

type OpName = keyof typeof OPS;
type Takes<Name extends OpName> = (typeof OPS)[Name]["takes"];
type Values<Name extends OpName> = {
  -readonly [Key in keyof Takes<Name>]:
    | (Takes<Name>[Key] extends Rule<infer Value> ? Value : never)
    | (Name extends "update" ? (Key extends (typeof NEVER_NULL)[number] ? never : null) : never);
};
type Needed<Name extends OpName> = Pick<Values<Name>, (typeof OPS)[Name]["needs"][number] & keyof Values<Name>>;

/** Every edit of a board, by a tool or by the browser, is a list of these. */
export type BoardOp = { [Name in OpName]: { op: Name } & Needed<Name> & Partial<Values<Name>> }[OpName];
export type OpOf<Name extends OpName> = Extract<BoardOp, { op: Name }>;

/** Operations come from models and from the wire, so their type proves nothing. */
export function checkOp(op: unknown): asserts op is BoardOp {
  if (!isRecord(op) || typeof op.op !== "string" || !Object.hasOwn(OPS, op.op)) {
    throw new Refusal("INVALID", `"op" must be one of ${Object.keys(OPS).join(", ")}.`);
  }
  const { needs, takes }: { needs: readonly string[]; takes: Record<string, Rule> } = OPS[op.op as OpName];
  for (const key of needs) if (op[key] === undefined) throw new Refusal("INVALID", `"${key}" is missing.`);
  for (const [key, value] of Object.entries(op)) {
    if (key === "op" || value === undefined) continue;
    const rule = Object.hasOwn(takes, key) ? takes[key] : undefined;
    if (!rule) throw new Refusal("INVALID", `${op.op} takes no "${key.slice(0, 40)}".`);
    const takesAway = value === null && op.op === "update" && !NEVER_NULL.includes(key as never);
    if (!takesAway && !rule.holds(value)) throw new Refusal("INVALID", `"${key}" must be ${rule.expects}.`);
  }
}
