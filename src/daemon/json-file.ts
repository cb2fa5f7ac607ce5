import { copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { orNothing } from "../model/errors.ts";

/** Undefined if the file is missing or damaged: whoever owns it then makes it afresh. */
export function readJsonFile<T extends object>(file: string): Partial<T> | undefined {
  const value: unknown = orNothing(() => JSON.parse(readFileSync(file, "utf8")));
  return typeof value === "object" && value !== null ? value : undefined;
}

/** Other processes read these files at any moment, so each appears whole. */
export function writeJsonFile(file: string, value: object): void {
  const temporary = `${file}.tmp`;
  writeFileSync(temporary, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  try {
    renameSync(temporary, file);
  } catch (error) {
    if (process.platform !== "win32") throw error;
    // Windows refuses to rename over a file that somebody is reading.
    copyFileSync(temporary, file);
    rmSync(temporary);
  }
}
