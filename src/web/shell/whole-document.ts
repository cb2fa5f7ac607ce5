import type { DocumentPath } from "../../model/document.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Pointer } from "../../model/pointer.ts";
import { viewerKindOf } from "./viewer-kind.ts";

/** A pointer to all of a file, if it can have one: a board, a drawing or a media file cannot (P2). */
export function wholeDocument(path: DocumentPath): Pointer[] {
  const isText = ["page", "text"].includes(kindOfPath(path)) && !viewerKindOf(path);
  return isText ? [{ kind: "whole", path }] : [];
}
