import { fileName } from "../../../model/document.ts";
import { documentName } from "../../../model/kinds.ts";
import { describeLines, type Pointer } from "../../../model/pointer.ts";
import type { Chip } from "../../../model/wire/drawer.ts";
import { usePointing } from "../../pointing/store.ts";

export const documentChip = (path: string): Chip => ({ pointer: { kind: "whole", path }, label: fileName(path) });

function selectionChip(pointer: Pointer): Chip {
  const name = documentName(pointer.path);
  switch (pointer.kind) {
    case "whole":
      return documentChip(pointer.path);
    case "section":
      return { pointer, label: `${name}: ${pointer.heading.at(-1)}` };
    case "passage":
      return { pointer, label: `${name}: ${describeLines(pointer).toLowerCase()}` };
    case "cards":
      return { pointer, label: `${name}: ${pointer.ids.length} selected` };
  }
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
