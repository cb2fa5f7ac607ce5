import type { BoardChange } from "../../model/board/types.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { OBSTACLES, type Obstacle } from "../../model/receipt.ts";
import type { Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { fileStamp, statOf } from "../disk/disk.ts";
import type { Documents } from "../documents/documents.ts";
import { isTooLarge } from "../documents/opaque.ts";
import type { Standing } from "../history/standing.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Edit, Move } from "../log/act.ts";
import type { Step } from "../log/steps.ts";

/** What is at a path now. */
export interface Today {
  exists: boolean;
  /** Absent when there is no file, or it is not text. */
  snapshot?: Snapshot;
  /** Why a file that is there cannot be read. */
  problem?: string;
  /** Tells the versions of a file that is not text apart. */
  stamp?: string;
}

/** One file against a base, whichever that is. */
export interface Comparison extends Pick<Standing, "pieces" | "existed"> {
  path: DocumentPath;
  today: Today;
  /** For a board: what was done to its items, oldest first, where that is known. */
  items?: BoardChange;
  /** The move that takes it back. */
  move?: Move;
  /** Brings back the files that it replaced, when it goes back. */
  replaced?: Edit[];
  /** Why its lines cannot be shown or undone. */
  reason?: string;
  /** Of a picture, where they were kept. */
  earlierBytes?(): Uint8Array | undefined;
  /** The permissions that it had, if it is deleted or they have changed. */
  mode?: number;
  /** Some of what its steps did has been kept, though their marks do not say so. */
  hasKeptParts?: boolean;
  /** The steps that it comes from. Absent when the base is not in history. */
  steps?: Step[];
}

/** The files that may differ from a base. Each is compared only when it is asked for. */
export type Candidates = Map<DocumentPath, () => Work<Comparison | undefined>>;

export const reasonFor = (obstacle: Obstacle): string =>
  `${obstacle === "no-copy" ? "History has" : "It is"} ${OBSTACLES[obstacle]}.`;

export function todayAt({ access, documents }: { access: Access; documents: Documents }, path: DocumentPath): Today {
  const stats = statOf(access.realOf(path));
  const unread = (problem: string) => ({ exists: stats !== undefined, problem, stamp: stats && fileStamp(stats) });
  // Reading it would have history follow it from now on.
  if (stats && isTooLarge(path, stats)) return unread(reasonFor("too-large"));
  try {
    const snapshot = documents.find(path);
    return snapshot?.bytes ? unread(reasonFor("binary")) : { exists: snapshot !== undefined, snapshot };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return unread(error.message.replace(path, "It"));
  }
}
