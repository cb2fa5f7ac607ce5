import type { DocumentPath } from "../../model/document.ts";
import type { Draft } from "../../model/page/draft.ts";
import { PageSession, type SessionLink } from "../../model/page/session.ts";
import type { Method, Params, Result } from "../../model/wire/index.ts";
import { followDocument } from "./documents.ts";
import { transport } from "./transport.ts";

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
