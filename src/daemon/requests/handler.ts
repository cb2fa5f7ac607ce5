import type { DocumentPath } from "../../model/document.ts";
import type { Host } from "../../tools/dispatch.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Drawer } from "../drawer/drawer.ts";

/** One signed-in connection. A request over plain HTTP gets a tab that closes with its answer. */
export interface Tab {
  id: string;
  /** Counted: each `subscribe` needs its own `unsubscribe`. */
  subscribe(path: DocumentPath): void;
  unsubscribe(path: DocumentPath): void;
  onClose(listener: () => void): void;
}

export interface DaemonServices {
  version: string;
  host: Host;
  /** A URL for this one file. `stamp` is anything that changes when the file does. */
  signMediaUrl(path: string, stamp: string | number): string;
  /** Loads the drawer on first use. Undefined when `ONLYTHIS_AGENT=0` has turned it off. */
  drawer(): Promise<Drawer> | undefined;
  /** Whether `drawer()` would give one, without loading it. */
  hasDrawer: boolean;
}

export interface RequestContext {
  workspace: Workspace;
  tab: Tab;
  daemon: DaemonServices;
}

/** A handler that returns its result directly is answered before the tab's next request is read. */
export type Handlers<Requests> = {
  [M in keyof Requests]: Requests[M] extends (params: infer Params) => infer Result
    ? (params: Params, context: RequestContext) => Result | Promise<Result>
    : never;
};
