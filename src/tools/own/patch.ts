import { diffing, diffText } from "../../model/change/diff.ts";
import { groupByLines, linesOf } from "../../model/change/lines.ts";
import { shiftChange, type TextChange } from "../../model/change/text.ts";
import type { Work } from "../../model/work.ts";
import type { OwnEdit } from "../../workspace/desk/own-tools.ts";

const HEADER = /^\*\*\* (Add File|Delete File|Update File|Move to): *(.+)$/;
const END_OF_FILE = "*** End of File";
const ADVICE =
  "A patch lands on the first lines that match it. If you meant lines inside, add context lines from inside, or use the onlythis tool file_patch.";

interface Chunk {
  /** A line that comes before it. */
  below?: string;
  old: string[];
  new: string[];
  isLast?: boolean;
}

function chunksIn(body: string[]): Chunk[] | undefined {
  const chunks: Chunk[] = [];
  for (const line of body) {
    const isStart = line === "@@" || line.startsWith("@@ ");
    if (isStart || chunks.length === 0)
      chunks.push({ below: (isStart && line.slice(3)) || undefined, old: [], new: [] });
    const chunk = chunks.at(-1) as Chunk;
    if (line === END_OF_FILE) chunk.isLast = true;
    else if (isStart) continue;
    else if (!/^([-+ ]|$)/.test(line)) return undefined;
    else {
      if (line[0] !== "+") chunk.old.push(line.slice(1));
      if (line[0] !== "-") chunk.new.push(line.slice(1));
    }
  }
  return chunks;
}

const TIDYINGS = [(line: string) => line, (line: string) => line.trimEnd(), (line: string) => line.trim()];

/** Codex takes the first exact match, and failing that the first that differs only in spaces at the ends of lines. */
function seekerIn(lines: string[]): (wanted: string[], start: number) => number | undefined {
  /** For each way of tidying that has been needed, where each line stands. */
  const places: Map<string, number[]>[] = [];
  return (wanted, start) => {
    for (const [way, tidy] of TIDYINGS.entries()) {
      const tidied = wanted.map(tidy);
      const fits = (at: number) =>
        at + tidied.length <= lines.length && tidied.every((line, index) => line === tidy(lines[at + index] ?? ""));
      places[way] ??= Map.groupBy(lines.keys(), (at) => tidy(lines[at] ?? ""));
      const found = places[way].get(tidied[0] ?? "")?.find((at) => at >= start && fits(at));
      if (found !== undefined) return found;
    }
    return undefined;
  };
}

function updated(plain: string, body: string[]): string | undefined {
  const lines = plain === "" ? [] : plain.replace(/\n$/, "").split("\n");
  const seek = seekerIn(lines);
  const result: string[] = [];
  const appended: string[] = [];
  let [done, start] = [0, 0];
  const chunks = chunksIn(body);
  for (const chunk of chunks ?? []) {
    const heading = chunk.below === undefined ? start - 1 : seek([chunk.below], start);
    if (heading === undefined) return undefined;
    start = heading + 1;
    // With no line to stand by, Codex adds at the end of the file, whatever the `@@` names.
    if (chunk.old.length === 0) {
      appended.push(...chunk.new);
      continue;
    }
    const find = () => seek(chunk.old, chunk.isLast ? Math.max(start, lines.length - chunk.old.length) : start);
    let at = find();
    if (at === undefined && chunk.old.length > 1 && chunk.old.at(-1) === "") {
      for (const side of [chunk.old, chunk.new]) if (side.at(-1) === "") side.pop();
      at = find();
    }
    if (at === undefined) return undefined;
    result.push(...[lines.slice(done, at), chunk.new].flatMap((part) => (part.length > 0 ? part.join("\n") : [])));
    done = start = at + chunk.old.length;
  }
  return chunks && [...result, ...lines.slice(done), ...appended].join("\n") + (/[^\n]$/.test(plain) ? "" : "\n");
}

/** Each place where the patch takes out one line and puts in one, as the two lines. */
function replacedLines(body: string[]): Set<string> {
  const isChanged = (line?: string) => /^[-+]/.test(line ?? "");
  return new Set(
    body.flatMap((line, at) => {
      const next = body[at + 1];
      const isPair = line[0] === "-" && next?.[0] === "+" && !isChanged(body[at - 1]) && !isChanged(body[at + 2]);
      return isPair ? `${line.slice(1).trim()}\n${next.slice(1).trim()}` : [];
    }),
  );
}

/** A line that the patch names with its replacement is compared alone, as with Edit, unless either of them has moved. */
function* updating(plain: string, body: string[]): Work<TextChange> {
  const replaced = replacedLines(body);
  const change = yield* diffing(plain, updated(plain, body) ?? plain);
  return groupByLines(plain, change, 0).flatMap((group) => {
    const { at, before, after } = linesOf(plain, group);
    const isNamed = replaced.has(`${before.trim()}\n${after.trim()}`) && group.every(({ move }) => move === undefined);
    const alone = isNamed ? diffText(before, after) : undefined;
    // Its moves would be numbered like those of the whole.
    return alone?.every(({ move }) => move === undefined) ? shiftChange(alone, at) : group;
  });
}

/** What Codex's `apply_patch` would do to each file. Whatever might be a file's header counts as one. */
export function editsInPatch(patch: string): OwnEdit[] {
  const lines = patch.trim().split(/\r?\n/);
  const end = lines.findLastIndex((line) => line.trim() === "*** End Patch");
  const headers = lines.flatMap((line, at) => {
    const [, verb, path] = HEADER.exec(line.trim()) ?? [];
    return verb && path ? { verb, path, at } : [];
  });
  // An indented header may be a line of context instead, and then we cannot tell what any file would become.
  const isPlain = end >= 0 && headers.every(({ at }) => lines[at]?.startsWith("*"));
  return headers.map(({ verb, path, at }, index): OwnEdit => {
    const next = headers[index + 1];
    const body = lines.slice(at + 1, next?.at ?? end);
    if (!isPlain || verb === "Move to") return { path, result: () => undefined };
    if (verb === "Delete File" || next?.verb === "Move to") return { path, result: () => null };
    if (verb !== "Add File")
      return {
        path,
        result: (plain) => updated(plain, body),
        changing: (plain) => updating(plain, body),
        advice: ADVICE,
      };
    const raw = body.map((line) => `${line.slice(1)}\n`).join("");
    return { path, result: () => raw, raw };
  });
}
