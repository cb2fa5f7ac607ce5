import { orNothing } from "../model/errors.ts";
import { isRecord } from "../model/json/parse.ts";
import { findLinks } from "../model/link.ts";
import type { Asked } from "../model/receipt.ts";

const MOST_FIELDS = 12;
const LONGEST_NAME = 40;
const MOST_CHARACTERS = 2000;

const cut = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}… (${text.length - most} more characters)` : text;

/** A call's arguments as its receipt keeps them. They may be anything, since a refusal keeps them too. */
export function askedIn(tool: string, args: unknown, scrub: (text: string) => string): Asked | undefined {
  let given = isRecord(args) ? args : { arguments: args ?? undefined };
  // The hook sees every prompt, and only the links in it ask us for anything.
  if (tool === "prompt_context") given = { links: findLinks(String(given.prompt)).join("\n") || undefined };
  const scrubbed = (_: string, value: unknown) => (typeof value === "string" ? scrub(value) : value);
  const textOf = (value: unknown) =>
    typeof value === "string" ? value : (orNothing(() => JSON.stringify(value, scrubbed)) ?? "(nested too deep)");
  const all = Object.entries(given).filter(([, value]) => value !== undefined);
  // Scrubbing comes first: half of a secret would no longer be found.
  const fields = all.slice(0, MOST_FIELDS).map(([name, value]) => ({ name: scrub(name), text: scrub(textOf(value)) }));
  let room = MOST_CHARACTERS;
  // Shortest first, so that long content does not crowd out the path.
  for (const [index, field] of fields.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = Math.min(field.text.length, Math.floor(room / (fields.length - index)));
    field.text = cut(field.text, share);
    room -= share;
  }
  if (all.length > fields.length) fields.push({ name: "…", text: `${all.length - fields.length} more fields` });
  if (fields.length === 0) return undefined;
  return Object.fromEntries(fields.map(({ name, text }) => [cut(name, LONGEST_NAME), text]));
}
