import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { joinPath } from "../../model/document.ts";
import type { Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { type Disk, sparesOf } from "../disk/disk.ts";
import { ifReachable } from "../disk/paths.ts";
import { mapping } from "../slices.ts";
import type { Records } from "../state/records.ts";

// Start-up removes the temporary files of a write that a crash cut short. But their folder may have been moved or
// copied since, with them in it, so the other folders are searched afterwards.

const [SCOPE, KEY] = ["left-temporaries", "names"];

const namesIn = (records: Records) => records.get<string[]>(SCOPE, KEY) ?? [];

export const hasLeftTemporaries = (records: Records): boolean => namesIn(records).length > 0;

/** These files were being saved. */
export function noteLeftTemporaries(records: Records, reals: string[]): void {
  if (reals.length > 0)
    records.set(SCOPE, KEY, [...new Set([...namesIn(records), ...reals.map((real) => basename(real))])]);
}

/** Adds the files that one stands beside to `found`. */
export function* findingLeftTemporaries(access: Access, records: Records, found: string[]): Work {
  const owners = new Map(
    (yield* mapping(namesIn(records), (name) => sparesOf(name).map((spare) => [spare, name] as const))).flat(),
  );
  const folders = new Set(access.roots().map((root) => access.pathOf(root.folder)));
  for (const folder of folders) {
    const entries = ifReachable(() => readdirSync(access.realOf(folder), { withFileTypes: true })) ?? [];
    for (const entry of entries) {
      const [path, owner] = [joinPath(folder, entry.name), owners.get(entry.name)];
      if (owner && entry.isFile()) found.push(join(entry.parentPath, owner));
      else if (entry.isDirectory() && access.isListed(path, true)) folders.add(path);
    }
    yield;
  }
}

/** No long write may be under way, since its own have the same names. */
export function* removingLeftTemporaries(disk: Disk, records: Records, reals: string[]): Work {
  yield* mapping(reals, (real) => ifReachable(() => disk.discard(real)));
  records.delete(SCOPE, KEY);
}
