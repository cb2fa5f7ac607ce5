import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Failure, orNothing } from "../../model/errors.ts";
import type { Build } from "../installation.ts";
import { readJsonFile, writeJsonFile } from "../json-file.ts";
import type { Project } from "./registry.ts";

/** How to reach a project's daemon. A crash leaves it behind, so it is only a claim until health confirms it. */
export interface DaemonRecord {
  pid: number;
  port: number;
  projectRoot: string;
  startedAt: number;
  build: Build;
}

export const recordFile = ({ stateFolder }: Project): string => join(stateFolder, "daemon.json");
export const logFile = ({ stateFolder }: Project): string => join(stateFolder, "daemon.log");

export function readRecord(project: Project): DaemonRecord | undefined {
  const { pid, port, projectRoot, startedAt, build } = readJsonFile<DaemonRecord>(recordFile(project)) ?? {};
  return pid && port && projectRoot && startedAt && build ? { pid, port, projectRoot, startedAt, build } : undefined;
}

export const writeRecord = (project: Project, record: DaemonRecord): void => writeJsonFile(recordFile(project), record);
export const hasRecord = (project: Project): boolean => existsSync(recordFile(project));
export const removeRecord = (project: Project): void => rmSync(recordFile(project), { force: true });

/** In a container with no init, a detached process that has ended stays in the table. */
function isZombie(pid: number): boolean {
  const status = orNothing(() => readFileSync(`/proc/${pid}/status`, "utf8")) ?? "";
  // Its files stay open until the last of its threads has gone too.
  return /^State:\sZ.*^Threads:\s1$/ms.test(status);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    // A sandbox may forbid signals to a process that it lets us talk to.
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** The one message that a new daemon sends to whoever started it. The record may be that of a rival that won. */
export type LaunchReport = { record: DaemonRecord } | { failure: Failure };
