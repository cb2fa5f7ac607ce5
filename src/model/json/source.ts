// Not jsonc-parser: its edits respell their neighbours (W3), and each reads the whole file, 250 ms at 50,000 cards.
import { applyChange, type TextChange } from "../change/text.ts";

/** A list's item or an object's member as it is written. `gap` is what comes before it: white space and any comma. */
export interface Entry {
  gap: string;
  source: string;
}

/** The inside of a list or an object. Its gaps, sources and `close` spell it exactly. */
export interface Sequence {
  entries: Entry[];
  close: string;
  /** Of that spelling. It is kept so that adding to a long list need not walk it. */
  length: number;
}

/** The gaps to write before a first and a further entry, and after the last. */
export interface Spacing {
  first: string;
  next: string;
  close: string;
}

const [QUOTE, COMMA, COLON, BACKSLASH] = [34, 44, 58, 92];
const isOpener = (code: number) => code === 91 || code === 123;
const isCloser = (code: number) => code === 93 || code === 125;

function stringEnd(text: string, quote: number): number {
  for (let at = text.indexOf('"', quote + 1); ; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
}

/** Splits the list or object that opens at `open`. The text must be valid JSON. */
export function readSequence(text: string, open: number): Sequence {
  const entries: Entry[] = [];
  let gapStart = open + 1;
  let start = -1;
  let end = gapStart;
  let depth = 0;
  for (let at = gapStart; ; ) {
    const code = text.charCodeAt(at);
    if (depth === 0 && (code === COMMA || isCloser(code))) {
      if (start !== -1) entries.push({ gap: text.slice(gapStart, start), source: text.slice(start, end) });
      if (code !== COMMA) return { entries, close: text.slice(end, at), length: at - open - 1 };
      gapStart = end;
      start = -1;
      at++;
    } else if (code <= 32) at++;
    else {
      if (start === -1) start = at;
      if (isOpener(code)) depth++;
      else if (isCloser(code)) depth--;
      at = end = code === QUOTE ? stringEnd(text, at) : at + 1;
    }
  }
}

/** A member's key, what joins it to its value, and where the value starts. */
export function readMember({ source }: Entry): { key: string; colon: string; valueAt: number } {
  const keyEnd = stringEnd(source, 0);
  let valueAt = keyEnd;
  while (source.charCodeAt(valueAt) <= 32 || source.charCodeAt(valueAt) === COLON) valueAt++;
  const spelt = source.slice(1, keyEnd - 1);
  return {
    key: spelt.includes("\\") ? JSON.parse(`"${spelt}"`) : spelt,
    colon: source.slice(keyEnd, valueAt),
    valueAt,
  };
}

export function spacingOf({ entries, close }: Sequence): Spacing | undefined {
  const first = entries[0]?.gap;
  if (first === undefined) return undefined;
  return { first, next: entries.length > 1 ? (entries.at(-1)?.gap ?? ",") : `,${first}`, close };
}

export const spell = (sources: string[], spacing: Spacing): string =>
  sources.length === 0 ? "" : spacing.first + sources.join(spacing.next) + spacing.close;

interface SequenceEdit {
  /** Hunks within an entry's source, or null to take the entry out. */
  edits: ReadonlyMap<Entry, TextChange | null>;
  appended: Entry[];
  /** For entries appended to a sequence that has none. */
  spacing: Spacing;
}

/** The hunks that make an edit, for a sequence whose inside starts at `start`, and the step that makes it in memory. */
export function spliceSequence(
  sequence: Sequence,
  start: number,
  { edits, appended, spacing: fallback }: SequenceEdit,
): { text: TextChange; commit(): void } {
  const spacing = spacingOf(sequence) ?? fallback;
  const text: TextChange = [];
  let at = start;
  let kept = edits.size > 0 ? 0 : sequence.entries.length;
  let leading = "";
  let removals = 0;
  for (const entry of edits.size > 0 ? sequence.entries : []) {
    const edit = edits.get(entry);
    if (edit === null) {
      removals++;
      if (kept === 0) leading += entry.gap + entry.source;
      else text.push({ at, remove: entry.gap + entry.source, insert: "" });
    } else {
      // The first entry that stays must lose its comma.
      if (kept++ === 0 && leading) {
        text.push({
          at: start + spacing.first.length,
          remove: (leading + entry.gap).slice(spacing.first.length),
          insert: "",
        });
      }
      if (edit)
        for (const { at: inside, remove, insert } of edit)
          text.push({ at: at + entry.gap.length + inside, remove, insert });
    }
    at += entry.gap.length + entry.source.length;
  }
  const sources = appended.map((entry) => entry.source);
  const isRewritten = kept === 0 && (removals > 0 || sources.length > 0);
  if (isRewritten) text.push({ at: start, remove: leading + sequence.close, insert: spell(sources, spacing) });
  else if (sources.length > 0)
    text.push({
      at: start + sequence.length - sequence.close.length,
      remove: "",
      insert: spacing.next + sources.join(spacing.next),
    });

  const commit = () => {
    for (const { remove, insert } of text) sequence.length += insert.length - remove.length;
    for (const [entry, edit] of edits) if (edit) entry.source = applyChange(entry.source, edit);
    if (removals > 0) sequence.entries = sequence.entries.filter((entry) => edits.get(entry) !== null);
    for (const entry of appended) {
      entry.gap = spacing.next;
      sequence.entries.push(entry);
    }
    if (sequence.entries[0]) sequence.entries[0].gap = spacing.first;
    if (isRewritten) sequence.close = sources.length > 0 ? spacing.close : "";
  };
  return { text, commit };
}

/** Hunks that give keys of the object at `open` new JSON values. An undefined value takes its key out. */
export function spliceObject(
  text: string,
  open: number,
  values: ReadonlyMap<string, string | undefined>,
  style: { spacing: Spacing; colon: string },
): TextChange {
  const sequence = readSequence(text, open);
  const edits = new Map<Entry, TextChange | null>();
  const missing = new Map(values);
  let colon = style.colon;
  // Of a repeated key the last one counts, as in JSON.parse.
  for (const entry of sequence.entries.toReversed()) {
    const member = readMember(entry);
    colon = member.colon;
    if (!values.has(member.key)) continue;
    const insert = values.get(member.key);
    const remove = entry.source.slice(member.valueAt);
    if (insert === undefined) edits.set(entry, null);
    else if (missing.delete(member.key)) edits.set(entry, [{ at: member.valueAt, remove, insert }]);
  }
  const appended = [...missing].flatMap(([key, value]) =>
    value === undefined ? [] : [{ gap: "", source: JSON.stringify(key) + colon + value }],
  );
  return spliceSequence(sequence, open + 1, { edits, appended, spacing: style.spacing }).text;
}
