import { cardKind } from "../../model/board/card.ts";
import type { Card } from "../../model/board/types.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { KINDS } from "../../model/kinds.ts";
import { headingsOf, sectionPointer } from "../../model/page/outline.ts";
import { findSubpath } from "../../model/page/subpath.ts";
import { type Pointer, passageOf } from "../../model/pointer.ts";
import type { Access } from "../access/access.ts";
import { statOf } from "../disk/disk.ts";
import type { Documents } from "../documents/documents.ts";
import { Extent } from "../kinds/extent.ts";
import { decode } from "../kinds/handlers.ts";
import type { CardContent, Target } from "../kinds/kind.ts";
import { readBytes, type Snapshot } from "../kinds/snapshot.ts";
import type { Media } from "../media/media.ts";

interface Parts {
  access: Access;
  documents: Documents;
  media: Media;
}

/** The file that a card shows. */
export interface ShownFile {
  real: string;
  /** How an agent names it. */
  path: DocumentPath;
  /** In the roots, and not closed to agents (A2). */
  isOpen: boolean;
  /** Whether the browser shows it, so that the person can have meant its content (A3). */
  isVisible: boolean;
}

/** How much of a file the reader may have. */
export type Within = (path: DocumentPath) => Extent;

const OUTSIDE: CardContent = { type: "none", why: "what it shows now is not all inside the fence" };

const partShown = (file: ShownFile, card: Card) => file.real + (card.subpath ?? "");

function readUntracked({ path, real }: ShownFile): Snapshot {
  const stats = statOf(real);
  if (!stats) throw new Refusal("NOT_FOUND", "The file is missing.");
  return decode(path, readBytes(path, real, stats));
}

/** The files that cards show, and how much of each an agent gets. */
export class CardFiles {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  fileOf(board: DocumentPath, { file }: Pick<Card, "file">): ShownFile | undefined {
    const { access, media } = this.#parts;
    const found = file === undefined ? undefined : unlessRefused(() => media.locate(media.target(board, file, "card")));
    if (!found) return undefined;
    const isOpen = unlessRefused(() => access.locate(found.real, { agent: true })) !== undefined;
    return { real: found.real, path: found.path, isOpen, isVisible: found.mayShow };
  }

  /** The files, or parts of them, that an agent gets only because the person has pointed at these very cards. */
  closedFilesOf({ snapshot, cards = [] }: Target): string[] {
    return cards.flatMap((card) => {
      const file = card.type === "file" ? this.fileOf(snapshot.path, card) : undefined;
      return file && !file.isOpen && file.isVisible ? partShown(file, card) : [];
    });
  }

  /** The part of an open page, or the open image, that a card shows now. */
  pointerOf(board: DocumentPath, card: Card): Pointer | undefined {
    const file = this.fileOf(board, card);
    if (!file?.isOpen) return undefined;
    const { path } = file;
    if (cardKind(card) === "image") return { kind: "whole", path };
    const page = cardKind(card) === "page" ? unlessRefused(() => this.#parts.documents.find(path)) : undefined;
    if (page?.kind !== "page") return undefined;
    if (!card.subpath) return { kind: "whole", path };
    const range = findSubpath(page.plain, card.subpath);
    const headings = headingsOf(page.plain);
    const heading = headings.find(({ from, to }) => from === range?.from && to === range.to);
    return (
      (heading && sectionPointer(path, headings, heading)) ??
      (range && passageOf(path, page.version, page.plain, range))
    );
  }

  /** What a model gets for a file card: the part that it shows, and nothing that this embeds (P3). */
  contentOf(board: DocumentPath, card: Card, disclosed: readonly string[], within?: Within): CardContent {
    const file = this.fileOf(board, card);
    if (!file || !(file.isOpen || disclosed.includes(partShown(file, card))))
      return { type: "none", why: "content not shared" };
    const extent = (file.isOpen && within?.(file.path)) || Extent.ALL;
    return { ...this.#read(file, card, extent), path: file.isOpen ? file.path : undefined };
  }

  #read(file: ShownFile, card: Card, extent: Extent): CardContent {
    const stats = statOf(file.real);
    if (!stats?.isFile()) return { type: "none", why: stats ? "a folder, not a file" : "the file is missing" };
    const kind = cardKind(card);
    if (kind === "image") return extent.isAll ? { type: "image", real: file.real } : OUTSIDE;
    // An agent can read any other open file by its path, but it has no other way to one that is closed.
    if (kind !== "page" && (file.isOpen || kind !== "file")) return { type: "none" };
    const snapshot = unlessRefused(() => (file.isOpen ? this.#parts.documents.read(file.path) : readUntracked(file)));
    if (!snapshot) return { type: "none", why: "not readable as text" };
    if (!KINDS[snapshot.kind].parts.includes("whole")) return { type: "none" };
    const range = card.subpath ? findSubpath(snapshot.plain, card.subpath) : { from: 0, to: snapshot.plain.length };
    if (!range) return { type: "none", why: "that part of the page is gone" };
    const text = snapshot.plain.slice(range.from, range.to);
    return extent.hasRange({ from: range.from, to: range.from + text.trimEnd().length })
      ? { type: "text", text }
      : OUTSIDE;
  }
}
