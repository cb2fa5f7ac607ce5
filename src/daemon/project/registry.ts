import { createHash } from "node:crypto";
import { readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Failure, orNothing } from "../../model/errors.ts";
import type { Build } from "../installation.ts";
import { readJsonFile, writeJsonFile } from "../json-file.ts";
import { isAlive } from "./alive.ts";
import { homeFolder } from "./home.ts";

export interface Project {
  id: string;
  /** The real path. */
  root: string;
  stateFolder: string;
}

/** What the state folder says about the folder that it belongs to. */
interface Registration {
  root: string;
  fingerprint: string | undefined;
  port: number;
  /** When the person last opened it with `onlythis`. */
  openedAt: number;
  /** The person has had it in a browser, however they got there. */
  wasShown: boolean;
}

export type KnownProject = Project & Partial<Registration>;

const projectsFolder = () => join(homeFolder(), "projects");
const registrationFile = (stateFolder: string) => join(stateFolder, "project.json");

export const projectWithId = (id: string, root: string): Project => ({
  id,
  root,
  stateFolder: join(projectsFolder(), id),
});

const namesIn = (folder: string) => orNothing(() => readdirSync(folder)) ?? [];

function knownAs(id: string): KnownProject | undefined {
  const stateFolder = join(projectsFolder(), id);
  const registration = readJsonFile<Registration>(registrationFile(stateFolder));
  if (typeof registration?.root !== "string") return undefined;
  return { ...registration, root: registration.root, id, stateFolder };
}

export const knownProjects = (): KnownProject[] => namesIn(projectsFolder()).flatMap((id) => knownAs(id) ?? []);

const idFrom = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 16);

/**
 * Identifies a folder across renames and moves, but not copies. An inode alone is handed out again after a
 * deletion, so a file system with no birth times gives none. The device is left out because it can change at boot.
 */
function fingerprintOf(folder: string): string | undefined {
  const { ino, birthtimeNs } = orNothing(() => statSync(folder, { bigint: true })) ?? {};
  return ino && birthtimeNs && birthtimeNs > 0n ? `${ino}-${birthtimeNs}` : undefined;
}

/** If it is, another folder with its fingerprint is a file system's snapshot of it, and so a copy. */
const isStillAtItsPath = ({ root, fingerprint }: KnownProject) =>
  fingerprintOf(root) === fingerprint && realpathSync.native(root) === root;

/** After `mv notes old; cp -r old notes`, the state belongs to `old`. */
function wasRenamed({ root, fingerprint }: KnownProject): boolean {
  const parent = dirname(root);
  return fingerprint !== undefined && namesIn(parent).some((name) => fingerprintOf(join(parent, name)) === fingerprint);
}

/**
 * The known project for a folder: by its fingerprint, wherever it has moved, or else by its path, as after a restore or
 * on a mount whose inodes do not last.
 */
export function recognise(root: string, readKnown: () => KnownProject[]): Project | undefined {
  const fingerprint = fingerprintOf(root);
  // Every tool call asks this. Most projects have never moved, and are found without reading about all the others.
  const usual = knownAs(idFrom(root));
  if (fingerprint && usual?.fingerprint === fingerprint && usual.root === root) return projectWithId(usual.id, root);

  const known = readKnown();
  const alike = known.filter((project) => fingerprint !== undefined && project.fingerprint === fingerprint);
  const match =
    alike.find((project) => project.root === root) ??
    alike.find((project) => !isStillAtItsPath(project)) ??
    known.find((project) => project.root === root && !wasRenamed(project));
  return match && projectWithId(match.id, root);
}

/** Writes nothing. Clients that race to a new project must agree on its id, so it comes from the path. */
export function projectAt(root: string, readKnown = knownProjects): Project {
  const recognised = recognise(root, readKnown);
  if (recognised) return recognised;
  const known = readKnown();
  let id = root;
  do id = idFrom(id);
  while (known.some((project) => project.id === id));
  return projectWithId(id, root);
}

/** For the daemon alone, which holds the project's lock. */
export function register({ root, stateFolder }: Project, changes: Partial<Registration> = {}): void {
  const file = registrationFile(stateFolder);
  writeJsonFile(file, { ...readJsonFile<Registration>(file), root, fingerprint: fingerprintOf(root), ...changes });
}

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

/** The one message that a new daemon sends to whoever started it. The record may be that of a rival that won. */
export type LaunchReport = { record: DaemonRecord } | { failure: Failure };

/** Whether the process in the project's record lives. It asks no daemon, so it never waits. */
export function isRecordedAlive(project: Project): boolean {
  const record = readRecord(project);
  return record !== undefined && isAlive(record.pid);
}

export function wasOpened({ stateFolder }: Project): boolean {
  const { openedAt, wasShown } = readJsonFile<Registration>(registrationFile(stateFolder)) ?? {};
  return openedAt !== undefined || wasShown === true;
}
