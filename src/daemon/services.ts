import type { Workspace } from "../workspace/workspace.ts";
import type { BrowserHost } from "./browser.ts";
import type { Drawer } from "./drawer/drawer.ts";
import type { Gate } from "./gate.ts";
import type { Log } from "./lifecycle/log.ts";
import type { Project } from "./project/registry.ts";
import type { Tokens } from "./project/tokens.ts";

/** What routes and requests can be given. Each names its share with `Uses`. */
export interface Services {
  project: Project;
  workspace: Workspace;
  tokens: Tokens;
  gate: Gate;
  host: BrowserHost;
  idle: { hold(): () => void };
  log: Log;
  /** False when `ONLYTHIS_AGENT=0` has turned the drawer off. */
  hasDrawer: boolean;
  /** Loads the drawer on first use, unless it is turned off. */
  drawer(): Promise<Drawer> | undefined;
  /** Asked before each request. */
  isServing(): boolean;
  /** The folder that a caller works in: the project, or a linked worktree of it, which then becomes a writable root. */
  admitCheckout(folder?: string): string;
  /** Ends the process, which closes every connection and frees the lock. */
  stop(reason: string, options?: { isReplaced: boolean }): Promise<void>;
}

export type Uses<Names extends keyof Services> = Pick<Services, Names>;
