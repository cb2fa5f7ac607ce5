import { spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Failure, Refusal, toFailure } from "../../model/errors.ts";
import { homeFolder } from "../project/home.ts";
import { type DaemonRecord, logFile } from "../project/record.ts";
import type { Project } from "../project/registry.ts";
import { minimalEnvironment } from "./environment.ts";

/** The one message that a new daemon sends to whoever started it. The record may be that of a rival that won. */
export type LaunchReport = { record: DaemonRecord } | { failure: Failure };

const entry = new URL("../main.ts", import.meta.url);

function openLog(project: Project): number {
  try {
    mkdirSync(project.stateFolder, { recursive: true, mode: 0o700 });
    return openSync(logFile(project), "a", 0o600);
  } catch (error) {
    const cause = `Cannot keep state in ${project.stateFolder}: ${toFailure(error).message}.`;
    throw new Refusal("SAVE_FAILED", cause, "Set ONLYTHIS_HOME to a folder that can be written.");
  }
}

/** Starts the daemon as a process that outlives this one. */
export async function launchDaemon(project: Project): Promise<DaemonRecord> {
  if (!existsSync(entry)) {
    throw new Refusal("NOT_FOUND", "This copy of onlythis has been removed or upgraded.", "Restart the agent client.");
  }
  const log = openLog(project);
  const child = spawn(
    process.execPath,
    ["--disable-warning=ExperimentalWarning", fileURLToPath(entry), "--detached", project.root, project.id],
    {
      // Not the project: Windows cannot rename or delete a folder that a process stands in.
      cwd: homeFolder(),
      env: { ...minimalEnvironment(process.env), ONLYTHIS_HOME: homeFolder() },
      detached: true,
      windowsHide: true,
      stdio: ["ignore", log, log, "ipc"],
    },
  );
  closeSync(log);

  try {
    return await new Promise<DaemonRecord>((resolve, reject) => {
      child.once("error", reject);
      child.once("message", (report: LaunchReport) => {
        if ("record" in report) resolve(report.record);
        else reject(new Refusal(report.failure.code, report.failure.message));
      });
      child.once("close", () =>
        reject(new Refusal("INTERNAL", "The daemon ended as it started.", `See ${logFile(project)}.`)),
      );
    });
  } finally {
    if (child.connected) child.disconnect();
    child.unref();
  }
}

/** Makes this process the daemon, unless there is one already: the record's `pid` tells which. */
export async function becomeDaemon(project: Project): Promise<DaemonRecord> {
  closeSync(openLog(project));
  const kept = minimalEnvironment(process.env);
  for (const name of Object.keys(process.env)) if (!(name in kept)) delete process.env[name];
  const { runDaemon }: typeof import("../main.ts") = await import(entry.href);
  return runDaemon(project, { foreground: true });
}
