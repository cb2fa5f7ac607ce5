import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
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

const digest = (text: string) => createHash("sha256").update(text).digest();

/** Takes the same time wherever the two differ. */
export const sameSecret = (given: string, expected: string): boolean =>
  timingSafeEqual(digest(given), digest(expected));

/** Proof that the person's side issued `facts` for this one purpose. */
export const sign = ({ person }: Tokens, purpose: "media" | "view", ...facts: string[]): string =>
  createHmac("sha256", person)
    .update(JSON.stringify([purpose, ...facts]))
    .digest("base64url");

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
  if (sameSecret(signature, sign(tokens, "media", path, v))) return path;
  throw new Refusal("OUTSIDE_ROOTS", "This address is not signed for that file.");
}
