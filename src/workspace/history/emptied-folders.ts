import { rmdirSync } from "node:fs";
import { dirname } from "node:path";
import type { DocumentPath } from "../../model/document.ts";
import { orNothing } from "../../model/errors.ts";
import type { Work } from "../../model/work.ts";
import { statOf } from "../disk/disk.ts";
import { mapping } from "../slices.ts";
import type { UndoParts, UndoPlan } from "./undo.ts";

/** 0 where the disk does not keep it. */
export const birthOf = (real: string) => Number(statOf(real)?.birthtimeMs ?? 0);

const accessOfOthers = (real: string) => Number(statOf(real)?.mode ?? 0) & 0o077;

/** A redo would make it anew, open to whoever its parent is open to. */
const isPrivate = (real: string) => (accessOfOthers(dirname(real)) & ~accessOfOthers(real)) !== 0;

type MadeFolder = [real: string, birth: number];

/** The folders that came into being with what the undo is about to take out of them, deepest first. */
export function* findingMadeFolders({ access, log }: UndoParts, { edits, moves }: UndoPlan): Work<MadeFolder[]> {
  const made = new Map<string, number>();
  const roots = new Set(access.roots().map(({ folder }) => access.realOf(folder)));
  const addAround = (path: DocumentPath, step: number | undefined) => {
    for (const folder of log.madeFolders.of(step, path)) {
      const real = access.realOf(folder);
      if (made.has(real)) continue;
      if (roots.has(real) || isPrivate(real)) return;
      made.set(real, birthOf(real));
    }
  };
  const removed = edits.filter(({ remove }) => remove);
  yield* mapping(removed, ({ path }) => addAround(path, log.steps.creationOf(log.heads.at(path)?.id ?? 0, path)));
  yield* mapping(moves, ({ from }) => addAround(from, log.steps.arrivalAt(from)));
  return [...made].sort(([a], [b]) => b.length - a.length);
}

/**
 * The system refuses a folder that holds anything, also what the tree hides. Some systems give a folder's last change as
 * its birth, which shows now that the undo has changed it.
 */
export const removingIfEmpty = (folders: MadeFolder[]): Work<unknown> =>
  mapping(folders, ([real, birth]) => orNothing(() => birthOf(real) === birth && rmdirSync(real)));
