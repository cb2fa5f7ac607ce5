import { spawnSync } from "cross-spawn";
import which from "which";
import { Refusal } from "../../model/errors.ts";
import type { Hooks } from "./hooks.ts";

/** How a client starts our MCP server. */
export interface Server {
  command: string;
  args?: string[];
  env?: Record<string, string>;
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
  server(): Server | undefined;
  /** Registers `server` in place of any there is, or removes ours. Says how it was done. */
  setServer(server: Server | undefined): string;
  /** The JSON file with its hooks. Where it has `rulePrefix`, the file also holds its allow rules. */
  settings?: { file: string; hooks: Hooks; rulePrefix?: { installed: string; plugin: string } };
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
