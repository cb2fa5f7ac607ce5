// History keeps files and no folders, so only the disk can say which folders a change brought with it.
import { rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { type DocumentPath, folderOf } from "../../model/document.ts";
import { orNothing } from "../../model/errors.ts";
import type { Work } from "../../model/work.ts";
import { statOf } from "../disk/disk.ts";
import { isInTrash } from "../disk/trash.ts";
import { mapping } from "../slices.ts";
import type { UndoParts, UndoPlan } from "./undo.ts";

/** How far apart a file and its folder may have been made, by one `mkdir -p … && …`. */
const SAME_MOMENT_MS = 250;

/** 0 where the disk does not keep it. */
const birthOf = (real: string) => Number(statOf(real)?.birthtimeMs ?? 0);

const accessOfOthers = (real: string) => Number(statOf(real)?.mode ?? 0) & 0o077;

/** A redo would make it anew, open to whoever its parent is open to. */
const isPrivate = (real: string) => (accessOfOthers(dirname(real)) & ~accessOfOthers(real)) !== 0;

type MadeFolder = [real: string, birth: number];

/** The folders that came into being with what the undo is about to take out of them, deepest first. */
export function* findingMadeFolders({ access, log }: UndoParts, { edits, moves }: UndoPlan): Work<MadeFolder[]> {
  const made = new Map<string, number>();
  const roots = new Set(access.roots().map(({ folder }) => access.realOf(folder)));
  const addAround = (path: DocumentPath, ...arrivals: number[]) => {
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) {
      const real = access.realOf(folder);
      if (made.has(real) || roots.has(real)) return;
      const birth = birthOf(real);
      if (birth === 0 || arrivals.every((time) => Math.abs(time - birth) > SAME_MOMENT_MS)) return;
      if (isPrivate(real)) return;
      made.set(real, birth);
    }
  };
  const removed = edits.filter(({ remove }) => remove);
  yield* mapping(removed, ({ path }) => {
    const seen = log.steps.createdAt(log.heads.at(path)?.id ?? 0, path);
    // Another program's file may have been seen long after it was made.
    if (seen) addAround(path, seen, birthOf(access.realOf(path)));
  });
  yield* mapping(moves, ({ from }) => {
    const arrival = !isInTrash(from) && log.steps.arrivedAt(from);
    if (arrival) addAround(from, arrival);
  });
  return [...made].sort(([a], [b]) => b.length - a.length);
}

/**
 * The system refuses a folder that holds anything, also what the tree hides. Some systems give a folder's last change as
 * its birth, which shows now that the undo has changed it.
 */
export const removingIfEmpty = (folders: MadeFolder[]): Work<unknown> =>
  mapping(folders, ([real, birth]) => orNothing(() => birthOf(real) === birth && rmdirSync(real)));
