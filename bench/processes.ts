import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function residentMegabytes(pids: number[]): number {
  const kilobytes = execFileSync("ps", ["-o", "rss=", "-p", pids.join()], { encoding: "utf8" }).trim().split(/\s+/);
  return sum(kilobytes.map(Number)) / 1024;
}

/** On Linux, without the pages of Node's own files, which all its processes share and each counts as resident. */
export function privateMegabytes(pids: number[]): number {
  const kilobytes = (pid: number) => Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  return sum(pids.map(kilobytes)) / 1024;
}

/** From Linux's scheduler, over every thread. */
export function cpuMilliseconds(pids: number[]): number {
  const threads = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`));
  return sum(threads.map((thread) => Number.parseInt(readFileSync(`${thread}/schedstat`, "utf8"), 10))) / 1e6;
}

/** In milliseconds, to the nearest ten: with the threads that have ended, and for the children that it has waited for. */
export function cpuWithEnded(pid: number): { own: number; children: number } {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ").map(Number) ?? [];
  return { own: sum(fields.slice(11, 13)) * 10, children: sum(fields.slice(13, 15)) * 10 };
}
