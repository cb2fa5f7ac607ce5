import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Refusal } from "../../model/errors.ts";
import { runningDaemon } from "../client/probe.ts";
import { type DaemonRecord, logFile, type Project } from "../project/registry.ts";

const SQLITE_BUSY = 5;
const TURN_MS = 30;
const PATIENCE_MS = 30_000;

/** Kept reachable for the life of the process: collecting it would free the lock. */
let lock: DatabaseSync | undefined;

/**
 * Makes this process the project's one daemon, or gives the record of the one that is. The lock is a transaction that
 * never ends, because the system frees that after a crash. Its holder may be starting or stopping, so it is given time.
 */
export async function lockOrFindRival(project: Project): Promise<DaemonRecord | undefined> {
  lock = new DatabaseSync(join(project.stateFolder, "daemon.lock"), { timeout: TURN_MS });
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    try {
      lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
      return undefined;
    } catch (error) {
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
    }
    const rival = await runningDaemon(project);
    if (rival) return rival;
  }
  throw new Refusal("INTERNAL", "Another daemon holds this project and does not answer.", `See ${logFile(project)}.`);
}
