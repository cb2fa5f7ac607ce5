import { fileName } from "../../../model/document.ts";
import { documentName } from "../../../model/kinds.ts";
import type { Pointer } from "../../../model/pointer.ts";
import type { Chip } from "../../../model/wire/drawer.ts";
import { usePointing } from "../../pointing/store.ts";

export const documentChip = (path: string): Chip => ({ pointer: { kind: "whole", path }, label: fileName(path) });

function selectionChip(pointer: Pointer): Chip {
  const name = documentName(pointer.path);
  if (pointer.kind === "cards") return { pointer, label: `${name}: ${pointer.ids.length} selected` };
  if (pointer.kind === "section") return { pointer, label: `${name}: ${pointer.heading.at(-1)}` };
  if (pointer.kind === "whole") return documentChip(pointer.path);
  const { from, to } = pointer;
  return {
    pointer,
    label: `${name}: ${from.line === to.line ? `line ${from.line}` : `lines ${from.line}–${to.line}`}`,
  };
}

/** What could be attached now. None of it is sent until the person picks it (P7). */
export function useOffers(): Record<"page" | "selection" | "queue", Chip[]> {
  const pane = usePointing((state) => state.activePane);
  const items = usePointing((state) => state.queue.items);
  return {
    page: pane ? [documentChip(pane.path)] : [],
    selection: pane?.selection ? [selectionChip(pane.selection)] : [],
    queue: items
      // What an agent queued must not reach a model as if the person had sent it (P8).
      .filter(({ failure, byPerson }) => byPerson && !failure)
      .map(({ pointer, label, id, note }) => ({ pointer, label, queued: { id, note } })),
  };
}
