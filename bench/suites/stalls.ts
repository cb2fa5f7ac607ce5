// How long one step can keep the daemon from answering, at a size, at a tenth of it and at the limits. Linux only.
import { mkdtempSync, rmSync } from "node:fs";
import type { Row } from "../row.ts";
import { CASES, type Case } from "../stalls/cases.ts";
import type { Reading } from "../stalls/probe.ts";
import { ProbedDesk } from "../stalls/probed-desk.ts";

async function read({ prepare, hasTwoDisks }: Case, scale: number): Promise<Reading> {
  const home = hasTwoDisks ? mkdtempSync("/dev/shm/onlythis-") : undefined;
  const desk = new ProbedDesk({ env: home ? { ONLYTHIS_HOME: home } : {} });
  try {
    await desk.prepare();
    const step = await prepare(desk, scale);
    if (desk.isRunning) await desk.settle();
    await step();
    return await desk.settle();
  } finally {
    await desk.close();
    if (home) rmSync(home, { recursive: true });
  }
}

const row = (measure: string, ours: number, unit: string, most: number): Row => ({
  measure,
  ours,
  unit,
  target: `${most} ${unit}`,
  met: ours <= most,
});

export default async function* measure(names = Object.keys(CASES)): AsyncGenerator<Row> {
  for (const name of names) {
    const each = CASES[name];
    if (!each) throw new Error(`There is no case named "${name}". The cases are: ${Object.keys(CASES).join(", ")}.`);
    const [tenth, full] = [await read(each, 0.1), await read(each, 1)];
    yield row(`${each.title} (${name})`, full.longestMs, "ms", 100);
    yield row("… its CPU against a tenth of the work", full.totalMs / tenth.totalMs, "times", 12);
    if (!each.limit) continue;
    const { longestMs, peakMegabytes } = await read(each, each.limit);
    yield row("… at the limits", longestMs, "ms", 1000);
    yield row("… its peak memory there", peakMegabytes, "MB", 600);
  }
}
