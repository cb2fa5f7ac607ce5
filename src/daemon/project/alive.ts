import { readFileSync } from "node:fs";
import { orNothing } from "../../model/errors.ts";

/** In a container with no init, a detached process that has ended stays in the table. */
function isZombie(pid: number): boolean {
  const status = orNothing(() => readFileSync(`/proc/${pid}/status`, "utf8")) ?? "";
  // Its files stay open until the last of its threads has gone too.
  return /^State:\sZ.*^Threads:\s1$/ms.test(status);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    // A sandbox may forbid signals to a process that it lets us talk to.
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
