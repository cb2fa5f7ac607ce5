// SciFact (Wadden et al., Allen Institute for AI), in BEIR's layout. Its labels are by its authors' annotators.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export interface Judged {
  query: string;
  /** The ids of the documents that bear on it. */
  relevant: Set<string>;
}

function readLines(folder: string, name: string): string[] {
  const file = join(folder, name);
  const bytes = existsSync(file) ? readFileSync(file) : gunzipSync(readFileSync(`${file}.gz`));
  return bytes.toString().trim().split(/\r?\n/);
}

const readRecords = (folder: string, name: string): { _id: string; title?: string; text: string }[] =>
  readLines(folder, name).map((line) => JSON.parse(line));

export function readSciFact(folder: string): { pages: [path: string, text: string][]; judged: Judged[] } {
  const labelFile = existsSync(join(folder, "qrels/test.tsv")) ? "qrels/test.tsv" : "qrels.tsv";
  const labels = readLines(folder, labelFile).map((line) => line.split("\t"));
  const labelsOf = Map.groupBy(labels.slice(1), ([query]) => query);
  return {
    pages: readRecords(folder, "corpus.jsonl").map(({ _id, title, text }) => [`${_id}.md`, `# ${title}\n\n${text}\n`]),
    judged: readRecords(folder, "queries.jsonl")
      .map(({ _id, text }) => ({ query: text, relevant: new Set(labelsOf.get(_id)?.map(([, id]) => String(id))) }))
      .filter(({ relevant }) => relevant.size > 0),
  };
}

/** With binary labels, as SciFact's are. */
export function ndcgAt10(ranked: string[], relevant: Set<string>): number {
  const gain = (ids: string[]) =>
    ids.slice(0, 10).reduce((sum, id, rank) => sum + (relevant.has(id) ? 1 / Math.log2(rank + 2) : 0), 0);
  return gain(ranked) / gain([...relevant]);
}
