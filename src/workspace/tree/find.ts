import { type DocumentPath, fileName, typedPath } from "../../model/document.ts";
import { fold } from "../../model/fold.ts";
import { documentName, isDocument } from "../../model/kinds.ts";

/** How many characters `word` skips to be spelt out in order within `text`, or -1 if it cannot be. */
function gapsOf(word: string, text: string): number {
  let gaps = 0;
  let at = -1;
  for (let index = 0; index < word.length; index++) {
    const found = text.indexOf(word.charAt(index), at + 1);
    if (found < 0) return -1;
    if (index > 0) gaps += found - at - 1;
    at = found;
  }
  return gaps;
}

/** Lower is better: the name itself, its start, a part of it, a part of the path, then scattered letters. */
function costOf(word: string, path: string): number {
  const inPath = gapsOf(word, path);
  if (inPath < 0) return Infinity;
  const name = fileName(path);
  if (name.startsWith(word)) return name === word || documentName(name) === word ? 0 : 100;
  if (name.includes(word)) return 200;
  if (path.includes(word)) return 300;
  const inName = gapsOf(word, name);
  return inName < 0 ? 600 + inPath : 400 + inName;
}

/** The paths that loosely match every word of the query, best first. Short paths and documents win ties. */
export function findPaths(paths: Iterable<DocumentPath>, query: string, limit: number): DocumentPath[] {
  const words = fold(typedPath(query)).split(/\s+/).filter(Boolean);
  const best: { path: DocumentPath; cost: number }[] = [];
  for (const path of paths) {
    const folded = fold(path);
    let cost = path.length / 100;
    for (const word of words) cost += costOf(word, folded);
    if (cost >= (best[limit - 1]?.cost ?? Infinity)) continue;
    if (!isDocument(path)) cost += 50;
    best.splice(best.findLastIndex((other) => other.cost <= cost) + 1, 0, { path, cost });
    best.length = Math.min(best.length, limit);
  }
  return best.map(({ path }) => path);
}
