import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { dist, root } from "../root.ts";
import { addOnBuilds } from "./add-on.ts";
import { writeNotices } from "./notices.ts";

/** What one part was built from. */
export interface Sources {
  /** Module ids and files. Those of packages are covered by the lock file. */
  files: string[];
  /** Other Node entries that this part starts. */
  entries?: string[];
}

interface Stamp extends Required<Sources> {
  hash: string;
}

const recipe = ["package-lock.json", "vite.config.ts", ...globSync("scripts/build/*.ts", { cwd: root }).sort()];

function hashOf(files: string[]): string {
  const hash = createHash("sha1").update(addOnBuilds().join());
  for (const file of [...recipe, ...files]) {
    const path = join(root, file);
    hash.update(file).update(existsSync(path) ? readFileSync(path) : "missing");
  }
  return hash.digest("hex");
}

function ownFiles(ids: string[]): string[] {
  const paths = ids.map((id) => id.replace(/\?.*/, "")).filter((path) => !path.includes("\0") && existsSync(path));
  return [...new Set(paths.map((path) => relative(root, path)))].filter((path) => !path.includes("node_modules"));
}

/** Builds `dist/<name>` afresh, unless every file that it was last built from is as it was. */
export async function buildIfStale(
  name: string,
  build: (folder: string) => Promise<Sources>,
): Promise<{ built: boolean; entries: string[] }> {
  const folder = join(dist, name);
  const stampFile = join(root, "node_modules/.cache/onlythis", `${name}.json`);
  if (existsSync(folder) && existsSync(stampFile)) {
    const stamp: Stamp = JSON.parse(readFileSync(stampFile, "utf8"));
    if (stamp.hash === hashOf(stamp.files)) return { built: false, entries: stamp.entries };
  }

  const started = performance.now();
  rmSync(stampFile, { force: true });
  rmSync(folder, { recursive: true, force: true });
  const { files: ids, entries = [] } = await build(folder);
  writeNotices(folder, ids);
  const files = ownFiles(ids);
  mkdirSync(dirname(stampFile), { recursive: true });
  writeFileSync(stampFile, JSON.stringify({ files, entries, hash: hashOf(files) } satisfies Stamp));
  console.error(`built dist/${name} in ${((performance.now() - started) / 1000).toFixed(1)} s`);
  return { built: true, entries };
}
