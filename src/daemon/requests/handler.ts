import type { DocumentPath } from "../../model/document.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Uses } from "../services.ts";

/** One signed-in connection. A request over plain HTTP gets a tab that closes with its answer. */
export interface Tab {
  id: string;
  /** Counted: each `subscribe` needs its own `unsubscribe`. */
  subscribe(path: DocumentPath): void;
  unsubscribe(path: DocumentPath): void;
  onClose(listener: () => void): void;
}

export interface RequestContext {
  workspace: Workspace;
  tab: Tab;
  daemon: Uses<"tokens" | "drawer" | "hasDrawer">;
}

/** A handler that returns its result directly is answered before the tab's next request is read. */
export type Handlers<Requests> = {
  [M in keyof Requests]: Requests[M] extends (params: infer Params) => infer Result
    ? (params: Params, context: RequestContext) => Result | Promise<Result>
    : never;
};
