import { isRecord } from "../json/parse.ts";

export type Item = Card | Edge;
export type Fields = Record<string, unknown>;

export const fieldsOf = (item: object): Fields => item as Fields;

export function isSameValue(a: unknown, b: unknown): boolean {
  if ((a ?? null) === (b ?? null)) return true;
  return typeof a === "object" && typeof b === "object" && JSON.stringify(a) === JSON.stringify(b);
}

/** A copy with these keys set. Null takes a key away, and undefined leaves it alone. */
export function patched<T extends object>(item: T, patch: Fields): T {
  const given = Object.values(patch).includes(undefined)
    ? Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined))
    : patch;
  const result: Fields = { ...item, ...given };
  for (const key in given) if (given[key] === null) delete result[key];
  return result as T;
}

/** What an item is once the change is made. An update of an item that is gone leaves it gone. */
export function itemAfter<T extends Item>(item: T | undefined, { before, after }: ItemChange): T | undefined {
  if (after === null) return undefined;
  if (before === null) return after as T;
  return item && patched(item, after);
}

export function diffItem(on: ItemChange["on"], id: string, a?: Item, b?: Item): ItemChange | undefined {
  if (a === b) return undefined;
  if (!a || !b) return { on, id, before: a ? fieldsOf(a) : null, after: b ? fieldsOf(b) : null };
  const [old, now] = [fieldsOf(a), fieldsOf(b)];
  const keys: string[] = [];
  for (const key in old) if (!isSameValue(old[key], ownValue(now, key))) keys.push(key);
  for (const key in now) if (!Object.hasOwn(old, key) && (now[key] ?? null) !== null) keys.push(key);
  if (keys.length === 0) return undefined;
  const pick = (fields: Fields) => Object.fromEntries(keys.map((key) => [key, ownValue(fields, key)]));
  return { on, id, before: pick(old), after: pick(now) };
}

/** Unknown keys may be named `constructor` or the like. */
export const ownValue = (fields: Fields, key: string): unknown =>
  Object.hasOwn(fields, key) ? (fields[key] ?? null) : null;

export type Side = NonNullable<Edge["fromSide"]>;

type Values<Rules> = { [Key in keyof Rules]: Rules[Key] extends Rule<infer Value> ? Value : never };
type Having<Rules, Needs extends keyof Rules> = Pick<Values<Rules>, Needs> & Partial<Values<Rules>>;

/** A JSON Canvas node. A `group` is a frame. Keys that we do not know stay on the object. */
export interface Card extends Having<typeof CARD_RULES, (typeof CARD_NEEDS)[number]> {}
export interface Edge extends Having<typeof EDGE_RULES, (typeof EDGE_NEEDS)[number]> {}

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

/** In the order in which the keys are written. */
export const CARD_RULES = {
  id: ID,
  type: oneOf("text", "file", "link", "group"),
  text: TEXT,
  file: TEXT,
  /** The part that a file card shows: `#Heading` of a page, or `#L10-L40&v=<version>` of a source file. */
  subpath: TEXT,
  url: TEXT,
  x: POSITION,
  y: POSITION,
  width: LENGTH,
  height: LENGTH,
  color: TEXT,
  label: TEXT,
  /** Our key. */
  title: TEXT,
  /** Our key: the text is not Markdown. */
  plain: FLAG,
  /** Our key: what a source shows when its name does not say. */
  media: oneOf("image", "video", "audio"),
};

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
};

export const CARD_KEYS: ReadonlyMap<string, Rule> = new Map(Object.entries(CARD_RULES));
export const EDGE_KEYS: ReadonlyMap<string, Rule> = new Map(Object.entries(EDGE_RULES));

const CARD_NEEDS = ["id", "type", "x", "y", "width", "height"] as const;
const EDGE_NEEDS = ["id", "fromNode", "toNode"] as const;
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
function readItem<T>(value: unknown, rules: ReadonlyMap<string, Rule>, needs: readonly string[]): T | string {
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
