import { existsSync, realpathSync } from "node:fs";
import {
  type FoundProject,
  findProject,
  isFileSystemRoot,
  lastOpenedProject,
  namedFolder,
} from "../daemon/client/index.ts";
import { Refusal } from "../model/errors.ts";
import { Conversation } from "./conversation.ts";

export interface ProjectOptions {
  project?: string | undefined;
  lastOpened?: boolean | undefined;
}

interface Origin {
  client: string;
  /** The working folder that came with this request, as it does from Codex. */
  folder?: string | undefined;
  /** A folder named in a hook's arguments. A model could name one too, so it counts only when nothing else does. */
  hint?: string | undefined;
}

/** Works out which project each request is for. */
export class Projects {
  private readonly options: ProjectOptions;
  private readonly conversations = new Map<string, Conversation>();
  /** Only tool calls carry the folder, so a resource or a prompt goes where the last call went. */
  private lastFolder: string | undefined;

  constructor(options: ProjectOptions) {
    this.options = options;
  }

  conversationFor(origin: Origin): Conversation {
    const project = this.find(origin);
    const key = JSON.stringify([project.id, project.root, project.checkout]);
    const conversation = this.conversations.get(key) ?? new Conversation(project, origin.client);
    this.conversations.set(key, conversation);
    return conversation;
  }

  private find({ folder, hint }: Origin): FoundProject {
    const named = namedFolder(this.options.project);
    if (named) return findProject({ named });
    if (this.options.lastOpened) return lastOpenedProject();

    this.lastFolder = folder ?? this.lastFolder;
    const workingFolder = this.lastFolder ?? process.env.CLAUDE_PROJECT_DIR;
    if (workingFolder) return findProject({ workingFolder });

    // Codex starts a plugin in the plugin's own folder, which is nobody's project, and which an upgrade deletes.
    if (existsSync(".codex-plugin") && !existsSync(".git")) {
      if (hint) return findProject({ workingFolder: hint });
      throw new Refusal("NOTHING_OPEN", "The client has not yet said which project this is.", "Call any tool first.");
    }
    return isFileSystemRoot(realpathSync.native(".")) ? lastOpenedProject() : findProject();
  }
}
