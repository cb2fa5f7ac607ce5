import { enableCompileCache } from "node:module";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { format } from "node:util";
import { Refusal, toFailure } from "../model/errors.ts";
import { runningDaemon } from "./client/probe.ts";
import { describeFault, openLog } from "./lifecycle/log.ts";
import { keepHeapSmall, ONE_ARENA, WORKING_HEAP } from "./lifecycle/memory.ts";
import { compileCacheFolder } from "./project/home.ts";
import { type DaemonRecord, type LaunchReport, logFile, type Project, projectWithId } from "./project/registry.ts";

const SQLITE_BUSY = 5;
const TURN_MS = 30;
const PATIENCE_MS = 30_000;

/** Kept reachable for the life of the process: collecting it would free the lock. */
let lock: DatabaseSync | undefined;

/**
 * Makes this process the project's one daemon, or gives the record of the one that is. The lock is a transaction that
 * never ends, because the system frees that after a crash. Its holder may be starting or stopping, so it is given time.
 */
async function lockOrFindRival(project: Project): Promise<DaemonRecord | undefined> {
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

/** By then the first calls have loaded what most calls need. */
const STARTING_MS = 2000;

/** Serves the project from this process, or gives the record of the daemon that already does. */
export async function runDaemon(project: Project, { foreground }: { foreground: boolean }): Promise<DaemonRecord> {
  const rival = await lockOrFindRival(project);
  if (rival) return rival;

  // Only the winner of the race loads the rest.
  enableCompileCache(compileCacheFolder());
  setTimeout(keepHeapSmall, STARTING_MS, WORKING_HEAP).unref();
  const { Daemon } = await import("./daemon.ts");
  const daemon = new Daemon(project, openLog(logFile(project), { echo: foreground }));

  // Whatever any layer prints goes through the log, which is bounded and holds no secret.
  console.error = console.warn = (...parts) => daemon.log(format(...parts));
  process.on("unhandledRejection", (error) => daemon.log(describeFault(error)));
  process.on("uncaughtException", (error) => {
    daemon.log(describeFault(error));
    process.exit(1);
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => daemon.stop(signal));
  return daemon.start({ exitWhenIdle: !foreground });
}

async function runDetached([root = "", id = ""]: string[]): Promise<void> {
  // It has been read by now, and is not for the browser or the git that we start.
  for (const name of Object.keys(ONE_ARENA)) delete process.env[name];
  const project = projectWithId(id, root);
  let report: LaunchReport;
  try {
    report = { record: await runDaemon(project, { foreground: false }) };
  } catch (error) {
    openLog(logFile(project))(`Cannot start: ${describeFault(error)}`);
    report = { failure: toFailure(error) };
  }
  const isServing = "record" in report && report.record.pid === process.pid;
  // The report may find whoever started us gone, which is no reason to stop.
  process.send?.(report, () => isServing || process.exit());
}

// `onlythis serve` imports this file too. Its own path would not tell the two apart, as a bundler may move this code.
if (process.argv[2] === "--detached") void runDetached(process.argv.slice(3));
