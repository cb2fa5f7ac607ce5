import { existsSync, realpathSync } from "node:fs";
import {
  DaemonClient,
  type FoundProject,
  findProject,
  isFileSystemRoot,
  lastOpenedProject,
  namedFolder,
  Presence,
} from "../daemon/client/index.ts";
import { Refusal, unlessRefused } from "../model/errors.ts";
import { CLAUDE_CODE } from "../model/own-tools.ts";
import type { Hook } from "../model/receipt.ts";
import { watchHooks } from "./claude-settings.ts";
import { Conversation } from "./conversation.ts";
import { type Session, Sessions } from "./sessions.ts";

export interface ProjectOptions {
  project?: string | undefined;
  lastOpened?: boolean | undefined;
}

/** What a request itself says of where it comes from. */
export interface Origin {
  client: string;
  /** The working folder that came with this request, as it does from Codex. */
  folder?: string | undefined;
  /** Codex names the session too, and the thread, which is another for a subagent. */
  session?: string | undefined;
  thread?: string | undefined;
  /** The id of the model's call, as the hook before it had it. */
  call?: string | undefined;
}

/** What a hook's arguments say. */
export interface Heard {
  /** Absent for a hook that is none of the protections. */
  hook?: Hook;
  session?: string | undefined;
  cwd?: string | undefined;
  /** The person's prompt, which begins a turn. */
  prompt?: string | undefined;
  /** The session has just taken the place of the last one. */
  begins?: boolean;
  /** Codex's record of the session, which lies in its home. Its servers are not told where that is. */
  transcript?: string | null | undefined;
  /** The id of the call to one of our tools that comes next. */
  announces?: string | undefined;
}

const isSubagentOf = ({ said }: Session, { thread }: Origin) => !!thread && !!said.session && thread !== said.session;

/** Works out which project and which session each request is for. */
export class Projects {
  private readonly options: ProjectOptions;
  private readonly sessions = new Sessions();
  private readonly links = new Map<string, { daemon: DaemonClient; presence: Presence }>();
  /** Only tool calls carry the folder, so a resource or a prompt goes where the last call went. */
  private lastFolder: string | undefined;
  /** Finding a project may read every registration, which is too slow to do around each of the client's tools. */
  private readonly lastFound = new Map<string | undefined, FoundProject>();
  /** Undefined until Claude Code's settings are watched. */
  private hooksAreOff: boolean | undefined;

  constructor(options: ProjectOptions) {
    this.options = options;
  }

  conversationFor(origin: Origin, heard?: Heard): Conversation {
    const { session, cwd } = this.sessionFor(origin, heard);
    if (!heard || heard.hook === "prompt") this.lastFound.clear();
    const project = this.lastFound.get(cwd) ?? this.findCheckout(origin.folder, cwd);
    this.lastFound.set(cwd, project);

    if (origin.client === CLAUDE_CODE && this.hooksAreOff === undefined) this.followHooks(project.checkout);
    const self = {
      ...session.said,
      heard: [...session.said.heard],
      isSubagent: isSubagentOf(session, origin),
      hooksAreOff: this.hooksAreOff,
      client: origin.client,
      folder: project.checkout,
    };
    const key = JSON.stringify([project.id, project.root]);
    let link = this.links.get(key);
    if (!link) {
      const daemon = new DaemonClient(project);
      link = { daemon, presence: new Presence(daemon, self) };
      this.links.set(key, link);
    }
    if (session === this.sessions.current) link.presence.speakFor(self);
    return new Conversation(link.daemon, link.presence, self);
  }

  /** The app must not go on saying that the fence binds a client whose hooks have been turned off (P10). */
  private followHooks(checkout: string): void {
    this.hooksAreOff = false;
    watchHooks([...new Set([checkout, process.env.CLAUDE_PROJECT_DIR || checkout])], (hooksAreOff) => {
      this.hooksAreOff = hooksAreOff;
      this.sessions.forgetHooks();
      for (const { presence } of this.links.values()) presence.update({ hooksAreOff, heard: [] });
    });
  }

  private sessionFor(origin: Origin, heard: Heard | undefined): { session: Session; cwd: string | undefined } {
    const { sessions } = this;
    // This is right until the first `/clear` or `/resume`, and from then on the hooks say more.
    if (origin.client === CLAUDE_CODE && sessions.current.said.session === undefined)
      sessions.named(process.env.CLAUDE_CODE_SESSION_ID);
    const session = sessions.named(origin.session || heard?.session);
    if (!heard) return sessions.originOf(origin.call) ?? { session, cwd: session.cwd };

    const cwd = heard.cwd || session.cwd;
    // A hook that names no session was registered by an earlier release, and holds less than today's.
    if (heard.session && heard.hook) session.hear(heard.hook);
    const home = /^(.+)[\\/]sessions[\\/]/.exec(heard.transcript ?? "")?.[1];
    if (home) session.said.codex = { home, path: process.env.PATH ?? "" };
    if (heard.announces) sessions.announce(heard.announces, session, cwd);
    if (heard.hook === "prompt") session.cwd = cwd;
    if (heard.begins) sessions.current = session;
    if (heard.prompt !== undefined && !isSubagentOf(session, origin)) {
      session.beginTurn(heard.prompt);
      sessions.current = session;
    }
    return { session, cwd };
  }

  /** A session that enters a worktree works there. One that only steps into another folder keeps its project. */
  private findCheckout(folder: string | undefined, cwd: string | undefined): FoundProject {
    const project = this.find(folder, cwd);
    const around = cwd && !folder ? unlessRefused(() => findProject({ workingFolder: cwd })) : undefined;
    return around?.id === project.id ? around : project;
  }

  private find(folder: string | undefined, hint: string | undefined): FoundProject {
    const named = namedFolder(this.options.project);
    if (named) return findProject({ named });
    if (this.options.lastOpened) return lastOpenedProject();

    this.lastFolder = folder ?? this.lastFolder;
    const workingFolder = this.lastFolder ?? process.env.CLAUDE_PROJECT_DIR;
    if (workingFolder) return findProject({ workingFolder });

    // Codex starts a plugin in the plugin's own folder, which is nobody's project, and which an upgrade deletes.
    if (existsSync(".codex-plugin") && !existsSync(".git")) {
      this.lastFolder = hint;
      if (hint) return findProject({ workingFolder: hint });
      throw new Refusal("NOTHING_OPEN", "The client has not yet said which project this is.", "Call any tool first.");
    }
    return isFileSystemRoot(realpathSync.native(".")) ? lastOpenedProject() : findProject();
  }
}
