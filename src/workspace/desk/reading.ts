import type { DocumentPath, Version } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { nearHeading } from "../../model/page/outline.ts";
import { type Pointer, passageOf } from "../../model/pointer.ts";
import { hintAtLookAlike, lookAlikeOf } from "../disk/look-alikes.ts";
import { reachableStats } from "../disk/paths.ts";
import type { Extent } from "../kinds/extent.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { LateText, Target } from "../kinds/kind.ts";
import type { Resolved, ResolveOptions } from "../pointing/resolver.ts";
import { inSlices, type Work } from "../slices.ts";
import { codePlaces, rememberBoard } from "./boards.ts";
import type { Call } from "./call.ts";
import type { Reach } from "./reach.ts";

/** For a file that is not there, where the caller may read one whose name looks the same. */
export function twinHint(call: Call, path: DocumentPath): string | undefined {
  const { access } = call.parts;
  const twin = lookAlikeOf(access.realOf(path));
  const isOpen = twin && reachableStats(twin) && !call.reach().readable(access.pathOf(twin)).isNone;
  return isOpen ? hintAtLookAlike(access.pathOf(twin)) : undefined;
}

/** Only for a caller that may read all of the page, since the hint names another of its headings. */
function locateWithHint(call: Call, pointer: Pointer): Target {
  const { parts } = call;
  try {
    return parts.locator.locate(pointer);
  } catch (error) {
    const twin = error instanceof Refusal && twinHint(call, pointer.path);
    if (twin) throw new Refusal(error.code, `${pointer.path} does not exist.`, twin);
    if (pointer.kind !== "section" || !(error instanceof Refusal) || error.code !== "POINTER_GONE") throw error;
    const near = nearHeading(parts.documents.find(pointer.path)?.plain ?? "", pointer.heading);
    if (!near) throw error;
    const cause = `The page has no section “${pointer.heading.join("/")}”. The nearest name is “${near.text}”.`;
    throw new Refusal("POINTER_GONE", cause, "That may be another section, so ask the person if you are not sure.");
  }
}

const MOST_PARTS_NAMED = 8;

/** For a call on the whole of a file, of which the caller may read or change a part or nothing. */
export function onlyPart(call: Call, reach: Reach, path: DocumentPath, verb: "read" | "change"): Refusal {
  const { documents, locator } = call.parts;
  const { ranges, ids, regions } = verb === "read" ? reach.readable(path) : reach.writable(path);
  const page = ranges.length + regions.length > 0 ? unlessRefused(() => documents.find(path)) : undefined;
  const refusal = reach.refusal(path);
  const cause = `You may ${verb} only part of ${path}.`;
  if (ids.size > 0) return new Refusal(refusal.code, cause, `Use ${verb === "read" ? "file_read" : "canvas_edit"}.`);
  if (!page) return refusal;
  const links = [...ranges, ...regions].slice(0, MOST_PARTS_NAMED).map((part) => {
    const { version, plain } = page;
    return locator.linkOf(
      "from" in part ? passageOf(path, version, plain, part) : { kind: "region", path, version, ...part },
    );
  });
  const others = ranges.length + regions.length - links.length;
  const how = verb === "read" || regions.length > 0 ? "Call link_read with" : "Call file_patch with, as `path`,";
  const more = others > 0 ? ` (and ${others} more parts)` : "";
  return new Refusal(refusal.code, cause, `${how} ${links.join(" or ")}${more}`);
}

/** In a document that is only partly open, a target that is not there gets the same answer as one that is outside. */
export function locateWithin(call: Call, reach: Reach, pointer: Pointer, extent: Extent): Target {
  if (extent.isAll) return locateWithHint(call, pointer);
  if (extent.isNone) throw reach.refusal(pointer.path);
  const locate = () => call.parts.locator.locate(pointer);
  const target = reach.readable(pointer.path).isAll ? locate() : unlessRefused(locate);
  if (target && extent.covers(target.extent)) return target;
  if (pointer.kind === "whole") throw onlyPart(call, reach, pointer.path, "read");
  throw reach.refusal(pointer.path, "That, or some of it,");
}

/** `pointer.path` is from the project, wherever the caller works. */
export function admit(call: Call, given: Pointer, reach = call.reach()): Target {
  const pointer = { ...given, path: call.place(call.parts.access.realOf(given.path)) };
  return locateWithin(call, reach, pointer, reach.readable(pointer.path));
}

/** The long part of reading a pointer, done while other calls are answered. Undefined when it has none. */
export function foresee(call: Call, pointer: Pointer): Promise<unknown> | undefined {
  const { access, documents, locator } = call.parts;
  const path = unlessRefused(() => call.place(access.realOf(pointer.path)));
  if (path === undefined) return undefined;
  const readStructure = () => {
    const work = locator.foresee({ ...pointer, path }, () => call.reach().readable(path).isAll);
    return work && inSlices(work);
  };
  return documents.foresee(path)?.then(readStructure) ?? readStructure();
}

/** The long part of reading hundreds of file cards, or a passage whose page has been saved thousands of times since. */
export function* tracing(call: Call, pointer: Pointer): Work {
  const { access, documents, locator, resolver } = call.parts;
  if (pointer.kind === "cards") {
    const path = unlessRefused(() => call.place(access.realOf(pointer.path)));
    if (path && unlessRefused(() => call.reach().readable(path).isAll))
      yield* resolver.foreseeing({ ...pointer, path });
  }
  if (pointer.kind !== "passage" || !pointer.version) return;
  const today = unlessRefused(() => {
    const path = call.place(access.realOf(pointer.path));
    // To find a file is to keep a copy of it.
    return call.reach().readable(path).isNone ? undefined : documents.find(path);
  });
  if (today) yield* locator.passages.foresee(today, pointer);
}

/** For naming a place without reading it, where a whole board, or a page that is partly open, will do. */
export function admitAsPlace(call: Call, pointer: Pointer): Pointer {
  const reach = call.reach();
  const path = call.place(call.parts.access.realOf(pointer.path));
  const isWhole = pointer.kind === "whole" && !reach.readable(path).isNone && call.parts.documents.exists(path);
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
  const resolved = call.parts.resolver.read(target, { ...options, within: (path) => reach.readable(path) }, pointer);
  for (const path of resolved.shownFiles) call.about({ kind: "whole", path });
  for (const seen of resolved.seen) call.saw(seen);
  if (target.cards) rememberBoard(call, { path: target.snapshot.path });
  return resolved;
}

export interface WholeDocument {
  path: DocumentPath;
  title?: string;
  version: Version;
  /** For a board or a drawing, its outline. */
  text: string;
  late?: LateText;
}

/** Undefined when there is no such file. */
export function readDocument(call: Call, path: DocumentPath): WholeDocument | undefined {
  const { documents, locator } = call.parts;
  const reach = call.reach();
  const extent = reach.readable(path);
  const snapshot = extent.isNone
    ? undefined
    : extent.isAll
      ? documents.find(path)
      : unlessRefused(() => documents.find(path));
  call.about({ kind: "whole", path });
  const names = { linkOf: (pointer: Pointer) => locator.linkOf(pointer), placeOf: codePlaces(call, path) };
  const whole = snapshot && HANDLERS[snapshot.kind].readWhole(snapshot, extent, names);
  if (!whole && !extent.isAll) throw onlyPart(call, reach, path, "read");
  if (!whole) return undefined;
  if (whole.seen) call.saw(whole.seen);
  if (snapshot.kind === "board") rememberBoard(call, { path });
  return { path, version: snapshot.version, title: whole.title, text: whole.text, late: whole.late };
}
