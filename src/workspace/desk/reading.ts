import { outlineBoard } from "../../model/board/outline.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { drawingFrames } from "../../model/drawing/drawing.ts";
import { unlessRefused } from "../../model/errors.ts";
import type { DocumentKind } from "../../model/kinds.ts";
import { titleOf } from "../../model/page/outline.ts";
import type { Pointer } from "../../model/pointer.ts";
import { quoted } from "../pointing/card-text.ts";
import { Extent } from "../pointing/extent.ts";
import { drawingOf, locate, type Target } from "../pointing/locate.ts";
import type { Resolved, ResolveOptions } from "../pointing/resolver.ts";
import { readBoard, rememberBoard } from "./boards.ts";
import type { Call } from "./call.ts";
import type { Reach } from "./reach.ts";

/** In a document that is only partly open, a target that is not there gets the same answer as one that is outside. */
export function locateWithin(call: Call, reach: Reach, pointer: Pointer, extent: Extent): Target {
  if (extent.isAll) return locate(call.workspace, pointer);
  const target = extent.isNone ? undefined : unlessRefused(() => locate(call.workspace, pointer));
  if (target && extent.covers(Extent.of(target))) return target;
  throw reach.refusal(pointer.path);
}

/** `pointer.path` is from the project, wherever the caller works. */
export function admit(call: Call, given: Pointer, reach = call.reach()): Target {
  const pointer = { ...given, path: call.place(call.workspace.access.realOf(given.path)) };
  return locateWithin(call, reach, pointer, reach.readable(pointer.path));
}

/** For naming a place without reading it, where a whole board, or a page that is partly open, will do. */
export function admitAsPlace(call: Call, pointer: Pointer): Pointer {
  const reach = call.reach();
  const path = call.place(call.workspace.access.realOf(pointer.path));
  const isWhole = pointer.kind === "whole" && !reach.readable(path).isNone && call.workspace.documents.exists(path);
  return isWhole ? { ...pointer, path } : admit(call, pointer, reach).pointer;
}

export function readPointer(
  call: Call,
  pointer: Pointer,
  options: ResolveOptions = {},
  reach = call.reach(),
): Resolved {
  call.about(pointer);
  const target = admit(call, pointer, reach);
  const resolved = call.workspace.resolver.read(target, options);
  for (const seen of resolved.seen) call.saw(seen);
  if (target.type === "cards") rememberBoard(call, { path: target.snapshot.path });
  return resolved;
}

export interface WholeDocument {
  path: DocumentPath;
  kind: DocumentKind;
  title: string;
  version: Version;
  /** For a board or a drawing, its outline. */
  text: string;
}

/** Undefined when there is no such file. */
export function readDocument(call: Call, path: DocumentPath): WholeDocument | undefined {
  const { documents, resolver } = call.workspace;
  const reach = call.reach();
  const extent = reach.readable(path);
  const snapshot = extent.isNone
    ? undefined
    : extent.isAll
      ? documents.find(path)
      : unlessRefused(() => documents.find(path));
  if (snapshot?.kind !== "board") call.about({ kind: "whole", path });
  if (!extent.isAll && (!snapshot || snapshot.kind === "page" || snapshot.kind === "text"))
    throw reach.refusal(path, `All of ${path}`);
  if (!snapshot) return undefined;
  const { kind, version } = snapshot;
  const whole = { path, kind, version, title: titleOf(path, kind === "page" ? snapshot.plain : "") };
  if (kind === "board") return { ...whole, text: outlineBoard(readBoard(call, path).board) };
  if (kind !== "drawing") {
    call.saw({ kind: "whole", path });
    return { ...whole, text: snapshot.plain };
  }
  const frames = drawingFrames(drawingOf(snapshot))
    .filter(({ id }) => extent.hasId(id))
    .map(({ id, name }) => `- Frame${quoted(name)} ${resolver.linkOf({ kind: "cards", path, ids: [id] })}`);
  const text =
    frames.length > 0
      ? ["A drawing. Read its frames with link_read:", ...frames].join("\n")
      : "A drawing with no frames to read.";
  return { ...whole, text };
}
