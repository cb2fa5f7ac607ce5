import { cardKind } from "../../model/board/card.ts";
import { type Lines, linesOf, passageOfLines } from "../../model/board/code.ts";
import { picturesCutBy, pixelsOf } from "../../model/board/framed-pictures.ts";
import type { Card } from "../../model/board/types.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import { findSubpath, pointerToPart } from "../../model/page/subpath.ts";
import { isPdf, pageNamedBy } from "../../model/pdf.ts";
import { type Pointer, type RegionPointer, rangeOf } from "../../model/pointer.ts";
import { printRegion } from "../../model/region.ts";
import type { Range } from "../../model/text.ts";
import type { Loss } from "../../model/wire/attention.ts";
import type { Access } from "../access/access.ts";
import { statOf } from "../disk/disk.ts";
import type { Documents } from "../documents/documents.ts";
import { snapshotOnDisk } from "../documents/on-disk.ts";
import type { Background } from "../events.ts";
import { Extent } from "../kinds/extent.ts";
import { decode, HANDLERS } from "../kinds/handlers.ts";
import type { CardContent, Target } from "../kinds/kind.ts";
import { pdfTarget } from "../kinds/pdf.ts";
import { pictureHeader } from "../kinds/picture.ts";
import { readBytes, type Snapshot } from "../kinds/snapshot.ts";
import type { Media } from "../media/media.ts";
import { mapping, runInSlices, type Work } from "../slices.ts";
import type { CodeCards } from "./code-cards.ts";

