import { type DocumentPath, kindOfPath } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer/pointer.ts";
import { viewerKindOf } from "./viewer-kind.ts";

/** A pointer to all of a file, if it can have one: a board, a drawing or a media file cannot (P2). */
export function wholeDocument(path: DocumentPath): Pointer[] {
  const isText = ["page", "text"].includes(kindOfPath(path)) && !viewerKindOf(path);
  return isText ? [{ kind: "page", path }] : [];
}
