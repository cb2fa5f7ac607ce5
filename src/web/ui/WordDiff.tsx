import { type ReactNode, useMemo } from "preact/compat";
import { diffText } from "../../model/change/diff.ts";
import { hunkEnd } from "../../model/change/text.ts";
import { LongText, Quoted } from "./LongText.tsx";

/** Beyond this many characters, marking words costs more than it tells. */
const LONGEST_MARKED = 60_000;

function markedWords(before: string, after: string): ReactNode[] {
  let done = 0;
  const parts = diffText(before, after).flatMap((hunk) => {
    const kept = before.slice(done, hunk.at);
    done = hunkEnd(hunk);
    return [
      kept,
      hunk.remove && (
        <del key={`-${hunk.at}`} className="mr-px rounded-xs bg-removed/12 text-removed decoration-removed/50">
          {hunk.remove}
        </del>
      ),
      hunk.insert && (
        <ins key={`+${hunk.at}`} className="rounded-xs bg-added/12 text-added no-underline">
          {hunk.insert}
        </ins>
      ),
    ];
  });
  return [...parts, before.slice(done)];
}

export function WordDiff({ label, before, after }: { label: string; before: string; after: string }) {
  const parts = useMemo(
    () => (before.length + after.length > LONGEST_MARKED ? undefined : markedWords(before, after)),
    [before, after],
  );
  if (parts) return <Quoted label={label}>{parts}</Quoted>;
  return Object.entries({ Before: before, After: after }).map(([side, text]) => (
    <div key={side}>
      <p className="py-1 text-faint text-xs">{side}</p>
      <LongText label={`${label}: ${side}`} text={text} />
    </div>
  ));
}
