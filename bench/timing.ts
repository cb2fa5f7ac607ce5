/** The nearest-rank percentile, with `rank` from 0 to 100. */
export function percentile(values: number[], rank: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((rank / 100) * values.length) - 1)];
  if (value === undefined) throw new Error(`Cannot take percentile ${rank} of ${values.length} samples.`);
  return value;
}

export function median(values: number[]): number {
  return percentile(values, 50);
}

/** How many milliseconds `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Takes one sample of each in turn, so that a change in the machine's load falls on all alike. Gives the medians. */
export async function interleaved<Name extends string>(
  rounds: number,
  samplers: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const series = (Object.keys(samplers) as Name[]).map((name) => ({ name, samples: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, samples } of series) samples.push(await samplers[name]());
  }
  return Object.fromEntries(series.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>;
}
