import type { DocumentPath } from "../model/document.ts";
import { Refusal, unlessRefused } from "../model/errors.ts";
import type { ReceiptId } from "../model/receipt.ts";
import type { Access } from "./access/access.ts";
import { reachableStats } from "./disk/paths.ts";
import type { Documents } from "./documents/documents.ts";
import { PUT_OFF, type PutOffMove, reportMove } from "./documents/interrupted-move.ts";
import { MendedLinks } from "./documents/mended-links.ts";
import { retryIfOvertaken } from "./documents/planning.ts";
import { catchUp } from "./entries.ts";
import type { Background, Notices } from "./events.ts";
import { MOVING, personAct } from "./log/act.ts";
import type { ChangeLog } from "./log/log.ts";
import { patchOf } from "./log/steps.ts";
import type { Search } from "./search/search.ts";
import type { Records } from "./state/records.ts";
import type { Tree } from "./tree/tree.ts";

interface Parts {
  access: Access;
  background: Background;
  documents: Documents;
  log: ChangeLog;
  notices: Notices;
  records: Records;
  search: Search;
  tree: Tree;
}

/** Makes the moves that start-up put off after a crash, each with the links that it had yet to mend (W2). */
export class ResumedMoves {
  readonly #parts: Parts;
  #finishing: Promise<void> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Undefined if there are none. */
  finish(): Promise<void> | undefined {
    const left = this.#parts.records.list<PutOffMove>(PUT_OFF);
    if (left.length === 0) return undefined;
    this.#finishing ??= this.#finishAll(left).catch(console.error);
    return this.#finishing;
  }

  async #finishAll(left: [string, PutOffMove][]): Promise<void> {
    const { background, log, records } = this.#parts;
    for (const [key, move] of left) {
      const receipt = Number(key);
      const doubtful = await this.#make(receipt, move).catch((error) => {
        if (!(error instanceof Refusal)) console.error(error);
        return [];
      });
      if (background.signal.aborted) return;
      if (this.#stands(receipt)) reportMove(this.#parts, receipt, move, doubtful);
      records.delete(PUT_OFF, key);
      log.receipts.announce(receipt);
    }
  }

  #stands(receipt: ReceiptId): boolean {
    const standing = this.#parts.log.receipts.standing(receipt);
    return standing !== undefined && !standing.undoneBy;
  }

  /** Gives the documents that it could not be sure of. */
  async #make(receipt: ReceiptId, { from, to, callId, unsure }: PutOffMove): Promise<DocumentPath[]> {
    const { access, background, documents, log, search } = this.#parts;
    const done = log.steps.ofReceipt(receipt);
    if (done.some(({ moved_from }) => moved_from !== null)) return [];
    const mendings = new Map(done.map((step) => [step.document, step]));
    /** One that is just as it was before its mending, as after a checkout, needs it again. */
    const isMended = (path: DocumentPath) => {
      const step = mendings.get(log.heads.at(path)?.id ?? 0);
      return step !== undefined && unlessRefused(() => documents.find(path))?.version !== step.before;
    };
    const mended = new MendedLinks(log, (done[0]?.id ?? 1) - 1, done.map(patchOf));
    const since = log.steps.settledId();
    const updates = await search.planLinkUpdates(from, to);
    const act = { ...personAct(MOVING, callId), joins: receipt };
    /** Gives whether its links are right now. */
    const mend = (path: DocumentPath) => {
      const edits = updates.of(path);
      if (edits.some((edit) => mended.mayBeMendedTwiceBy(edit))) return false;
      // One with several names may have been mended under another.
      if (edits.length > 0 && reachableStats(access.realOf(path))?.nlink !== 1n) return false;
      documents.write(act, edits);
      return true;
    };
    return documents.moving([{ from, to }], () => {
      if (background.signal.aborted || !this.#stands(receipt)) return [];
      for (const path of [from, to]) catchUp(this.#parts, path);
      const doubtful = unsure.flatMap((document) => log.heads.byId(document)?.path ?? []);
      for (const path of updates.paths(log.steps.since(since))) {
        if (isMended(path) || doubtful.includes(path)) continue;
        if (!unlessRefused(() => retryIfOvertaken(() => mend(path)))) doubtful.push(path);
      }
      documents.write(act, [], [{ from, to }]);
      return doubtful;
    });
  }
}
