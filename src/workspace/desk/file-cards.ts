import type { Board } from "../../model/board/board.ts";

import { cardKind } from "../../model/board/card.ts";
import { type BoardChange, type Card, itemAfter } from "../../model/board/types.ts";

import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { findSubpath } from "../../model/page/subpath.ts";
import { pageNamedBy } from "../../model/pdf.ts";
import type { CoverageParts } from "../pointing/coverage.ts";
import type { Reach } from "./reach.ts";

/** Whether a card like this would show only what the caller may already change, so that it widens nothing (P8). */
export function showsOnlyInside(
  parts: CoverageParts,
  reach: Reach,
  board: DocumentPath,
  card: Pick<Card, "file" | "subpath" | "media"> & { id?: string },
): boolean {
  if (card.subpath && cardKind({ ...card, type: "file" }) === "code") {
    const code = parts.cardFiles.codeOf(board, card);
    return !!code && "range" in code && reach.writable(code.file.path).hasRange(code.range);
  }
  const file = parts.cardFiles.fileOf(board, card);
  const extent = file && reach.writable(file.path);
  if (!file || !extent || extent.isAll) return extent?.isAll ?? false;
  const region = pageNamedBy(card);
  if (region) return extent.hasRegion(region);
  const page = card.subpath && !extent.isNone ? unlessRefused(() => parts.documents.find(file.path)) : undefined;
  const range = page && findSubpath(page.plain, card.subpath ?? "");
  return range !== undefined && extent.hasRange(range);
}

interface Proposal {
  path: DocumentPath;
  board: Board;
  change: BoardChange;
  ownFiles: string[];
}

/** Under a fence, refuses a change that has a card show something from outside. */
export function checkFileCards(parts: CoverageParts, reach: Reach, { path, board, change, ownFiles }: Proposal): void {
  if (!reach.boundsWrites) return;
  for (const item of change) {
    if (
      item.on !== "card" ||
      !item.after ||
      !["file", "subpath", "type", "media"].some((key) => key in (item.after ?? {}))
    )
      continue;
    const card = itemAfter(board.cards.get(item.id), item);
    if (card?.type !== "file" || ownFiles.includes(card.file ?? "") || showsOnlyInside(parts, reach, path, card))
      continue;
    throw reach.refusal(path, "The file that the card would show");
  }
}
