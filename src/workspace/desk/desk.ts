import { splitPart } from "../../model/board/code.ts";
import type { BoardOp } from "../../model/board/ops.ts";
import { type DocumentPath, isAtOrUnder, type Root, type Version } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { hasRegions, kindOfPath } from "../../model/kinds.ts";
import { hasLink } from "../../model/link.ts";
import { titleOf } from "../../model/page/outline.ts";
import type { PatchEdit } from "../../model/page/patch.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import { parseRegion } from "../../model/region.ts";
import type { TreeEntry } from "../../model/wire/files.ts";
import type { SearchAnswer } from "../../model/wire/search.ts";
import type { Work } from "../../model/work.ts";
import { linksIn } from "../anchors/links.ts";
import { statOf } from "../disk/disk.ts";
import { withSlashes } from "../disk/paths.ts";
import type { Resolved, ResolveOptions } from "../pointing/resolver.ts";
import { boardPath, codePlaces, editBoard, readBoard } from "./boards.ts";
import type { Call } from "./call.ts";
import { DeskHistory } from "./history.ts";
import { notFound, patchPage, writePage } from "./pages.ts";
import { DeskQueue } from "./queue.ts";
import {
  admit,
  admitAsPlace,
  foresee,
  locateWithin,
  onlyPart,
  readDocument,
  readPointer,
  tracing,
  type WholeDocument,
} from "./reading.ts";
import { DeskRemarks } from "./remarks.ts";
import { DeskReviews } from "./reviews.ts";

/**
 * The project as one tool call sees it. A tool gets this and never the workspace, and every method here asks `Reach`,
 * so a new tool is fenced without knowing (P8).
 */
