import { execFile, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { folderOf } from "../../model/document.ts";
import { fileStamp } from "../disk/disk.ts";
import { ifReachable, reachableStats } from "../disk/paths.ts";

const GIT_TIMEOUT_MS = 5000;
const ASKED_TIMEOUT_MS = 30_000;

/** Git also goes on without a file that it cannot read. */
export const textOf = (file: string): string =>
  (reachableStats(file)?.isFile() && ifReachable(() => new TextDecoder().decode(readFileSync(file)))) || "";

export const stampsOf = (files: string[]): string =>
  files
    .map(reachableStats)
    .map((stats) => stats && fileStamp(stats))
    .join();

/** A value that is worked out when it is needed, and again once one of its files has changed. */
function cached<T>(files: string[], workOut: () => T): () => T {
  let last: { stamps: string; value: T } | undefined;
  return () => {
    const stamps = stampsOf(files);
    if (last?.stamps !== stamps) last = { stamps, value: workOut() };
    return last.value;
  };
}

/** The folder in which git keeps the checkout that begins here, if one does. A worktree's `.git` is a file. */
export function gitFolderOf(top: string): string | undefined {
  const entry = join(top, ".git");
  if (!reachableStats(entry)) return undefined;
  const folder = resolve(top, /^gitdir: (.+)/.exec(textOf(entry))?.[1] ?? entry);
  return reachableStats(join(folder, "HEAD")) ? folder : undefined;
}

/** The top of the checkout that holds a folder. */
export const checkoutAround = (folder: string): string | undefined =>
  gitFolderOf(folder) ? folder : dirname(folder) === folder ? undefined : checkoutAround(dirname(folder));

/**
 * Only for commands that read what git has stored. The project's configuration may name programs, and none may run
 * (A4). Of those, such a command could start only a file monitor, or a fetch of what a partial clone lacks.
 */
function callOf(folder: string, command: string[]) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_(GLOBAL|(NO)?SYSTEM)$)/.test(name));
  const options = {
    // Windows looks for a program in the working folder first.
    cwd: dirname(process.execPath),
    env: {
      ...Object.fromEntries(inherited),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "none",
    },
    maxBuffer: 2 ** 28,
    windowsHide: true,
  };
  return { words: ["--no-pager", "-C", folder, "-c", "core.fsmonitor=", ...command], options };
}

/** For the gate, which cannot wait. Undefined if the command fails. */
function runGit(folder: string, command: string[], input?: string): Buffer | undefined {
  const { words, options } = callOf(folder, command);
  const { status, stdout } = spawnSync("git", words, { ...options, input, timeout: GIT_TIMEOUT_MS });
  return status === 0 ? stdout : undefined;
}

/** Other calls are answered meanwhile. Undefined if the command fails. */
export function askGit(
  folder: string,
  command: string[],
  { input, signal }: { input?: string; signal: AbortSignal },
): Promise<Buffer | undefined> {
  const { words, options } = callOf(folder, command);
  return new Promise((answer) => {
    const terms = { ...options, encoding: "buffer", signal, timeout: ASKED_TIMEOUT_MS } as const;
    const { stdin } = execFile("git", words, terms, (error, stdout) => answer(error ? undefined : stdout));
    // A git that ends before it has read all has failed, and that is told above.
    stdin?.on("error", () => {}).end(input);
  });
}

/** Of a command that ends each field with a NUL. */
export const fieldsOf = (output: Buffer | undefined): string[] => output?.toString().split("\0").slice(0, -1) ?? [];

const gitFields = (folder: string, ...command: string[]): string[] => fieldsOf(runGit(folder, command));

/** Whether git has stored each of these texts, in a commit, a stash or the index. It may keep them with LF alone. */
export function gitHolds(folder: string, texts: string[]): boolean {
  const namesOf = (text: string) =>
    ["sha1", "sha256"].map((hash) =>
      createHash(hash)
        .update(`blob ${Buffer.byteLength(text)}\0${text}`)
        .digest("hex"),
    );
  const names = texts.map((text) => [text, text.replaceAll("\r\n", "\n")].flatMap(namesOf));
  const found = checkoutAround(folder) && runGit(folder, ["cat-file", "--batch-check"], `${names.flat().join("\n")}\n`);
  return names.every((each) => each.some((name) => found?.includes(`${name} blob`)));
}

/** What git knows of one checkout. Without git, its settings are the defaults and no file is tracked. */
export class Repository {
  /** Its answers can change only when one of these does. */
  readonly files: string[];
  /** `excludeFiles` has the weakest first. */
  readonly settings: () => { excludeFiles: string[]; ignoreCase: boolean };
  /** The files in the index, and the folders that hold them. */
  readonly tracked: () => Set<string>;

  constructor(top: string, gitFolder: string) {
    const common = resolve(gitFolder, textOf(join(gitFolder, "commondir")).trim());
    const personal = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
    const global = process.env.GIT_CONFIG_GLOBAL ?? join(homedir(), ".gitconfig");
    const configs = [join(common, "config"), join(gitFolder, "config.worktree"), join(personal, "config"), global];
    const index = join(gitFolder, "index");
    this.files = [...configs, index];
    this.settings = cached(configs, () => {
      const [excludes = join(personal, "ignore")] = gitFields(
        top,
        "config",
        "-z",
        "--path",
        "--get",
        "core.excludesFile",
      );
      const [ignoreCase] = gitFields(top, "config", "-z", "--bool", "--get", "core.ignoreCase");
      return {
        excludeFiles: [resolve(top, excludes), join(common, "info", "exclude")],
        ignoreCase: ignoreCase
          ? ignoreCase === "true"
          : /^\s*ignorecase\s*=\s*true/im.test(textOf(join(common, "config"))),
      };
    });
    this.tracked = cached([index], () => {
      const paths = new Set(gitFields(top, "ls-files", "-z"));
      for (const path of paths) paths.add(folderOf(path));
      return paths;
    });
  }
}
