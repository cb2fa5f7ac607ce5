import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { Refusal, toFailure } from "../../model/errors.ts";
import { isRecord } from "../../model/json/parse.ts";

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
export function replaceConfig(file: string, text: string): string {
  try {
    if (!existsSync(file)) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { mode: 0o600 });
      return `in ${file}`;
    }
    const real = realpathSync(file);
    const backup = `${file}.${Date.now()}.bak`;
    copyFileSync(real, backup);
    const next = `${real}.${process.pid}.tmp`;
    writeFileSync(next, text, { mode: statSync(real).mode, flush: true });
    renameSync(next, real);
    return `in ${file} (backup: ${backup})`;
  } catch (error) {
    throw new Refusal("SAVE_FAILED", `Cannot write ${file}: ${toFailure(error).message}.`);
  }
}

/** Writes `config` with the indentation that the file already has. */
export function replaceJson(file: string, config: object): string {
  const indent = /^[ \t]+/m.exec(readText(file))?.[0] ?? 2;
  return replaceConfig(file, `${JSON.stringify(config, null, indent)}\n`);
}
