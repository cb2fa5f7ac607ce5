import { diffing } from "../change/diff.ts";
import { composeAll } from "../change/map.ts";
import { type Hunk, hunkEnd, shiftChange, type TextChange } from "../change/text.ts";
import { commonPrefix, isAscii } from "../change/words.ts";
import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { countLineBreaks, lineEnd, lineStart, type Range, withLineFeeds } from "../text.ts";
import type { Work } from "../work.ts";
import { nestedLike, setApart } from "./insertion.ts";
import { headingsOf } from "./outline.ts";
import { PatchedText } from "./patched-text.ts";

export interface PatchEdit {
  old?: string;
  new: string;
  append?: boolean;
}

export interface PatchScope extends Range {
  kind: "whole" | "section" | "passage";
  /** Markdown's blocks and headings then mean nothing. */
  isCode?: boolean;
}

export const replacesScope = (edit: PatchEdit): boolean => !edit.old && !edit.append;

/** Shows the characters that look like others, since they are why a near miss missed. */
const spelledOut = (text: string) =>
  JSON.stringify(text).replace(
    /[\u00A0\u00AD\u2000-\u200F\u202F\u3000\uFEFF]|[\u0300-\u036F]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`,
  );

const fold = (line: string) =>
  isAscii(line)
    ? line.toLowerCase().replace(/\s+/g, "")
    : line
        .normalize("NFKC")
        .toLowerCase()
        .replace(/[‘’]/g, "'")
        .replace(/[“”]/g, '"')
        .replace(/[–—]/g, "-")
        .replace(/[\s\u200B]+/g, "");

const NEAR_MATCH_CHARACTERS = 600;
const PROBE = 6;

/** The lines that start most like `old`, with their offset. */
function nearMatch(text: string, old: string): { at: number; lines: string } | undefined {
  const first = fold(old.split("\n").find((line) => line.trim()) ?? "");
  if (!first) return undefined;
  let best = { at: 0, score: 0 };
  let at = 0;
  for (const line of text.split("\n")) {
    const folded = fold(line);
    const start = folded.indexOf(first.slice(0, PROBE));
    const sharedStart = start < 0 ? 0 : commonPrefix(folded.slice(start), first);
    const score = sharedStart + (folded.includes(first.slice(-PROBE)) ? PROBE : 0);
    if (score > best.score) best = { at, score };
    at += line.length + 1;
  }
  if (best.score === 0) return undefined;
  const lines = text.slice(best.at, best.at + NEAR_MATCH_CHARACTERS).split("\n", old.trim().split("\n").length);
  return { at: best.at, lines: lines.join("\n") };
}

function notOnce(text: string, old: string, label: string, firstLine: number, scope: PatchScope["kind"]): Refusal {
  const lineAt = (offset: number) => firstLine + countLineBreaks(text, 0, offset);
  const places: number[] = [];
  for (let at = text.indexOf(old); at >= 0 && places.length < 6; at = text.indexOf(old, at + 1)) places.push(at);
  if (places.length > 1) {
    const lines = places.slice(0, 5).map(lineAt).join(", ") + (places.length > 5 ? " and more" : "");
    return new Refusal("AMBIGUOUS", `${label} matches more than once, on lines ${lines}.`, "Add the text around it.");
  }
  const near = nearMatch(text, old);
  const hint = near ? ` The nearest text, on line ${lineAt(near.at)}, is ${spelledOut(near.lines)}.` : "";
  const where = scope === "whole" ? "" : ` in that ${scope}`;
  return new Refusal(
    "NO_MATCH",
    `${label} matches nothing${where}, so nothing was changed.${hint}`,
    "Copy the text exactly.",
  );
}

/** Where the last line with anything on it ends. */
const contentEnd = (text: string) => lineEnd(text, text.trimEnd().length);

const withoutFinalBreaks = (text: string) => text.slice(0, contentEnd(text));

function appendToPage(text: string, addition: string): Hunk {
  const closed = text === "" || text.endsWith("\n");
  const insert = closed ? addition.replace(/(?<!\n)$/, "\n") : addition.replace(/^(?!\n)/, "\n");
  return { at: text.length, remove: "", insert };
}

/** The blank lines before the next heading stay, and so does the heading unless the new text brings its own. */
function editSection(page: string, from: number, text: string, edit: PatchEdit): Hunk {
  const own = headingsOf(page).find((heading) => heading.from === from);
  const [first] = headingsOf(edit.new);
  const offered = first && edit.new.slice(0, first.from).trim() === "" ? first : undefined;
  const end = contentEnd(text);
  const nested = (lines: string) => (own && lines ? nestedLike(page, from, lines) : lines);
  if (edit.append) {
    const body = offered && offered.text === own?.text ? edit.new.slice(offered.bodyFrom) : edit.new;
    return { at: end, remove: "", insert: `\n${nested(withoutFinalBreaks(body))}` };
  }
  const content = withoutFinalBreaks(edit.new);
  if (!own || (offered && (offered.text === own.text || offered.level <= own.level)))
    return { at: 0, remove: text.slice(0, end), insert: content.slice(offered?.from) };
  const at = Math.min(end, lineEnd(text, own.bodyFrom - from - 1));
  const body = content.replace(/^\n+/, "");
  // A blank line would end a quote.
  const gap = (at < end && /^\n+/.exec(text.slice(at))?.[0]) || (/^\s*>/.test(text) ? "\n" : "\n\n");
  return { at, remove: text.slice(at, end), insert: body && gap + nested(body) };
}

function joinedTo({ from, to }: Range, hunk: Hunk): Hunk {
  if (hunkEnd(hunk) === to) return { ...hunk, joins: "previous" };
  if (hunk.at === from) return { ...hunk, joins: "next" };
  const isNearEdge = !hunk.remove && Math.min(hunk.at - from, to - hunk.at) < hunk.insert.length;
  return isNearEdge ? { ...hunk, joins: "both" } : hunk;
}

/** For a change inside a passage: what it puts at an edge is part of that passage. */
export function joinedToPassage(passage: Range, change: TextChange): TextChange {
  const [went, came] = change.slice(-2);
  const replacesEnd = went && came && !went.insert && hunkEnd(went) === passage.to && came.at === passage.to;
  // As one hunk, since the undo of two would put the old text back beside the passage, and then delete the passage.
  const hunks =
    replacesEnd && went.move === undefined && came.move === undefined
      ? [...change.slice(0, -2), { ...went, insert: came.insert }]
      : change;
  return hunks.map((hunk) => joinedTo(passage, hunk));
}

/** The change that makes all the edits, each on the result of the one before, without leaving the scope. */
export function* planningPatch(plain: string, scope: PatchScope, given: PatchEdit[]): Work<TextChange> {
  if (given.length > LIMITS.operations)
    throw new Refusal("TOO_LARGE", `A patch takes at most ${LIMITS.operations} edits.`, "Split it into several calls.");
  const firstLine = 1 + countLineBreaks(plain, 0, scope.from);
  const wholeLines = lineStart(plain, scope.from) === scope.from && lineEnd(plain, scope.to) === scope.to;
  const edits = given.map((edit) => ({
    ...edit,
    old: edit.old && withLineFeeds(edit.old),
    new: withLineFeeds(edit.new),
  }));
  const patched = yield* PatchedText.of(
    plain.slice(scope.from, scope.to),
    edits.flatMap(({ old }) => old || []),
  );

  const hunkFor = (edit: PatchEdit, label: string, isFirst: boolean): Hunk => {
    if (edit.old) {
      const at = patched.onlyPlaceOf(edit.old);
      if (at === undefined) throw notOnce(String(patched), edit.old, label, firstLine, scope.kind);
      if (edit.append) return { at: at + edit.old.length, remove: "", insert: edit.new };
      return { at, remove: edit.old, insert: edit.new };
    }
    const text = String(patched);
    if (edit.old === "" && !edit.append && text !== "")
      throw new Refusal("INVALID", `${label} is empty.`, "Give the text to replace, or set `append`.");
    if ((scope.kind !== "section" || scope.isCode) && !edit.append) return { at: 0, remove: text, insert: edit.new };
    if (scope.isCode && scope.kind !== "passage") return appendToPage(text, edit.new);
    if (scope.isCode)
      return { at: text.length, remove: "", insert: wholeLines ? `\n${edit.new.replace(/^\n|\n$/g, "")}` : edit.new };
    const page = isFirst ? plain : plain.slice(0, scope.from) + text + plain.slice(scope.to);
    const asLines = (hunk: Hunk) => ({ ...setApart(page, { ...hunk, at: scope.from + hunk.at }), at: hunk.at });
    if (scope.kind === "section") return asLines(editSection(page, scope.from, text, edit));
    if (scope.kind === "whole") return asLines(appendToPage(text, edit.new));
    const ownLine = wholeLines && /^[^\s,.;:!?)，。；：！？）]/.test(edit.new);
    const hunk = { at: text.length, remove: "", insert: ownLine ? `\n${edit.new.replace(/\n$/, "")}` : edit.new };
    return wholeLines && hunk.insert.startsWith("\n") ? asLines(hunk) : hunk;
  };

  const steps: TextChange[] = [];
  for (const [index, edit] of edits.entries()) {
    const hunk = hunkFor(edit, edits.length > 1 ? `The \`old\` of edit ${index + 1}` : "`old`", index === 0);
    // Diffing keeps what `old` and `new` share out of the change, with whatever line endings it has on disk.
    const step = shiftChange(yield* diffing(hunk.remove, hunk.insert), hunk.at);
    patched.apply(step);
    steps.push(step);
    yield;
  }
  const change = shiftChange(composeAll(steps), scope.from);
  yield;
  return scope.kind === "passage" ? joinedToPassage(scope, change) : change;
}
