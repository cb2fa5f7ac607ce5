import { join } from "node:path";
import type { ProjectInfo } from "../model/wire/files.ts";
import { Access } from "./access/access.ts";
import { Anchors } from "./anchors/anchors.ts";
import { Locator } from "./anchors/locator.ts";
import { Boards } from "./boards/boards.ts";
import { Disk, type FileCalls } from "./disk/disk.ts";
import { Trash } from "./disk/trash.ts";
import { Documents } from "./documents/documents.ts";
import { EditOrder } from "./edit-order.ts";
import { Background, EventBus, Notices } from "./events.ts";
import { Credit } from "./history/credit.ts";
import { OutsideChanges } from "./history/outside-changes.ts";
import { ReadLog } from "./history/read-log.ts";
import { Retention } from "./history/retention.ts";
import { Review } from "./history/review.ts";
import { ChangeLog } from "./log/log.ts";
import { Media } from "./media/media.ts";
import { Attention } from "./pointing/attention.ts";
import { CardFiles } from "./pointing/card-files.ts";
import { CodeCards } from "./pointing/code-cards.ts";
import { Fence } from "./pointing/fence.ts";
import { Offers } from "./pointing/offers.ts";
import { Places } from "./pointing/places.ts";
import { Queue } from "./pointing/queue.ts";
import { RemarkPictures } from "./pointing/remark-pictures.ts";
import { Remarks } from "./pointing/remarks.ts";
import { Resolver } from "./pointing/resolver.ts";
import { SectionCards } from "./pointing/section-cards.ts";
import { ResumedMoves } from "./resumed-moves.ts";
import { Plans } from "./reviews/plans.ts";
import { Reviews } from "./reviews/reviews.ts";
import { Waking } from "./reviews/waking.ts";
import { Search } from "./search/search.ts";
import { Secrets } from "./secrets.ts";
import { Database } from "./state/database.ts";
import { Records } from "./state/records.ts";
import { Tree } from "./tree/tree.ts";
import type { WatchFolder } from "./tree/watch.ts";

export interface WorkspaceOptions {
  id: string;
  /** A real path. */
  projectRoot: string;
  stateFolder: string;
  /** The person's own onlythis folder, with the settings that all projects share. */
  home: string;
  fileCalls?: FileCalls;
  watch?: WatchFolder;
}

