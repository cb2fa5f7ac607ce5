import { isRecord } from "../json/parse.ts";
import type { Fields } from "./item.ts";
import type { Card, Edge } from "./types.ts";

/** Far enough for any board, and near enough that sums of coordinates stay exact. */
const FARTHEST = 1e9;

/** What one key may hold, in a file and in an operation alike. */
export interface Rule<T = unknown> {
  holds(value: unknown): value is T;
  /** Ends the sentence "It must be …". */
  expects: string;
}

export const ruleOf = <T>(expects: string, holds: (value: unknown) => boolean) => ({ expects, holds }) as Rule<T>;

export const oneOf = <const T extends string>(...choices: T[]) =>
  ruleOf<T>(`one of ${choices.join(", ")}`, (value) => choices.includes(value as T));
export const TEXT = ruleOf<string>("text", (value) => typeof value === "string");
export const ID = ruleOf<string>("an id", (value) => typeof value === "string" && value !== "");
export const FLAG = ruleOf<boolean>("true or false", (value) => typeof value === "boolean");
export const POSITION = ruleOf<number>(
  `a number within ±${FARTHEST}`,
  (value) => typeof value === "number" && Math.abs(value) <= FARTHEST,
);
const LENGTH = ruleOf<number>(`a number above 0, up to ${FARTHEST}`, (value) => POSITION.holds(value) && value > 0);
const SIDE = oneOf("top", "right", "bottom", "left");
const END = oneOf("none", "arrow");

type RulesOf<Item> = { [Key in keyof Item]-?: Rule<Item[Key]> };

/** In the order in which the keys are written. */
export const CARD_RULES = {
  id: ID,
  type: oneOf("text", "file", "link", "group"),
  text: TEXT,
  file: TEXT,
  subpath: TEXT,
  url: TEXT,
  x: POSITION,
  y: POSITION,
  width: LENGTH,
  height: LENGTH,
  color: TEXT,
  label: TEXT,
  title: TEXT,
  plain: FLAG,
  media: oneOf("image", "video", "audio"),
} satisfies RulesOf<Card>;

export const EDGE_RULES = {
  id: ID,
  fromNode: ID,
  fromSide: SIDE,
  fromEnd: END,
  toNode: ID,
  toSide: SIDE,
  toEnd: END,
  color: TEXT,
  label: TEXT,
} satisfies RulesOf<Edge>;

export const CARD_KEYS: ReadonlyMap<string, Rule> = new Map(Object.entries(CARD_RULES));
export const EDGE_KEYS: ReadonlyMap<string, Rule> = new Map(Object.entries(EDGE_RULES));

const CARD_NEEDS = ["id", "type", "x", "y", "width", "height"];
const EDGE_NEEDS = ["id", "fromNode", "toNode"];
export const CONTENT_KEY = { text: "text", file: "file", link: "url", group: "label" } as const;

/** Scripts and models write `"x": "120"` as readily as `"id": 7`, and neither is in doubt. */
export const numberIn = (value: unknown): unknown =>
  typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;

/** JSON.parse reads any depth, but nothing could send or save such a value again. */
const DEEPEST = 100;

const nestsTooDeep = (value: unknown, depth = 0): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth >= DEEPEST || Object.values(value).some((inner) => nestsTooDeep(inner, depth + 1)));

/** The item, less any optional key that we cannot use, or else what is wrong with it. */
function readItem<T>(value: unknown, rules: ReadonlyMap<string, Rule>, needs: string[]): T | string {
  if (!isRecord(value)) return "is not an object";
  for (const key of needs) if (value[key] === undefined) return `has no "${key}"`;
  let item: Fields = value;
  for (const key in value) {
    const rule = rules.get(key);
    if (!rule && nestsTooDeep(value[key])) return `has a "${key.slice(0, 40)}" that nests over ${DEEPEST} deep`;
    if (!rule || rule.holds(value[key])) continue;
    const meant = typeof value[key] === "number" ? String(value[key]) : numberIn(value[key]);
    item = { ...item, [key]: meant };
    if (rule.holds(meant)) continue;
    if (needs.includes(key)) return `needs "${key}" to be ${rule.expects}`;
    delete item[key];
  }
  return item as T;
}

export function readCard(value: unknown): Card | string {
  const card = readItem<Card>(value, CARD_KEYS, CARD_NEEDS);
  if (typeof card === "string" || card.type === "group") return card;
  const key = CONTENT_KEY[card.type];
  if (card[key] !== undefined) return card;
  return card.type === "text" && isRecord(value) && (value.text ?? null) === null ? card : `needs "${key}" to be text`;
}

export const readEdge = (value: unknown): Edge | string => readItem<Edge>(value, EDGE_KEYS, EDGE_NEEDS);
