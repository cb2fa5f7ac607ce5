import {
  copyFileSync,
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { spawnSync } from "cross-spawn";
import which from "which";
import { Refusal, toFailure } from "../../model/errors.ts";
import { isRecord } from "../../model/json/parse.ts";
import { type Hooks, SERVER_NAME } from "./hooks.ts";

/** How a client starts our MCP server. */
export interface Server {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface Step {
  /** An imperative phrase. */
  what: string;
  /** Does it, and says how. */
  run(): string;
}

/** Turning onlythis off in single projects. */
export interface Projects {
  /** Whether the client's own switch has our server off there. */
  isOff(root: string): boolean;
  hooksStep(root: string, isOn: boolean): Step[];
  /** The server and the hooks. */
  turn(root: string, isOn: boolean): Step[];
}

/** An agent client that we know how to register with. Reading never starts the client, so a dry run writes nothing. */
export interface Client {
  /** What the person types. */
  names: [string, ...string[]];
  title: string;
  /** False if it starts servers with no useful working directory. */
  knowsFolder: boolean;
  isPresent(): boolean;
  hasPlugin(): boolean;
  /** The hooks of each copy of the plugin that the client keeps, what they should be, and how to get those. */
  plugin?: { copies(): unknown[]; hooks: Hooks; update: string };
  projects?: Projects;
  server(): Server | undefined;
  /** Registers `server` in place of any there is, or removes ours. Says how it was done. */
  setServer(server: Server | undefined): string;
  /** The JSON file with its hooks. Where it has `rulePrefix`, the file also holds its allow rules. */
  settings?: { file: string; hooks: Hooks; rulePrefix?: { installed: string; plugin: string } };
  /** For hooks that are kept apart from `settings`: puts in those that go with `server`, or with none takes them out. */
  hooksStep?(server: Server | undefined): Step | undefined;
  /** The file in which the person has turned our hooks off, for that project or for all. */
  hooksOffIn?(root: string | undefined): string | undefined;
  /** What is wrong with each file of settings that it skips, in that project or in all. */
  settingsFaults?(root: string | undefined): string[];
  nextStep: string;
  removePlugin?: string;
}

export function isOnPath(command: string): boolean {
  return which.sync(command, { nothrow: true }) !== null;
}

/** Runs a command and gives its output. `cross-spawn` quotes for the batch files that npm installs on Windows. */
export function run(command: string, args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: "utf8", timeout: 60_000 });
  if (status === 0) return stdout.trim();
  const reason = error?.message ?? (stderr.trim() || stdout.trim() || `exit code ${status}`);
  throw new Refusal("INTERNAL", `\`${[command, ...args.slice(0, 2)].join(" ")}\` failed: ${reason}`);
}

/** The `hooks` in this file of each copy of our plugin. Both clients keep their copies alike. */
export const pluginHooksIn = (folder: string, file: string): unknown[] =>
  globSync(`plugins/cache/*/${SERVER_NAME}/*/${file}`, { cwd: folder }).map(
    (path) => readConfig<{ hooks: Hooks }>(join(folder, path), JSON.parse).hooks,
  );

export function readText(file: string): string {
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** Parses another program's configuration. A missing or empty file is an empty one. */
export function readConfig<Config extends object>(file: string, parse: (text: string) => unknown): Partial<Config> {
  try {
    const text = readText(file).trim();
    const config = text ? parse(text) : {};
    if (!isRecord(config)) throw new Error("it is not an object");
    return config as Partial<Config>;
  } catch (error) {
    // A parser's message may go on to quote the file, which may hold keys.
    const [reason] = toFailure(error).message.split(/\n|, (?:\.\.\.)?"/);
    throw new Refusal("UNREADABLE", `Cannot read ${file}: ${reason}.`, "It was left as it is. Mend it and try again.");
  }
}

/** Replaces a file in one step, after a backup. A symlink and the file's mode survive. Says what was done. */
export function replaceConfig(file: string, text: string, options = { backup: true }): string {
  try {
    if (!existsSync(file)) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { mode: 0o600 });
      return `in ${file}`;
    }
    const real = realpathSync(file);
    const backup = `${file}.${Date.now()}.bak`;
    if (options.backup) copyFileSync(real, backup);
    const next = `${real}.${process.pid}.tmp`;
    writeFileSync(next, text, { mode: statSync(real).mode, flush: true });
    renameSync(next, real);
    return options.backup ? `in ${file} (backup: ${backup})` : `in ${file}`;
  } catch (error) {
    throw new Refusal("SAVE_FAILED", `Cannot write ${file}: ${toFailure(error).message}.`);
  }
}

/** Writes `config` with the indentation that the file already has. */
export function replaceJson(file: string, config: object, options?: { backup: boolean }): string {
  const indent = /^[ \t]+/m.exec(readText(file))?.[0] ?? 2;
  return replaceConfig(file, `${JSON.stringify(config, null, indent)}\n`, options);
}
