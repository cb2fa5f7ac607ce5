import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Refusal } from "../../model/errors.ts";
import { type KnownProject, knownProjects, type Project } from "../project/registry.ts";

const DEFAULT_PORT = 4399;
const SCAN = 100;
const LAST_PORT = 65_535;

/**
 * The ports to try, in order. A browser keeps its sign-in by port, so a project returns to its own and leaves those of
 * other projects alone (A1). Zero, which comes last, lets the system choose.
 */
export function candidatePorts(setting: string | undefined, own: number | undefined, others: Set<number>): number[] {
  const asked = setting?.trim() ? Number(setting) : undefined;
  if (asked !== undefined && !(Number.isInteger(asked) && asked >= 0 && asked <= LAST_PORT)) {
    throw new Refusal("INVALID", `CANVAS_PORT is "${setting}".`, `Give a number from 0 to ${LAST_PORT}.`);
  }
  const scan = asked === 0 ? [] : Array.from({ length: SCAN }, (_, step) => (asked ?? DEFAULT_PORT) + step);
  const isFree = (port = 0) => port > 0 && port <= LAST_PORT && (port === own || !others.has(port));
  return [...new Set([asked ?? 0, own ?? 0, ...scan].filter(isFree)), 0];
}

export async function listen(server: Server, project: Project): Promise<number> {
  const known = knownProjects();
  const isOther = ({ id, root }: KnownProject) => id !== project.id && existsSync(root);
  const others = new Set(known.filter(isOther).map(({ port }) => port ?? 0));
  const own = known.find(({ id }) => id === project.id)?.port;

  for (const port of candidatePorts(process.env.CANVAS_PORT, own, others)) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      break;
    } catch (error) {
      // Busy, or reserved: Windows sets whole ranges aside.
      if (port === 0) throw error;
    }
  }
  return (server.address() as AddressInfo).port;
}
