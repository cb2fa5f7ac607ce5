import type { DocumentPath } from "../../model/document.ts";
import type { Draft } from "../../model/page/draft.ts";
import { type Base, baseOf } from "../../model/page/rebase.ts";
import { PageSession, type SessionLink } from "../../model/page/session.ts";
import { partOf, pointerToPart } from "../../model/page/subpath.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Method, Params, Result } from "../../model/wire/index.ts";
import { followDocument } from "./documents.ts";
import { readDocument, transport } from "./transport.ts";

/** Starts a session for a page, which follows it until it is disconnected. */
export function connectSession(
  path: DocumentPath,
  { draft, storeDraft }: { draft?: Draft } & Pick<SessionLink, "storeDraft"> = {},
): { session: PageSession; disconnect(): void } {
  let session: PageSession | undefined;
  const { open, close } = followDocument(transport, {
    // A session opens its page while it is still being made.
    path: () => session?.state.path ?? path,
    changed: (event) => session?.receive(event),
    reopen: () => session?.reopen(),
    moved: (from, to) => session?.moved(from, to),
  });
  const request = <M extends Method>(method: M, params: Params<M>) =>
    method === "document.open"
      ? (open((params as Params<"document.open">).since) as Promise<Result<M>>)
      : transport.request(method, params);
  session = new PageSession(path, { request, newId: () => crypto.randomUUID(), storeDraft }, draft);
  return { session, disconnect: close };
}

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
