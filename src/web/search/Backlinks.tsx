import { ChevronRight } from "lucide-react";
import { useCallback } from "react";
import type { DocumentPath } from "../../model/document.ts";
import { transport } from "../transport.ts";
import { useLiveAnswer } from "./answers.ts";
import { HitRow, hitKey } from "./HitRow.tsx";

/** Lets the page itself load first. */
const WAIT_MS = 250;

/** The passages and cards that link to a document. With none, it takes no room. */
export default function Backlinks({ path }: { path: DocumentPath }) {
  const ask = useCallback(() => transport.request("search.backlinks", { path }), [path]);
  const answer = useLiveAnswer(ask, WAIT_MS);
  if (answer?.asked !== ask || answer.hits.length === 0) return null;
  const { hits, notes } = answer;
  return (
    <details className="group shrink-0 border-t bg-surface font-sans text-sm" aria-label="Backlinks">
      <summary className="flex h-7 cursor-pointer select-none list-none items-center gap-1 px-3 text-faint text-xs hover:text-ink">
        <ChevronRight size={13} className="group-open:rotate-90" />
        {hits.length === 1 ? "1 backlink" : `${hits.length} backlinks`}
      </summary>
      <div className="max-h-[35vh] overflow-y-auto px-2 pb-2">
        {hits.map((hit) => (
          <HitRow key={hitKey(hit)} hit={hit} />
        ))}
        {notes.map((note) => (
          <p key={note} className="px-2 py-1 text-faint text-xs">
            {note}
          </p>
        ))}
      </div>
    </details>
  );
}
