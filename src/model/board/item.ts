import type { Card, Edge, ItemChange } from "./types.ts";

export type Item = Card | Edge;
export type Fields = Record<string, unknown>;

export const fieldsOf = (item: object): Fields => item as Fields;

export function isSameValue(a: unknown, b: unknown): boolean {
  if ((a ?? null) === (b ?? null)) return true;
  return typeof a === "object" && typeof b === "object" && JSON.stringify(a) === JSON.stringify(b);
}

/** A copy with these keys set. Null takes a key away, and undefined leaves it alone. */
export function patched<T extends object>(item: T, patch: Fields): T {
  const given = Object.entries(patch).filter(([, value]) => value !== undefined);
  const result: Fields = { ...item, ...Object.fromEntries(given) };
  for (const [key, value] of given) if (value === null) delete result[key];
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
  const keys = Object.keys({ ...old, ...now }).filter((key) => !isSameValue(ownValue(old, key), ownValue(now, key)));
  if (keys.length === 0) return undefined;
  const pick = (fields: Fields) => Object.fromEntries(keys.map((key) => [key, ownValue(fields, key)]));
  return { on, id, before: pick(old), after: pick(now) };
}

/** Unknown keys may be named `constructor` or the like. */
export const ownValue = (fields: Fields, key: string): unknown =>
  Object.hasOwn(fields, key) ? (fields[key] ?? null) : null;
