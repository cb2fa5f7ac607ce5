import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../../model/errors.ts";
import { isAlive } from "../project/alive.ts";
import { type DaemonRecord, logFile, type Project, readRecord } from "../project/registry.ts";
import { readTokens } from "../project/tokens.ts";
import { readAnswer, send } from "./http.ts";

/** Long, because a daemon that is reading a large board answers nobody until it is done. */
const PATIENCE_MS = 20_000;

const notAnswering = (project: Project, { pid }: DaemonRecord) =>
  new Refusal("INTERNAL", `The daemon (process ${pid}) is not answering.`, `End it, and see ${logFile(project)}.`);

/** The project's daemon, if one lives. No token is sent, since anything may have taken a dead daemon's port. */
export async function runningDaemon(project: Project): Promise<DaemonRecord | undefined> {
  const record = readRecord(project);
  if (!record || !isAlive(record.pid)) return undefined;
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const response = await send(record.port, { method: "GET", path: "/api/health", signal });
    return (await readAnswer<{ projectId?: string }>(response)).projectId === project.id ? record : undefined;
  } catch {
    if (signal.aborted) throw notAnswering(project, record);
    return undefined;
  }
}

/** Asks over HTTP, because on Windows a signal ends a process with no chance to close its files. */
export async function stopDaemon(project: Project, record: DaemonRecord, { isReplaced = false } = {}): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const path = `/api/stop?replaced=${isReplaced}`;
  const response = await send(record.port, { path, token: readTokens(project)?.person, signal }).catch(() => undefined);
  if (response?.statusCode === 401) {
    throw new Refusal("INTERNAL", "The daemon no longer accepts this project's token.", `End process ${record.pid}.`);
  }
  // The answer stays open until the process ends.
  if (response) await once(response.resume(), "close").catch(() => {});
  if (signal.aborted) throw notAnswering(project, record);
  // No event tells of the end of a process that is not our child, and its last moment takes a few milliseconds.
  for (let wait = 1; wait <= 128 && isAlive(record.pid); wait *= 2) await delay(wait);
}