interface Parts {
  access: Access;
  background: Background;
  codeCards: CodeCards;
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

/** The part of a picture's card that a frame is drawn around. */
export interface ShownRegion {
  card: Card;
  file: ShownFile;
  pointer: RegionPointer;
  /** As `closedFilesOf` lists it. */
  name: string;
}

/** How much of a file the reader may have. */
export type Within = (path: DocumentPath) => Extent;

export const MANY_FILE_CARDS = 50;

const OUTSIDE: CardContent = { type: "none", why: "what it shows now is not all inside the fence" };

type FileCard = Pick<Card, "file" | "subpath"> & { id?: string };

/** What a code card shows. Without `lines`, that is its whole file. */
export type ShownCode = { file: ShownFile } & ({ snapshot: Snapshot; range: Range; lines?: Lines } | { loss: Loss });

const partShown = (file: ShownFile, card: Card) => file.real + (card.subpath ?? "");

function readUntracked({ path, real }: ShownFile): Snapshot {
  const stats = statOf(real);
  if (!stats) throw new Refusal("NOT_FOUND", "The file is missing.");
  if (HANDLERS[kindOfPath(path)].staysOnDisk) return snapshotOnDisk(path, real, stats);
  return decode(path, readBytes(path, real, stats));
}

function contentOfCode(code: ShownCode, extent: Extent): CardContent {
  if ("loss" in code)
    return {
      type: "none",
      why: code.loss.what.replace(/^.|\.$/g, (end) => end.toLowerCase().replace(".", "")),
      isLost: true,
    };
  const { snapshot, range, lines } = code;
  return extent.hasRange(range) ? { type: "text", text: snapshot.plain.slice(range.from, range.to), lines } : OUTSIDE;
}

/** The files that cards show, and how much of each an agent gets. */
export class CardFiles {
  readonly #parts: Parts;
  #found?: Map<string, ShownFile | undefined>;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** For work on many cards that neither pauses nor writes. Each of their files is then looked for only once. */
  atOnce<Result>(work: () => Result): Result {
    if (this.#found) return work();
    this.#found = new Map();
    try {
      return this.#parts.documents.atOnce(work);
    } finally {
      this.#found = undefined;
    }
  }

  /** The file that the card names. Its lines may since have moved with their file: `codeOf` follows them. */
  fileOf(board: DocumentPath, { file }: Pick<Card, "file">): ShownFile | undefined {
    const { documents, media } = this.#parts;
    if (file === undefined) return undefined;
    const key = `${board}\0${file}`;
    const found =
      this.#found?.get(key) ?? unlessRefused(() => this.#fileAt(media.cardTarget(board, file, documents.moveAhead)));
    this.#found?.set(key, found);
    return found;
  }

  /** It passes no gate but that of key files: the caller looks at `file` to see who may have it. */
  codeOf(board: DocumentPath, card: FileCard, named = this.fileOf(board, card)): ShownCode | undefined {
    const { codeCards } = this.#parts;
    if (!named?.isVisible) return undefined;
    const given = linesOf(card.subpath);
    const lost = (file: ShownFile, what: string) => ({ file, loss: { what, words: "" } });
    if (card.subpath && !given) return lost(named, "The card names no lines of its file.");
    return unlessRefused(() => {
      // Outside the roots there is no history to follow.
      const found = given && this.#isInRoots(named) ? codeCards.follow(named.path, given, card.id) : undefined;
      const file = found && found.path !== named.path ? this.#fileAt(found.path) : named;
      if (found && "loss" in found) return { file, loss: found.loss };
      const snapshot = this.#snapshotOf(file);
      const counted = found?.lines ?? given;
      if (!counted) return { file, snapshot, range: { from: 0, to: snapshot.plain.length } };
      const lines = { ...counted, version: snapshot.version };
      const range = unlessRefused(() => rangeOf(snapshot.plain, passageOfLines(file.path, lines)));
      return range ? { file, snapshot, range, lines } : lost(file, "Those lines are gone.");
    });
  }

  /** Starts to follow the lines that these cards have just been given, while the words that stand there can be kept. */
  keepLines(board: DocumentPath, cards: { id?: string; subpath?: unknown }[]): Promise<void> {
    const { background, codeCards, documents } = this.#parts;
    const parts = cards.filter(({ subpath }) => subpath);
    const keeping = mapping(parts, ({ id = "", subpath }) => {
      const lines = typeof subpath === "string" ? linesOf(subpath) : undefined;
      const card = lines && documents.readBoard(board).board.cards.get(id);
      const file = card && cardKind(card) === "code" ? this.fileOf(board, card) : undefined;
      if (lines && file && this.#isInRoots(file)) unlessRefused(() => codeCards.keep(file.path, lines, id));
    });
    return runInSlices(keeping, background.signal).catch(console.error);
  }

  /** Does the long part of the next reading of many file cards: it meets what has changed in their files. */
  *foreseeing({ snapshot, cards = [] }: Target): Work {
    const showing = cards.filter(({ type }) => type === "file");
    if (showing.length > MANY_FILE_CARDS) yield* mapping(showing, (card) => this.pointerOf(snapshot.path, card));
  }

  /** The files, or parts of them, that an agent gets only because the person has pointed at these very cards. */
  closedFilesOf(target: Target): string[] {
    const { snapshot, cards = [] } = target;
    const regions = this.regionsUnder(target).flatMap(({ file, name }) => (file.isOpen ? [] : name));
    const closedOf = (card: Card) => {
      const file = card.type === "file" ? this.fileOf(snapshot.path, card) : undefined;
      return file && !file.isOpen && file.isVisible ? partShown(file, card) : [];
    };
    return [...this.atOnce(() => cards.flatMap(closedOf)), ...regions];
  }

  /** What the frames that a pointer names enclose of pictures that it does not hold whole. It passes no gate. */
  regionsUnder({ snapshot, pointer, cards, extent }: Target): ShownRegion[] {
    if (!cards || pointer.kind !== "cards") return [];
    const { board } = snapshot.boardFile;
    const frames = pointer.ids.flatMap((id) => board.cards.get(id) ?? []);
    return frames
      .flatMap((frame) => picturesCutBy(board, frame))
      .flatMap((cut) => {
        const file = extent.hasId(cut.card.id) ? undefined : this.fileOf(snapshot.path, cut.card);
        if (!file || !this.#isInRoots(file)) return [];
        const picture = unlessRefused(() => this.#parts.documents.find(file.path));
        const box = picture && unlessRefused(() => pixelsOf(cut, pictureHeader(picture)));
        if (!picture || !box) return [];
        const { path, version } = picture;
        const name = `${file.real}?v=${version}#${printRegion({ box })}`;
        return { card: cut.card, file, name, pointer: { kind: "region" as const, path, version, box } };
      });
  }

  /** The part of an open page or source file, or the open image, that a card shows now. */
  pointerOf(board: DocumentPath, card: Card): Pointer | undefined {
    if (cardKind(card) === "code") {
      const code = this.codeOf(board, card);
      if (!code?.file.isOpen || "loss" in code) return undefined;
      return code.lines ? passageOfLines(code.file.path, code.lines) : { kind: "whole", path: code.file.path };
    }
    const file = this.fileOf(board, card);
    if (!file?.isOpen) return undefined;
    const { path } = file;
    if (cardKind(card) === "image") return { kind: "whole", path };
    const region = pageNamedBy(card);
    if (region) return { kind: "region", path, ...region };
    const page = cardKind(card) === "page" ? unlessRefused(() => this.#parts.documents.find(path)) : undefined;
    if (page?.kind !== "page") return undefined;
    if (!card.subpath) return { kind: "whole", path };
    return pointerToPart(path, page.version, page.plain, card.subpath);
  }

  /** What a model gets for a file card: the part that it shows, and nothing that this embeds (P3). */
  contentOf(board: DocumentPath, card: Card, disclosed: readonly string[], within?: Within): CardContent {
    const named = this.fileOf(board, card);
    const code = cardKind(card) === "code" ? this.codeOf(board, card) : undefined;
    const file = code?.file ?? named;
    // Lines that were given while their file was open stay behind if it moves to where agents may not go.
    const isDisclosed = named && named.real === file?.real && disclosed.includes(partShown(named, card));
    if (!file || !(file.isOpen || isDisclosed)) return { type: "none", why: "content not shared" };
    const extent = (file.isOpen && within?.(file.path)) || Extent.ALL;
    const content = code ? contentOfCode(code, extent) : this.#read(file, card, extent);
    return { ...content, path: file.isOpen ? file.path : undefined };
  }

  #fileAt(given: string): ShownFile {
    const { access, media } = this.#parts;
    const { real, path, mayShow } = media.locate(given);
    const isOpen = unlessRefused(() => access.locate(real, { agent: true })) !== undefined;
    return { real, path, isOpen, isVisible: mayShow };
  }

  #isInRoots({ isOpen, real }: ShownFile): boolean {
    return isOpen || unlessRefused(() => this.#parts.access.locate(real, { agent: false })) !== undefined;
  }

  #snapshotOf(file: ShownFile): Snapshot {
    return this.#isInRoots(file) ? this.#parts.documents.read(file.path) : readUntracked(file);
  }

  /** A card that names no page shows only the file's name, and gives no more. */
  #readPdf(file: ShownFile, card: Card, extent: Extent): CardContent {
    const region = pageNamedBy(card);
    if (!region) return { type: "none" };
    if (!extent.hasRegion(region)) return OUTSIDE;
    const snapshot = unlessRefused(() => this.#snapshotOf(file));
    if (!snapshot) return { type: "none", why: "the PDF cannot be read" };
    return { type: "part", target: pdfTarget(snapshot, { kind: "region", path: file.path, ...region }) };
  }

  #read(file: ShownFile, card: Card, extent: Extent): CardContent {
    const stats = statOf(file.real);
    if (!stats) return { type: "none", why: "the file is missing", isLost: true };
    if (!stats.isFile()) return { type: "none", why: "a folder, not a file" };
    if (isPdf(file.path)) return this.#readPdf(file, card, extent);
    const kind = cardKind(card);
    if (kind === "image") return extent.isAll ? { type: "image", real: file.real } : OUTSIDE;
    // An agent can read any other open file by its path, but it has no other way to one that is closed.
    if (kind === "code") return { type: "none", why: "not readable as text" };
    if (kind !== "page" && (file.isOpen || kind !== "file")) return { type: "none" };
    const snapshot = unlessRefused(() => (file.isOpen ? this.#parts.documents.read(file.path) : readUntracked(file)));
    if (!snapshot) return { type: "none", why: "not readable as text" };
    if (!KINDS[snapshot.kind].parts.includes("whole")) return { type: "none" };
    const range = card.subpath ? findSubpath(snapshot.plain, card.subpath) : { from: 0, to: snapshot.plain.length };
    if (!range) return { type: "none", why: "that part of the page is gone", isLost: true };
    const text = snapshot.plain.slice(range.from, range.to);
    return extent.hasRange({ from: range.from, to: range.from + text.trimEnd().length })
      ? { type: "text", text }
      : OUTSIDE;
  }
}
