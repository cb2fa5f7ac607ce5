import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../model/errors.ts";
import { parseJson } from "../../model/json/parse.ts";
import { errorCode } from "../disk/paths.ts";

export interface LightRagServer {
  url: string;
  key?: string;
}

/** In the person's own folder. Nothing in a project may name a server to send its queries to (A4). */
const fileIn = (home: string): string => join(home, "lightrag.json");

function checkedUrl(given: string): string {
  const url = URL.parse(given);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Refusal("INVALID", "LightRAG's URL must start with http:// or https://.", "Try http://localhost:9621.");
  }
  if (url.username || url.password || url.search) {
    throw new Refusal("INVALID", "LightRAG's URL must hold no password or query.", "Put the key in its own field.");
  }
  return url.origin + url.pathname.replace(/\/$/, "");
}

export function readLightRagServer(home: string): LightRagServer | undefined {
  let saved: Partial<LightRagServer>;
  try {
    saved = Object(parseJson(readFileSync(fileIn(home), "utf8"), "lightrag.json"));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    // The parser's own message would quote the file, key and all.
    throw new Refusal("UNREADABLE", "lightrag.json is not readable JSON.", "Save LightRAG's URL again in Settings.");
  }
  return { url: checkedUrl(String(saved.url)), key: typeof saved.key === "string" ? saved.key : undefined };
}

export function saveLightRagServer(home: string, server: LightRagServer | undefined): void {
  const file = fileIn(home);
  if (!server) {
    rmSync(file, { force: true });
    return;
  }
  if (server.key && !/^[ -~]+$/.test(server.key)) {
    throw new Refusal("INVALID", "The API key may hold only printable ASCII characters.", "Copy it again.");
  }
  const text = JSON.stringify({ url: checkedUrl(server.url), key: server.key || undefined }, null, 2);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, `${text}\n`, { mode: 0o600 });
  renameSync(`${file}.${process.pid}`, file);
}
