import type { Range } from "../text.ts";
import { likeness, type Span } from "./edits.ts";
import { hasWords, type Unit } from "./units.ts";
import { commonPrefix } from "./words.ts";

// A full stop or a bracket closes all the clauses before it. So `f(a);` becomes `f(a, b);` by gaining `, b`. If its `);`
// were taken to become a comma, a clause that is written after that comma would be left outside by an undo.

const LONGEST = 20;
const SEPARATOR = /^[,;，；、]$/;

const marksOf = ({ text }: Unit) => /[^\p{L}\p{N}]*$/u.exec(text.slice(-LONGEST))?.[0] ?? "";

/** In each text, the clauses that stand between a clause and the marks that close it in both. One range is empty. */
interface Gained {
  before: Range;
  after: Range;
  marks: string;
}

/** For the first of these spans. The clauses may include the second, if that was taken for an edit by its place alone. */
export function clausesBeforeClose(before: Unit[], after: Unit[], spans: Span[]): Gained | undefined {
  const [span, second, third] = spans as [Span, ...Span[]];
  const next = second && !likeness(before[second.a] as Unit, after[second.b] as Unit) ? third : second;
  const sides = [before.slice(span.aEnd - 1, next?.a), after.slice(span.bEnd - 1, next?.b)] as [Unit, ...Unit[]][];
  if (sides.every(({ length }) => length === 1)) return undefined;
  const endsOf = (texts: string[]) => texts.map((text) => text.slice(commonPrefix(texts[0] ?? "", texts[1] ?? "")));
  // What closes a clause may have words, as `): void {` has. That can be told only where the clause is otherwise the same.
  const ends = endsOf(sides.map(([last]) => last.text));
  const isSameClause = ends.some((end) => SEPARATOR.test(end)) && !ends.some((end) => hasWords(end.charAt(0)));
  const own = isSameClause ? ends : endsOf(sides.map(([last]) => marksOf(last)));
  for (const open of [0, 1]) {
    const marks = own[1 - open] ?? "";
    if (!marks || !SEPARATOR.test(own[open] ?? "")) continue;
    const closing = sides[open]?.slice(1).find(({ text }) => text.endsWith(marks));
    if (!closing) continue;
    const [old, now] = sides.map(([last], side) => ({
      from: last.to - (own[side]?.length ?? 0),
      to: (side === open ? closing : last).to - marks.length,
    })) as [Range, Range];
    return { before: old, after: now, marks };
  }
  return undefined;
}
