import { ChevronRight } from "lucide-react";
import type { DocumentPath } from "../../model/document.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { useAnswer } from "../connection/transport.ts";
import { Boundary } from "../ui/EmptyState.tsx";
import { count } from "../ui/wording.ts";

// Most pages have no backlinks, so the rows are no part of a page's first load.
const HitRow = onDemand(async () => ({ default: (await import("./HitRow.tsx")).HitRow }));

/** The passages and cards that link to a document. With none, it takes no room. */
export default function Backlinks({ path }: { path: DocumentPath }) {
  const { value, isCurrent } = useAnswer("search.backlinks", { path }, ["search.changed"]);
  if (!isCurrent || !value?.hits.length) return null;
  const { hits, notes } = value;
  return (
    <details className="group shrink-0 border-t bg-surface font-sans text-sm" aria-label="Backlinks">
      <summary className="flex h-7 cursor-pointer select-none list-none items-center gap-1 px-3 text-faint text-xs hover:text-ink">
        <ChevronRight size={13} className="group-open:rotate-90" />
        {count(hits.length, "backlink")}
      </summary>
      <div className="max-h-[35vh] overflow-y-auto px-2 pb-2">
        <Boundary>
          {hits.map((hit) => (
            <HitRow key={JSON.stringify(hit.pointer)} hit={hit} />
          ))}
        </Boundary>
        {notes.map((note) => (
          <p key={note} className="px-2 py-1 text-faint text-xs">
            {note}
          </p>
        ))}
      </div>
    </details>
  );
}
