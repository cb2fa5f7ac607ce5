import { plainText } from "../../model/page/endings.ts";
import { splitLines } from "../history/pieces.ts";
import { mapping, type Work } from "../slices.ts";

/** Every deleted file is compared with every new one. */
const MOST_PAIRS = 2500;
const LEAST_SHARED = 0.5;

const linesIn = (text = "") => new Set(splitLines(plainText(text)).filter((line) => /\w/.test(line)));

/** For each new file that has most of a deleted one's lines, that one. */
export function* pairingAlike(
  deleted: string[],
  added: string[],
  textOf: (name: string) => string | undefined,
): Work<Map<string, string>> {
  const origins = new Map<string, string>();
  if (deleted.length === 0 || deleted.length * added.length > MOST_PAIRS) return origins;
  const olds = yield* mapping(deleted, (origin) => ({ origin, old: linesIn(textOf(origin)) }));
  const pairs = yield* mapping(added, (name) => {
    const lines = linesIn(textOf(name));
    return olds.map(({ origin, old }) => {
      const shared = old.intersection(lines).size / Math.max(1, old.size, lines.size);
      return { name, origin, shared };
    });
  });
  const taken = new Set<string>();
  const alike = pairs.flat().filter(({ shared }) => shared >= LEAST_SHARED);
  for (const { name, origin } of alike.sort((a, b) => b.shared - a.shared)) {
    if (origins.has(name) || taken.has(origin)) continue;
    origins.set(name, origin);
    taken.add(origin);
  }
  return origins;
}
