import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");
export const dist = join(root, "dist");
export const executable = join(root, "bin/onlythis.js");

/** Where the person typed the command. npm itself moves to the package's folder. */
export const startFolder = process.env.INIT_CWD ?? process.cwd();

/** Runs a script on this Node, in the package's folder unless told otherwise, and gives its exit code. */
export function runNode(args: string[], options: SpawnSyncOptions = {}): number {
  return spawnSync(process.execPath, args, { cwd: root, stdio: "inherit", ...options }).status ?? 1;
}

/** The script behind an installed package's command. Going round `.bin` needs no shell on Windows. */
export function commandOf(packageName: string, command = packageName, installedIn = root): string {
  const folder = join(installedIn, "node_modules", packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return join(folder, typeof bin === "string" ? bin : bin[command]);
}

/** Runs one project of `playwright.config.ts`, and gives the exit code. */
export const runPlaywright = (project: string, args: string[], options?: SpawnSyncOptions): number =>
  runNode([commandOf("playwright"), "test", ...args, `--project=${project}`], options);

/** Lets the many processes that tests start share the code that Node has compiled. It is checked against the source. */
export const sharedCompileCache = { NODE_COMPILE_CACHE: join(root, "node_modules/.cache/onlythis/compiled") };
