import { createHmac, hash, randomBytes, timingSafeEqual } from "node:crypto";
import { join } from "node:path";
import { Refusal } from "../../model/errors.ts";
import { readJsonFile, writeJsonFile } from "../json-file.ts";
import type { Project } from "./registry.ts";

/** The agents' reaches only the catalog; the person's, everything (A1). */
export interface Tokens {
  agent: string;
  person: string;
}

const tokenFile = ({ stateFolder }: Project) => join(stateFolder, "tokens.json");

/** Hexadecimal, so that it is safe in a header, a URL and a socket's subprotocol. */
export const newSecret = (): string => randomBytes(32).toString("hex");

export function readTokens(project: Project): Tokens | undefined {
  const { agent, person } = readJsonFile<Tokens>(tokenFile(project)) ?? {};
  return agent && person ? { agent, person } : undefined;
}

/** They outlast the daemon, so that a tab stays signed in and a script keeps working. */
export function ensureTokens(project: Project): Tokens {
  const existing = readTokens(project);
  if (existing) return existing;
  const tokens = { agent: newSecret(), person: newSecret() };
  writeJsonFile(tokenFile(project), tokens);
  return tokens;
}

const digest = (text: string) => hash("sha256", text, "buffer");

/** Takes the same time wherever the two differ. */
export const sameSecret = (given: string, expected: string): boolean =>
  timingSafeEqual(digest(given), digest(expected));

const DAY_MS = 24 * 60 * 60_000;

/** How long a signature lasts at the least. Whatever is still on show asks for a new one well before. */
const DAYS_VALID = { media: 1, view: 7 };
type Purpose = keyof typeof DAYS_VALID;

const signUntil = ({ person }: Tokens, lastDay: number, facts: string[]): string =>
  `${lastDay}~${createHmac("sha256", person)
    .update(JSON.stringify([lastDay, ...facts]))
    .digest("base64url")}`;

const today = () => Math.floor(Date.now() / DAY_MS);

/** Proof that the person's side issued `facts` for this one purpose. It is the same all day, so it can be cached. */
export const sign = (tokens: Tokens, purpose: Purpose, ...facts: string[]): string =>
  signUntil(tokens, today() + DAYS_VALID[purpose], [purpose, ...facts]);

export function judgeSignature(tokens: Tokens, signature: string, purpose: Purpose, ...facts: string[]) {
  const lastDay = Number.parseInt(signature, 10);
  if (!sameSecret(signature, signUntil(tokens, lastDay, [purpose, ...facts]))) return "forged";
  return today() <= lastDay ? "valid" : "expired";
}

/** A media element cannot send a header, so its URL is signed, for this one file (A1). */
export const mediaUrl = (tokens: Tokens, path: string, stamp: string): string =>
  `/media?${new URLSearchParams({ path, v: stamp, signature: sign(tokens, "media", path, stamp) })}`;

/** The path that one of our media URLs names. Ask the path gate again: a root or a grant may have gone since. */
export function pathInMediaUrl(tokens: Tokens, url: string): string {
  const {
    path = "",
    v = "",
    signature = "",
  } = Object.fromEntries(URL.parse(url, "http://localhost")?.searchParams ?? []);
  const verdict = judgeSignature(tokens, signature, "media", path, v);
  if (verdict === "valid") return path;
  if (verdict === "expired")
    throw new Refusal("OUTSIDE_ROOTS", "This address has expired.", "Open the file in the app.");
  throw new Refusal("OUTSIDE_ROOTS", "This address is not signed for that file.");
}
