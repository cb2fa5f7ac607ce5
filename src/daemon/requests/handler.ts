import type { DocumentPath } from "../../model/document.ts";
import { checked, Refusal } from "../../model/errors.ts";
import type { ParamsOf, Request, ResultOf } from "../../model/wire/request.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Uses } from "../services.ts";

/** One signed-in connection. A request over plain HTTP gets a tab that closes with its answer. */
export interface Tab {
  id: string;
  /** False for a board inside a chat, and for a request with no connection. */
  isInBrowser: boolean;
  /** The tab hears of the document's changes until each `openDocument` has had its `closeDocument`. */
  openDocument(path: DocumentPath): void;
  closeDocument(path: DocumentPath): void;
  onClose(listener: () => void): void;
}

export interface RequestContext {
  workspace: Workspace;
  tab: Tab;
  daemon: Uses<"tokens" | "drawer" | "hasDrawer">;
}

/** A handler that returns its result directly is answered before the tab's next request is read. */
export type Handlers<Requests> = {
  [M in keyof Requests]: (
    params: ParamsOf<Requests[M]>,
    context: RequestContext,
  ) => ResultOf<Requests[M]> | Promise<ResultOf<Requests[M]>>;
};

/** Checks the parameters against the method's schema, then runs its handler. */
export function handle<Requests extends Record<string, Request>>(
  requests: Requests,
  handlers: Handlers<Requests>,
  { method, params }: { method: unknown; params: unknown },
  context: RequestContext,
): unknown {
  const request = typeof method === "string" && Object.hasOwn(requests, method) && requests[method];
  if (!request)
    throw new Refusal("NOT_FOUND", `There is no request named ${JSON.stringify(method)}.`, "Reload the page.");
  checked(method, request.schema(), params);
  // As they came: the checked copy has its keys in another order, and pointers are compared as JSON.
  return handlers[method as keyof Requests](params as never, context);
}
