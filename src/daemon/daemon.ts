import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { Refusal } from "../model/errors.ts";
import { Workspace } from "../workspace/workspace.ts";
import { type BrowserHost, browserHost } from "./browser.ts";
import type { Drawer } from "./drawer/drawer.ts";
import { Gate } from "./gate.ts";
import { requestListener, upgrade } from "./http/app.ts";
import { thisBuild } from "./installation.ts";
import { writeJsonFile } from "./json-file.ts";
import { describeFault, type Log } from "./lifecycle/log.ts";
import { listen } from "./lifecycle/port.ts";
import { idleTimer, watchProjectFolders } from "./lifecycle/when-to-stop.ts";
import { mainCheckoutOf } from "./project/find.ts";
import { homeFolder } from "./project/home.ts";
import { type DaemonRecord, type Project, recordFile, register } from "./project/registry.ts";
import { ensureTokens, type Tokens } from "./project/tokens.ts";
import type { Services } from "./services.ts";
import { showInTab } from "./tabs/open-tabs.ts";

const IDLE_SECONDS = Number(process.env.ONLYTHIS_IDLE_SECONDS) || 3600;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const CLOSING_MS = 5000;

/** One project being served: its workspace, and the server in front of it. */
export class Daemon implements Services {
  readonly hasDrawer = process.env.ONLYTHIS_AGENT !== "0";
  readonly project: Project;
  readonly log: Log;
  readonly tokens: Tokens;
  readonly gate: Gate;
  readonly host: BrowserHost;
  readonly workspace: Workspace;
  readonly idle = idleTimer(Math.min(IDLE_SECONDS * 1000, LONGEST_TIMER_MS), () => this.stopIfIdle());
  port = 0;

  // No timeouts: an upload may be of any size, and a client stays connected for as long as it runs.
  private readonly server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 });
  private loadedDrawer: Promise<Drawer> | undefined;
  private checkFolders = () => {};
  private exitWhenIdle = false;
  private stopping = false;

  /** The caller holds the project's lock. */
  constructor(project: Project, log: Log) {
    this.project = project;
    rmSync(recordFile(project), { force: true });
    this.tokens = ensureTokens(project);
    this.gate = new Gate(this.tokens);
    this.host = browserHost(
      this.gate,
      () => this.port,
      (path) => showInTab(this.workspace, path),
    );
    const { root: projectRoot, stateFolder, id } = project;
    this.workspace = new Workspace({ projectRoot, stateFolder, id, home: homeFolder() });
    this.log = (message) => log(this.workspace.secrets.scrub(message));
    for (const token of Object.values(this.tokens)) this.workspace.secrets.add(token);
  }

  async start({ exitWhenIdle }: { exitWhenIdle: boolean }): Promise<DaemonRecord> {
    const { project } = this;
    this.exitWhenIdle = exitWhenIdle;
    this.server.on("request", requestListener(this));
    this.server.on("upgrade", (request, socket, head) => upgrade(this, request, socket, head));
    this.port = await listen(this.server, project);

    const record = {
      pid: process.pid,
      port: this.port,
      projectRoot: project.root,
      startedAt: Date.now(),
      build: thisBuild,
    };
    register(project, { port: this.port });
    writeJsonFile(recordFile(project), record);
    this.checkFolders = watchProjectFolders(project, (reason) => this.stop(reason));
    this.log(`onlythis ${thisBuild.version} serves ${project.root} on port ${this.port} as process ${process.pid}.`);
    // Watching and indexing wait, so that the call which started the daemon is answered first.
    setTimeout(() => this.isServing() && this.workspace.start(), 50);
    return record;
  }

  isServing(): boolean {
    if (!this.stopping) this.checkFolders();
    return !this.stopping;
  }

  admitCheckout(folder = this.project.root): string {
    if (folder === this.project.root) return folder;
    if (mainCheckoutOf(folder) !== this.project.root) {
      throw new Refusal("OUTSIDE_ROOTS", `${folder} is not a worktree of this project.`);
    }
    this.workspace.access.addWorktree(folder);
    return folder;
  }

  drawer(): Promise<Drawer> | undefined {
    if (!this.hasDrawer) return undefined;
    const { workspace, host } = this;
    this.loadedDrawer ??= import("./drawer/drawer.ts").then(({ Drawer }) => new Drawer({ workspace, host }));
    return this.loadedDrawer;
  }

  async stop(reason: string, { isReplaced = false } = {}): Promise<void> {
    if (this.stopping) return;
    this.stopping = true;
    this.log(`Stopping: ${reason}.`);
    setTimeout(() => process.exit(1), CLOSING_MS);
    try {
      rmSync(recordFile(this.project), { force: true });
      // A call that was merely cut off would be sent again, and start the daemon that the person has just stopped.
      const released = this.workspace.reviews.release(isReplaced ? "nothing" : "stopped");
      await Promise.all([released, this.loadedDrawer?.then((drawer) => drawer.close())]);
      await this.workspace.close();
    } catch (error) {
      this.log(describeFault(error));
    }
    process.exit(0);
  }

  private async stopIfIdle(): Promise<void> {
    if ((await this.loadedDrawer)?.isBusy()) this.idle.restart();
    else if (this.exitWhenIdle) await this.stop("no tab or client for a long time");
  }
}
