import { bomLength } from "../../text.ts";
import type { Work } from "../../work.ts";

type Versions = [before: string, after: string];

/**
 * A line's indent or line break may belong to the hunk of a neighbour that has since moved away. This finds the lines that
 * a change, when it is made again on a later text, leaves in a form that nobody wrote. It cannot tell once later work has
 * edited the change's own lines.
 */
export function* findingStrayLines(meant: Versions, made: Versions): Work<{ older: string; current: string }[]> {
  const missing = new Map<string, number>();
  function* count(text: string, by: number): Work {
    yield;
    for (const line of text.slice(bomLength(text)).split(/\r?\n/))
      if (line.trim()) missing.set(line, (missing.get(line) ?? 0) + by);
  }
  const linesWith = (sign: number) => [...missing].flatMap(([line, left]) => (Math.sign(left) === sign ? line : []));
  yield* count(made[0], 1);
  yield* count(meant[0], -1);
  yield* count(meant[1], 1);
  if (linesWith(-1).length > 0) return [];
  yield* count(made[1], -1);
  const strays = linesWith(-1);
  return strays.length > 0 ? [{ older: linesWith(1).join("\n"), current: strays.join("\n") }] : [];
}
