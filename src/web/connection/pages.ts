import type { DocumentPath } from "../../model/document.ts";
import { type Base, baseOf } from "../../model/page/rebase.ts";
import { partOf, pointerToPart } from "../../model/page/subpath.ts";
import type { Pointer } from "../../model/pointer.ts";
import { readDocument } from "./transport.ts";

/** A page as it is now, without following it. */
export async function readPage(path: DocumentPath): Promise<Base | undefined> {
  const opened = await readDocument(path);
  return opened.kind === "page" ? baseOf(opened.version, opened.text) : undefined;
}

/** A page, or the part of it that `subpath` names, as it is now. */
export async function readPageText(path: DocumentPath, subpath?: string): Promise<string | undefined> {
  const page = await readPage(path);
  return page && partOf(page.plain, subpath);
}

export async function findPart(path: DocumentPath, subpath: string): Promise<Pointer | undefined> {
  const page = await readPage(path);
  return page && pointerToPart(path, page.version, page.plain, subpath);
}
