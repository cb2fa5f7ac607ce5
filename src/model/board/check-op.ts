import { Refusal } from "../errors.ts";
import { isRecord } from "../json/parse.ts";
import type { BoardOp } from "./ops.ts";
import { CARD_KEYS, EDGE_KEYS, FLAG, ID, oneOf, POSITION, type Rule, TEXT } from "./schema.ts";

const IDS: Rule = { holds: (value) => Array.isArray(value) && value.every(ID.holds), expects: "a list of ids" };
const EXTRA: Rule = { holds: isRecord, expects: "an object" };
const CARD = { ...Object.fromEntries(CARD_KEYS), near: ID, in: ID, extra: EXTRA };
const EDGE = {
  ...Object.fromEntries([...EDGE_KEYS].filter(([key]) => !key.endsWith("Node"))),
  from: ID,
  to: ID,
  extra: EXTRA,
};

const FIELDS: Record<BoardOp["op"], { needs: string[]; takes: Record<string, Rule> }> = {
  add: { needs: [], takes: CARD },
  update: { needs: ["id"], takes: { ...CARD, ...EDGE, fit: FLAG, over: TEXT } },
  remove: { needs: ["id"], takes: { id: ID } },
  connect: { needs: ["from", "to"], takes: EDGE },
  frame: { needs: ["label", "cards"], takes: { id: ID, label: TEXT, cards: IDS, color: TEXT } },
  arrange: { needs: [], takes: { in: ID, cards: IDS, direction: oneOf("right", "down", "left", "up") } },
  move: { needs: ["ids", "dx", "dy"], takes: { ids: IDS, dx: POSITION, dy: POSITION } },
};

const NEVER_ABSENT = ["id", "type", "x", "y", "width", "height", "from", "to", "near", "in", "extra"];

/** Operations come from models and from the wire, so their type proves nothing. */
export function checkOp(op: unknown): asserts op is BoardOp {
  if (!isRecord(op) || typeof op.op !== "string" || !Object.hasOwn(FIELDS, op.op)) {
    throw new Refusal("INVALID", `"op" must be one of ${Object.keys(FIELDS).join(", ")}.`);
  }
  const { needs, takes } = FIELDS[op.op as BoardOp["op"]];
  for (const key of needs) if (op[key] === undefined) throw new Refusal("INVALID", `"${key}" is missing.`);
  for (const [key, value] of Object.entries(op)) {
    if (key === "op" || value === undefined) continue;
    const rule = Object.hasOwn(takes, key) ? takes[key] : undefined;
    if (!rule) throw new Refusal("INVALID", `${op.op} takes no "${key.slice(0, 40)}".`);
    const takesAway = value === null && op.op === "update" && !NEVER_ABSENT.includes(key);
    if (!takesAway && !rule.holds(value)) throw new Refusal("INVALID", `"${key}" must be ${rule.expects}.`);
  }
}