export class Desk {
  readonly queue: DeskQueue;
  readonly remarks: DeskRemarks;
  readonly reviews: DeskReviews;
  readonly history: DeskHistory;
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
    this.queue = new DeskQueue(call);
    this.remarks = new DeskRemarks(call);
    this.reviews = new DeskReviews(call);
    this.history = new DeskHistory(call);
  }

  get conversation(): Conversation {
    return this.#call.caller.conversation;
  }

  get boundsReads(): boolean {
    return this.#call.boundsReads;
  }

  get boundsWrites(): boolean {
    return this.#call.boundsWrites;
  }

  /** A sign-in ticket earns the person's token, which could lift a fence, whomever that binds (P8). */
  get mayHaveTicket(): boolean {
    return this.conversation.kind === "mcp" && !this.#call.parts.fence.isUp;
  }

  get isPlanning(): boolean {
    return this.#call.caller.plan === true;
  }

  roots(): Root[] {
    return this.#call.parts.access.roots();
  }

  /** How to spell a path for this caller. In a worktree, a relative path would mean the worktree's own copy. */
  nameOf(path: DocumentPath): string {
    const { access } = this.#call.parts;
    const { folder } = this.conversation;
    return folder === undefined || access.pathOf(folder) === "" ? path : withSlashes(access.realOf(path));
  }

  linkOf(pointer: Pointer): string {
    return this.#call.parts.locator.linkOf(pointer);
  }

  pointerOf(link: string): Pointer {
    return this.#call.parts.locator.pointerOf(link);
  }

  secretsIn(text: string): { tokenFound: boolean; statePathFound: boolean } {
    return this.#call.parts.secrets.foundIn(text);
  }

  /** The parts of the caller's fences that are still there, and inside all of them. */
  fenced(): Pointer[] {
    const reach = this.#call.reach();
    const inside = (pointer: Pointer) => {
      const extent = reach.writable(pointer.path);
      if (pointer.kind === "whole" && extent.isAll) return pointer;
      return unlessRefused(() => locateWithin(this.#call, reach, pointer, extent).pointer) ?? [];
    };
    return this.#call.fences().flatMap(({ held }) => held.flatMap(inside));
  }

  tentatively<T>(read: () => T): { value: T; confirm(): void } {
    return this.#call.tentatively(read);
  }

  inSlices<T>(work: () => Work<T>): Promise<T> {
    return this.#call.inSlices(work);
  }

  /** A link, or a plain path as the caller would spell it. */
  pointerTo(linkOrPath: string): Pointer {
    if (hasLink(linkOrPath)) return this.pointerOf(linksIn(linkOrPath)[0]);
    return { kind: "whole", path: this.#call.place(linkOrPath) };
  }

  /** Wait for it, if there is anything to wait for, before reading what a link or a path names. */
  foresee(linkOrPath: string): Promise<unknown> | undefined {
    const pointer = unlessRefused(() => this.pointerTo(linkOrPath));
    return pointer && foresee(this.#call, pointer);
  }

  /** As `foresee`, for work in slices: it is done straight before the link is read. */
  *tracing(link: string): Work {
    const pointer = unlessRefused(() => this.pointerOf(link));
    if (pointer) yield* tracing(this.#call, pointer);
  }

  /** As `pointerTo`, but a path may end in lines or a heading, as a card's file does. */
  placeAt(given: string): Pointer {
    const { file, subpath } = splitPart(given);
    if (hasLink(given) || !subpath) return this.pointerTo(given);
    const [whole, part] = [this.pointerTo(file), subpath.slice(1)];
    const region = hasRegions(whole.path) && parseRegion(part);
    if (region) return { kind: "region", path: whole.path, ...region };
    const [, first, last = first] = /^L(\d+)(?:-L?(\d+))?$/.exec(part) ?? [];
    if (!first) return { kind: "section", path: whole.path, heading: part.split("#") };
    return {
      kind: "passage",
      path: whole.path,
      from: { line: Math.max(1, Number(first)) },
      to: { line: Number(last) },
    };
  }

  read(pointer: Pointer, options?: ResolveOptions): Resolved {
    return readPointer(this.#call, pointer, options);
  }

  readFile(given: string): WholeDocument {
    return this.#readWhole(this.#call.place(given));
  }

  /** A whole document that a pointer names, whatever folder the caller works in. */
  readWhole({ path }: Pointer): WholeDocument {
    return this.#readWhole(this.#call.place(this.#call.parts.access.realOf(path)));
  }

  writePage(path: string, content: string, version?: Version) {
    return writePage(this.#call, path, content, version);
  }

  patchPage(pathOrLink: string, edits: PatchEdit[], version?: Version) {
    return patchPage(this.#call, pathOrLink, edits, version);
  }

  boardPath(given?: string): DocumentPath {
    return boardPath(this.#call, given);
  }

  readBoard(path: DocumentPath) {
    return readBoard(this.#call, path);
  }

  codePlaces(board: DocumentPath) {
    return codePlaces(this.#call, board);
  }

  editBoard(path: DocumentPath, ops: BoardOp[], version?: Version) {
    return editBoard(this.#call, path, ops, version);
  }

  /** The page that the person has open, if the caller may know of it. The title may lie outside a fence. */
  openPage(): { path: DocumentPath; title?: string; isWhole: boolean } | undefined {
    const path = this.#pane().path;
    if (!path || this.#call.parts.access.isClosed(path)) return undefined;
    const extent = this.#call.reach().readable(path);
    const page = extent.isAll ? unlessRefused(() => this.#call.parts.documents.find(path)) : undefined;
    const title = page && titleOf(path, page.kind === "page" ? page.plain : "");
    return extent.isNone ? undefined : { path, title, isWhole: extent.isAll };
  }

  readOpenPage(): WholeDocument {
    const { path } = this.#pane();
    if (!path)
      throw new Refusal("NOTHING_OPEN", "No page or board is open in onlythis.", "Ask the person which one they mean.");
    this.#call.pointed.push({ kind: "whole", path });
    const reach = this.#call.reach();
    if (reach.readable(path).isNone) throw reach.refusal(path, "The open page");
    const isNewBoard = kindOfPath(path) === "board" && !this.#call.parts.documents.exists(path);
    if (!isNewBoard) return this.#readWhole(path);
    return { path, version: this.readBoard(path).version, text: "The board is empty." };
  }

  readSelection(): { resolved: Resolved; selectedAt?: number } {
    const { path, selection, selectedAt } = this.#pane();
    if (!path)
      throw new Refusal("NOTHING_OPEN", "No page or board is open in onlythis.", "Ask the person what they mean.");
    if (!selection) throw new Refusal("NOTHING_SELECTED", "The person has nothing selected.", "Ask them to select it.");
    this.#call.pointed.push(selection);
    return { resolved: this.read(selection), selectedAt };
  }

  /** Shows the person a place that the caller may read. */
  reveal(pointer: Pointer): Pointer {
    const { attention, events } = this.#call.parts;
    this.#call.about(pointer);
    const shown = admitAsPlace(this.#call, pointer);
    const tab = attention.lastUsed()?.tab;
    if (!tab)
      throw new Refusal(
        "NOTHING_OPEN",
        "onlythis is not open in a browser.",
        "Call canvas_open first, or give the person the link.",
      );
    events.emit("reference.open", { pointer: shown }, tab);
    return shown;
  }

  async list(given = "."): Promise<{ folder: DocumentPath; entries: TreeEntry[] }> {
    const { access, tree } = this.#call.parts;
    const folder = this.#call.place(given);
    // Until the first scan is over, the tree reads a folder from the disk.
    if (tree.isScanned) await tree.settled();
    const reach = this.#call.reach();
    const inside = reach.boundsReads ? reach.paths() : undefined;
    const leadsInside = (path: string) => !inside || inside.some((each) => path === "" || isAtOrUnder(each, path));
    if (folder !== "" && (!leadsInside(folder) || access.isHidden(folder))) throw reach.refusal(folder);
    const stats = statOf(access.realOf(folder));
    if (!stats) throw notFound(this.#call, folder);
    if (!stats.isDirectory() && !reach.readable(folder).isAll) throw onlyPart(this.#call, reach, folder, "read");
    if (!stats.isDirectory()) throw new Refusal("INVALID", `${folder} is a file.`, "Read it with file_read.");
    const entries = tree.list(folder).filter(({ path }) => leadsInside(path) && !access.isHidden(path));
    return { folder, entries };
  }

  async search({ query, limit, path }: { query: string; limit?: number; path?: string }): Promise<SearchAnswer> {
    const { access, fence, search } = this.#call.parts;
    const { since } = fence;
    const under = path === undefined ? undefined : this.#call.place(path);
    const before = this.#call.reach();
    const only = before.boundsReads ? new Map(before.paths().map((each) => [each, before.readable(each)])) : undefined;
    const mayRead = only ? undefined : (each: DocumentPath) => !access.isClosed(each);
    const answer = await search.query({ query, limit, path: under || undefined, only, mayRead });
    const reach = this.#call.reach();
    // A fence has gone up while the index was being asked. The notes, too, name files and words.
    if (reach.boundsReads && fence.since !== since) return this.search({ query, limit, path });
    // What it holds may have shrunk meanwhile.
    const hits = answer.hits.filter(
      ({ pointer }) => !reach.boundsReads || unlessRefused(() => admit(this.#call, pointer, reach)),
    );
    for (const { pointer } of hits) this.#call.about(pointer);
    return { ...answer, hits };
  }

  #readWhole(path: DocumentPath): WholeDocument {
    const whole = readDocument(this.#call, path);
    if (!whole) throw notFound(this.#call, path);
    return whole;
  }

  #pane(): { path?: DocumentPath | null; selection?: Pointer | null; selectedAt?: number } {
    const { caller, parts } = this.#call;
    return caller.page === undefined
      ? (parts.attention.lastUsed() ?? {})
      : { path: caller.page, selection: caller.selection };
  }
}
