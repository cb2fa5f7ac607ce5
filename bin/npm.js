import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { basename, join } from "node:path";

export const cacheFolder = join(homedir(), ".cache", "onlythis");

/** An outer npm passes its own flags down in the environment. These would send our install elsewhere. */
const OUTER_FLAGS = /^npm_config_(global|location|prefix|local_prefix|omit|dry_run|package_lock_only|workspaces?)$/i;

/** Runs npm with `folder` as its project and gives what it printed. No install script runs unless asked for. */
export function npm(folder, ...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_FLAGS.test(name)));
  const flags = ["--prefix=.", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error", ...args];
  const options = { cwd: folder, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  const script = process.env.npm_execpath ?? "";
  // On Windows `npm` is a batch file, which only a shell starts. No argument here comes from a user.
  const result =
    basename(script) === "npm-cli.js"
      ? spawnSync(process.execPath, [script, ...flags], options)
      : spawnSync("npm", flags, { ...options, shell: process.platform === "win32" });
  if (result.status !== 0) throw new Error(`npm ${args.join(" ")} failed in ${folder}. ${result.error?.message ?? ""}`);
  return result.stdout;
}