/** One project on disk, and all that onlythis keeps about it. */
export class Workspace {
  readonly id: string;
  readonly projectRoot: string;
  readonly stateFolder: string;
  readonly home: string;
  readonly events = new EventBus();
  readonly background = new Background();
  readonly notices = new Notices(() => this.#announce());
  readonly attention = new Attention(this.events);
  readonly editOrder = new EditOrder();
  readonly secrets: Secrets;
  readonly trash: Trash;
  readonly db: Database;
  readonly records: Records;
  readonly access: Access;
  readonly log: ChangeLog;
  readonly documents: Documents;
  readonly tree: Tree;
  readonly media: Media;
  readonly boards: Boards;
  readonly locator: Locator;
  readonly anchors: Anchors;
  readonly offers: Offers;
  readonly cardFiles: CardFiles;
  readonly resolver: Resolver;
  readonly places: Places;
  readonly remarkPictures: RemarkPictures;
  readonly remarks: Remarks;
  readonly queue: Queue;
  readonly reviews: Reviews;
  readonly waking: Waking;
  readonly plans: Plans;
  readonly fence: Fence;
  readonly readLog: ReadLog;
  readonly review: Review;
  readonly credit: Credit;
  readonly retention: Retention;
  readonly search: Search;
  readonly resumedMoves: ResumedMoves;

  /** Builds the floors from the bottom up. */
  constructor({ id, projectRoot, stateFolder, home, fileCalls, watch }: WorkspaceOptions) {
    [this.id, this.projectRoot, this.stateFolder, this.home] = [id, projectRoot, stateFolder, home];
    const { background, events, notices } = this;
    this.secrets = new Secrets(stateFolder, home);
    this.trash = new Trash(stateFolder);
    this.db = new Database(join(stateFolder, "state.db"));
    this.records = new Records(this.db);
    this.access = new Access(projectRoot, home, this.records, () => {
      this.#announce();
      this.documents.announcer.resetOpen();
    });
    this.log = new ChangeLog(this.db, events);
    const { access, db, log, records, trash } = this;

    const disk = new Disk(fileCalls);
    this.documents = new Documents({ access, background, db, disk, events, log, notices, records, trash });
    const { documents } = this;
    this.tree = new Tree({ access, documents, events, notices }, { watch });
    this.media = new Media({ access, events, records, tree: this.tree });
    const { media, tree } = this;
    this.boards = new Boards({ access, documents, events, media, notices, records });

    this.locator = new Locator({ access, db, documents, log, records });
    const { locator } = this;
    this.anchors = new Anchors({ access, background, db, documents, locator, log });
    const { anchors } = this;
    const codeCards = new CodeCards({ anchors, documents });
    this.cardFiles = new CardFiles({ access, background, codeCards, documents, media });
    const { cardFiles } = this;
    this.offers = new Offers({ access, anchors, locator });
    this.resolver = new Resolver({ cardFiles, documents, locator });
    const pointing = { anchors, background, cardFiles, db, documents, events, locator, resolver: this.resolver };
    this.fence = new Fence({ ...pointing, access, log, records, stateFolder });
    const remarkPictures = new RemarkPictures({ background, db });
    this.remarkPictures = remarkPictures;
    this.places = new Places({ ...pointing, log, remarkPictures });
    this.remarks = new Remarks({ anchors, db, places: this.places, remarkPictures });
    const { fence, places, remarks } = this;
    this.queue = new Queue({ ...pointing, access, fence, log, places, records, remarks });
    this.review = new Review({ db, documents, events, log, records });
    this.reviews = new Reviews({ ...pointing, log, queue: this.queue, records, remarks, review: this.review });
    this.waking = new Waking({ home, queue: this.queue, records });
    this.plans = new Plans({ access, documents, queue: this.queue, reviews: this.reviews, waking: this.waking });

    this.readLog = new ReadLog({ db, locator, log });
    const outsideChanges = new OutsideChanges({ background, documents, fence: this.fence, log });
    this.credit = new Credit({
      access,
      background,
      db,
      documents,
      events,
      fence: this.fence,
      log,
      outsideChanges,
      tree,
    });
    this.retention = new Retention({ background, db, documents, events, log }, () => {
      anchors.catchUp();
      this.queue.refresh();
      documents.conflicts.repin();
      locator.passages.forget();
    });
    this.search = new Search({ access, documents, events, home, media, stateFolder, tree });
    this.resumedMoves = new ResumedMoves({
      access,
      background,
      documents,
      log,
      notices,
      records,
      search: this.search,
      tree,
    });
    new SectionCards({ ...pointing, log, records, linkingTo: (path) => this.search.linkingTo(path) });

    db.replaced.on(() => {
      locator.passages.forget();
      this.#reportDamage();
    });
    if (db.setAsideAs) this.#reportDamage();
    background.run(() => documents.start());
    background.run(() => remarks.tidy());
    background.run(() => anchors.catchUp());
  }

  /** Begins the work that no call has to wait for: watching, indexing and tidying. */
  start(): void {
    this.tree.start();
    this.search.start();
    void this.resumedMoves.finish();
    this.documents.tidy().catch(console.error);
    void this.retention.tidy();
  }

  info(): ProjectInfo {
    return { id: this.id, roots: this.access.roots(), notices: this.notices.list() };
  }

  async close(): Promise<void> {
    this.background.run(() => this.anchors.catchUp());
    await this.reviews.release("nothing");
    this.background.stop();
    this.tree.close();
    // An undo that has begun to change files ends first.
    await this.documents.inTurn(() => {});
    await Promise.all([this.search.close(), this.log.heads.settled()]);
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
