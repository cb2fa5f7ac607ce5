import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Board } from "../../model/board/board.ts";
import { diffBoards } from "../../model/board/change.ts";
import { planOps } from "../../model/board/engine.ts";
import { boundsOf, rightOf } from "../../model/board/geometry.ts";
import type { OpOf } from "../../model/board/ops.ts";
import { afterMove, DEFAULT_BOARD, type DocumentPath, isAtOrUnder } from "../../model/document.ts";
import { Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { counted } from "../../model/text.ts";
import type { Viewport } from "../../model/wire/documents.ts";
import type { Access } from "../access/access.ts";
import { reachableStats, realPathOrSame } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus, Notices } from "../events.ts";
import { personAct } from "../log/act.ts";
import { saveData } from "../media/attachments.ts";
import { isDataUrl, readDataUrl } from "../media/data-url.ts";
import type { Media } from "../media/media.ts";
import type { Records } from "../state/records.ts";
import { AI_CANVAS_FILE, IMPORT_KEY, readAiCanvas, readViewport } from "./ai-canvas.ts";

interface Parts {
  access: Access;
  documents: Documents;
  events: EventBus;
  media: Media;
  notices: Notices;
  records: Records;
}

/** What a project keeps about its boards beyond their files. */
export class Boards {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.events.on("document.moved", ({ from, to }) => this.#moveViewports(from, to));
  }

  /** The board that need not be named. The first call brings in the project's AI Canvas board, if it has one. */
  defaultPath(): DocumentPath {
    const { access, records, notices } = this.#parts;
    if (!records.get("import", AI_CANVAS_FILE) && reachableStats(resolve(access.realOf(""), AI_CANVAS_FILE))) {
      try {
        this.#importAiCanvas();
        records.set("import", AI_CANVAS_FILE, true);
      } catch (error) {
        notices.raise("ai-canvas", `The AI Canvas board was not imported. ${toFailure(error).message}`);
      }
    }
    return DEFAULT_BOARD;
  }

  viewport(path: DocumentPath): Viewport | null {
    return this.#parts.records.get<Viewport>("viewport", path) ?? null;
  }

  setViewport(path: DocumentPath, given: Viewport): void {
    const viewport = readViewport(given);
    if (!viewport) throw new Refusal("INVALID", 'A viewport needs numbers for "x" and "y", and a "zoom" above 0.');
    this.#parts.records.set("viewport", path, viewport);
  }

  #moveViewports(from: DocumentPath, to: DocumentPath): void {
    const { records } = this.#parts;
    for (const [path, viewport] of records.list<Viewport>("viewport")) {
      if (!isAtOrUnder(path, from)) continue;
      records.delete("viewport", path);
      records.set("viewport", afterMove(path, from, to), viewport);
    }
  }

  #importAiCanvas(): void {
    const { access, documents, notices } = this.#parts;
    const before = documents.exists(DEFAULT_BOARD) ? documents.readBoard(DEFAULT_BOARD).board : new Board();
    // A clone has the imported board but not our record of the import.
    if ([...before.cards.values()].some((card) => IMPORT_KEY in card)) return;
    const { real } = access.locate(AI_CANVAS_FILE, { agent: false });
    const stats = reachableStats(real);
    if (!stats?.isFile() || stats.size > LIMITS.boardBytes) {
      throw new Refusal("TOO_LARGE", `${AI_CANVAS_FILE} must be a file of at most ${LIMITS.boardBytes / 2 ** 20} MB.`);
    }
    const taken = [...before.cards.keys(), ...before.edges.keys()];
    const source = readAiCanvas(readFileSync(real, "utf8"), taken, (path) => this.#importSource(path));

    const after = new Board(before.toData());
    for (const ops of [besideExisting(source.cards, before), source.edges]) after.apply(planOps(after, ops).change);
    const change = diffBoards(before, after);
    if (change.length > 0)
      documents.write(personAct("import from AI Canvas"), [{ path: DEFAULT_BOARD, board: change }]);
    if (source.viewport && before.cards.size === 0) this.setViewport(DEFAULT_BOARD, source.viewport);
    if (source.strayEdges > 0) {
      const edges = counted(source.strayEdges, "edge");
      notices.raise("ai-canvas", `The AI Canvas board was imported without ${edges} to cards that it no longer has.`);
    }
  }

  /** It grants nothing: a file outside the roots asks before it shows (A3). */
  #importSource(source: string): { file?: string; url?: string } {
    const { access, media } = this.#parts;
    if (/^https?:\/\//i.test(source)) return { url: source };
    if (!isDataUrl(source)) {
      return { file: media.cardPath(DEFAULT_BOARD, realPathOrSame(resolve(access.realOf(""), source))) };
    }
    const data = unlessRefused(() => readDataUrl(source));
    return data ? { file: media.cardPath(DEFAULT_BOARD, saveData(access, DEFAULT_BOARD, data).real) } : { url: source };
  }
}

function besideExisting(cards: OpOf<"add">[], board: Board): OpOf<"add">[] {
  const existing = board.bounds();
  const incoming = boundsOf(cards.flatMap(({ x, y = 0 }) => (x === undefined ? [] : { x, y, width: 0, height: 0 })));
  if (!existing || !incoming) return cards;
  const dx = rightOf(existing) + 200 - incoming.x;
  return cards.map((card) => (card.x === undefined ? card : { ...card, x: card.x + dx }));
}
