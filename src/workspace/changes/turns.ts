import type { ReceiptId } from "../../model/receipt.ts";
import type { ChangingTurn } from "../../model/wire/changes.ts";
import { PERSON } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Database } from "../state/database.ts";

interface Row {
  id: ReceiptId;
  at: number;
  kind: string;
  turn: number | null;
}

const PROMPT =
  "SELECT prompt FROM receipts r JOIN turns t ON t.conversation = r.conversation AND t.number = r.turn WHERE r.id = ?";
const MOST_RECEIPTS = 5000;
const MOST_TURNS = 100;
/** Where we hear of no prompts, a pause this long ends a turn. */
const PAUSE_MS = 2 * 60_000;

/** One conversation's turns from a receipt on, each from its first change to its last. */
export function runsOf(db: Database, conversation: string, from: ReceiptId) {
  const sql = "SELECT id, at, kind, turn FROM receipts WHERE conversation = ? AND id >= ? ORDER BY id";
  const runs: Pick<ChangingTurn, "first" | "last" | "at">[] = [];
  let run: (typeof runs)[number] | undefined;
  let last: Row | undefined;
  for (const row of db.all<Row>(sql, conversation, from)) {
    const { id, at, kind, turn } = row;
    if (turn !== last?.turn || (turn === null && at - last.at > PAUSE_MS)) run = undefined;
    last = row;
    if (kind !== "change") continue;
    if (run) run.last = id;
    else {
      run = { first: id, last: id, at };
      runs.push(run);
    }
  }
  return runs;
}

/** The latest that changed something, newest first. */
export function changingTurns({ db, log }: { db: Database; log: ChangeLog }): ChangingTurn[] {
  const from = log.receipts.lastId() - MOST_RECEIPTS;
  const sql = "SELECT DISTINCT conversation FROM receipts WHERE id >= ? AND kind = 'change' AND conversation != ?";
  return db
    .all<{ conversation: string }>(sql, from, PERSON.id)
    .flatMap(({ conversation: id }) => {
      const conversation = log.conversations.get(id);
      return conversation ? runsOf(db, id, from).map((run) => ({ ...run, conversation })) : [];
    })
    .sort((a, b) => b.last - a.last)
    .slice(0, MOST_TURNS)
    .map((turn) => ({ ...turn, prompt: db.get<{ prompt: string }>(PROMPT, turn.last)?.prompt || undefined }));
}
