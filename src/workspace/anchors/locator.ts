import { type ErrorCode, Refusal, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import { findLinks, printLink } from "../../model/link.ts";
import { NEW_LINK, type Pointer } from "../../model/pointer.ts";
import type { Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import type { Documents } from "../documents/documents.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Target } from "../kinds/kind.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { followMoves, MOST_LINKS, pointerOf } from "./links.ts";
import { Passages } from "./passages.ts";
import { RemovedLines } from "./removed-lines.ts";

interface Parts {
  access: Access;
  db: Database;
  documents: Documents;
  log: ChangeLog;
  records: Records;
}

export const GONE: Record<Pointer["kind"], ErrorCode> = {
  whole: "NOT_FOUND",
  section: "POINTER_GONE",
  passage: "POINTER_GONE",
  cards: "FRAME_SCOPE_UNAVAILABLE",
  region: "POINTER_GONE",
  removed: "POINTER_GONE",
};

const LARGE_BYTES = 512 * 1024;

/** A document that cannot be read is refused by the reading itself. */
function* quietly(work: Work<unknown>): Work {
  try {
    yield* work;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Finds what pointers name, and turns links into pointers and back. The caller decides who may see it. */
export class Locator {
  readonly passages: Passages;
  readonly removed: RemovedLines;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.passages = new Passages(parts.log);
    this.removed = new RemovedLines(parts);
  }

  linkOf(pointer: Pointer): string {
    return printLink(pointer, this.#parts.access.roots());
  }

  pointerOf(link: string): Pointer {
    return pointerOf(this.#parts, link);
  }

  /** For a pointer that a view has kept for a while, as a draft does. It follows renames as a link would. */
  renamed(pointer: Pointer): Pointer {
    if (pointer.kind === "removed") return pointer;
    const version = "version" in pointer ? pointer.version : undefined;
    return { ...pointer, path: followMoves(this.#parts, pointer.path, version) ?? pointer.path };
  }

  /** What the links in a person's message hold at this moment. One that names nothing opens nothing (P2). */
  pointersIn(text: string): Pointer[] {
    const links = findLinks(text).slice(0, MOST_LINKS);
    return links.flatMap((link) => unlessRefused(() => this.locate(this.pointerOf(link)).pointer) ?? []);
  }

  /** Fails where the target is not there: it never widens to the document (P2). */
  locate(given: Pointer): Target {
    const pointer = { ...given, path: this.#parts.access.locate(given.path, { agent: false }).path };
    if (pointer.kind === "removed") return this.removed.find(pointer);
    const snapshot = this.#parts.documents.find(pointer.path);
    if (!snapshot) throw new Refusal(GONE[pointer.kind], `${pointer.path} does not exist.`, NEW_LINK);
    return this.locateIn(snapshot, pointer);
  }

  /** The long part of reading a pointer into a large document, unless there is none or the file is not to be looked at. */
  foresee({ kind, path }: Pointer, mayLook = () => true): Work | undefined {
    const { access, documents } = this.#parts;
    if (!HANDLERS[kindOfPath(path)].structure?.neededFor.includes(kind)) return undefined;
    const found = unlessRefused(() => mayLook() && documents.find(access.locate(path, { agent: false }).path));
    const work = found && found.size > LARGE_BYTES && HANDLERS[found.kind].structure?.reading(found);
    return work ? quietly(work) : undefined;
  }

  /** In one version of its document, which need not be the latest. */
  locateIn(snapshot: Snapshot, given: Pointer): Target {
    const { path, version } = snapshot;
    if (given.kind === "region" && (given.version ?? version) !== version)
      throw new Refusal("POINTER_GONE", `${path} has been replaced since that part of it was pointed at.`, NEW_LINK);
    const pointer = given.kind === "region" ? { ...given, version } : given;
    return HANDLERS[snapshot.kind].find(snapshot, pointer, (passage) => this.passages.rangeIn(snapshot, passage));
  }
}
