import { join } from "node:path";
import type { ProjectInfo } from "../model/wire/project.ts";
import { Access } from "./access/access.ts";
import { Boards } from "./boards/boards.ts";
import { Conflicts } from "./documents/conflicts.ts";
import { Disk, type FileCalls } from "./documents/disk.ts";
import { Documents } from "./documents/documents.ts";
import { Trash } from "./documents/trash.ts";
import { EventBus } from "./events.ts";
import { History } from "./history/history.ts";
import { Media } from "./media/media.ts";
import { Notices } from "./notices.ts";
import { Attention } from "./pointing/attention.ts";
import { Fence } from "./pointing/fence.ts";
import { KeptPointers } from "./pointing/kept-pointers.ts";
import { Queue } from "./pointing/queue.ts";
import { Resolver } from "./pointing/resolver.ts";
import { Search } from "./search/search.ts";
import { Secrets } from "./secrets.ts";
import { Database } from "./state/database.ts";
import { Records } from "./state/records.ts";
import { Tree } from "./tree/tree.ts";

export interface WorkspaceOptions {
  id: string;
  /** A real path. */
  projectRoot: string;
  stateFolder: string;
  /** The person's own onlythis folder, with the settings that all projects share. */
  home: string;
  fileCalls?: FileCalls;
}

/** One project on disk, and all that onlythis keeps about it. */
export class Workspace {
  readonly id: string;
  readonly projectRoot: string;
  readonly stateFolder: string;
  readonly home: string;
  readonly events = new EventBus();
  readonly notices = new Notices(() => this.#announce());
  readonly attention = new Attention(this.events);
  readonly resolver = new Resolver(this);
  readonly secrets: Secrets;
  readonly trash: Trash;
  readonly db: Database;
  readonly records: Records;
  readonly access: Access;
  readonly history: History;
  readonly documents: Documents;
  readonly conflicts: Conflicts;
  readonly queue: Queue;
  readonly fence: Fence;
  /** Parts of closed files whose links the person has copied (A2). */
  readonly offers: KeptPointers;
  readonly media: Media;
  readonly boards: Boards;
  readonly tree: Tree;
  readonly search: Search;
  #isClosed = false;

  constructor({ id, projectRoot, stateFolder, home, fileCalls }: WorkspaceOptions) {
    this.id = id;
    this.projectRoot = projectRoot;
    this.stateFolder = stateFolder;
    this.home = home;
    this.secrets = new Secrets(stateFolder, home);
    this.trash = new Trash(stateFolder);
    this.db = new Database(join(stateFolder, "state.db"));
    this.records = new Records(this.db);
    this.access = new Access(projectRoot, home, this.records, () => this.#announce());
    this.history = new History(this);
    this.documents = new Documents(this, new Disk(fileCalls));
    this.conflicts = new Conflicts(this);
    this.queue = new Queue(this);
    this.fence = new Fence(this);
    this.offers = new KeptPointers(this, "offers");
    this.media = new Media(this);
    this.boards = new Boards(this);
    this.tree = new Tree(this);
    this.search = new Search(this);
    this.db.replaced.on(() => this.#reportDamage());
    if (this.db.setAsideAs) this.#reportDamage();
    this.inBackground(() => this.documents.start());
  }

  /** Begins the work that no call has to wait for: watching, indexing and tidying. */
  start(): void {
    this.tree.start();
    this.search.start();
    this.inBackground(() => this.history.retention.tidy());
  }

  info(): ProjectInfo {
    return { id: this.id, roots: this.access.roots(), notices: this.notices.list() };
  }

  /** For work that has no caller to hear of its failure. */
  inBackground(work: () => void): void {
    try {
      if (!this.#isClosed) work();
    } catch (error) {
      console.error(error);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.documents.stop();
    this.tree.close();
    await Promise.all([this.search.close(), this.history.heads.settled()]);
    this.db.close();
  }

  #reportDamage(): void {
    const message =
      `The project's history was damaged, and is set aside as ${this.db.setAsideAs}. Your documents are untouched. ` +
      "History, the queue and added roots start afresh.";
    console.error(message);
    this.notices.raise("state-damaged", message);
  }

  #announce(): void {
    this.events.emit("project.changed", this.info());
  }
}
