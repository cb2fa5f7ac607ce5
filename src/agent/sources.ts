import { createHash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { orNothing } from "../model/errors.ts";

const EXTENSIONS = ".pi/extensions";
const AGENTS = ".onlythis/agents";
const MAX_FILE_BYTES = 4 * 1024 * 1024;
/** These files are not trusted yet, so they may not make the scan as long as they like. */
const MAX_IMPORTS = 2_000;
const ENDINGS = [".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".json"];

// Finding too much only lengthens the list. What this misses cannot run: the loader refuses files that are not listed.
const IMPORT = /\b(?:from|import|require)[\s(]*(["'`])([^"'`\r\n]{1,1000})\1/g;

/** An extension, or an `agent.ts`. */
export interface Source {
  /** Relative to the project. */
  path: string;
  real: string;
  /** The agent whose folder it is in. */
  agent?: string;
  isAgent: boolean;
  /** Itself and all that it imports: the hash of each, by real path. */
  hashes: Map<string, string>;
}

/** Reads files and runs none of them (A4). */
export function findSources(projectRoot: string): Source[] {
  const extensionsIn = (folder: string) =>
    namesIn(join(projectRoot, folder))
      .filter((name) => name.endsWith(".ts") && !/\.(d|test)\.ts$/.test(name))
      .map((name) => `${folder}/${name}`);
  const candidates = [
    ...extensionsIn(EXTENSIONS).map((path) => ({ path, isAgent: false })),
    ...namesIn(join(projectRoot, AGENTS)).flatMap((agent) => [
      { path: `${AGENTS}/${agent}/agent.ts`, agent, isAgent: true },
      ...extensionsIn(`${AGENTS}/${agent}/${EXTENSIONS}`).map((path) => ({ path, agent, isAgent: false })),
    ]),
  ];
  const allowance = { imports: MAX_IMPORTS };
  return candidates.flatMap((candidate) => {
    const real = realFile(join(projectRoot, candidate.path));
    return real ? [{ ...candidate, real, hashes: hashWithImports(real, allowance) }] : [];
  });
}

function hashWithImports(entry: string, allowance: { imports: number }): Map<string, string> {
  const hashes = new Map<string, string>();
  const files = new Set([entry]);
  for (const file of files) {
    // A system file that claims to be empty may block whoever reads it.
    const text = orNothing(() => (statSync(file).size > 0 ? readFileSync(file, "utf8") : "")) ?? "";
    hashes.set(file, sourceHash(text));
    for (const [, , specifier = ""] of text.matchAll(IMPORT)) {
      if (!specifier.startsWith(".") && !isAbsolute(specifier)) continue;
      if (allowance.imports-- <= 0) break;
      for (const imported of filesMeantBy(resolve(dirname(file), specifier))) files.add(imported);
    }
  }
  return hashes;
}

function filesMeantBy(target: string): string[] {
  const spellings = ENDINGS.flatMap((ending) => [target + ending, join(target, `index${ending}`)]);
  return [target, target.replace(/\.([cm]?)js$/, ".$1ts"), ...spellings].flatMap((path) => realFile(path) ?? []);
}

function realFile(path: string): string | undefined {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? realpathSync(path) : undefined;
}

const namesIn = (folder: string): string[] => orNothing(() => readdirSync(folder).sort()) ?? [];

export const sourceHash = (source: string): string => createHash("sha256").update(source).digest("hex");
