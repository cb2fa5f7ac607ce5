import { appendFileSync, copyFileSync, statSync, truncateSync } from "node:fs";

const MAX_BYTES = 1024 * 1024;
const MAX_LINE = 8192;

/** Never pass it a URL, a header or a request's parameters: any of them may hold a secret (A6). */
export type Log = (message: string) => void;

/** Appends to `file`, and keeps one older megabyte beside it. */
export function openLog(file: string, { echo = false } = {}): Log {
  return (message) => {
    const line = `${new Date().toISOString()} ${message.slice(0, MAX_LINE)}\n`;
    if (echo) process.stderr.write(line);
    try {
      appendFileSync(file, line, { mode: 0o600 });
      if (statSync(file).size <= MAX_BYTES) return;
      // Copied rather than renamed, since the process's standard error is open on this very file.
      copyFileSync(file, `${file}.1`);
      truncateSync(file);
    } catch {
      // A full disk must not turn a line of log into a crash.
    }
  };
}

export const describeFault = (error: unknown): string => (error instanceof Error && error.stack) || String(error);
