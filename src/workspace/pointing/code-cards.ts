import { hash } from "node:crypto";
import { type Lines, linesOfPassage, passageOfLines } from "../../model/board/code.ts";
import type { DocumentPath } from "../../model/document.ts";
import type { Loss } from "../../model/wire/attention.ts";
import type { Anchors } from "../anchors/anchors.ts";
import type { Documents } from "../documents/documents.ts";

interface Parts {
  anchors: Anchors;
  documents: Documents;
}

/** Where a card's lines are today. */
export type Followed = { path: DocumentPath } & ({ lines: Lines } | { loss: Loss });

const PREFIX = "lines:";
/** One that is dropped is found again from its version, for as long as history has that. */
const MOST_ANCHORS = 10_000;
const COUNT_EVERY = 100;

const UNKNOWN_VERSION = "Those lines were counted in a version of the file that history does not have.";

const familyOf = ({ first, last, version }: Lines, card?: string) =>
  `${PREFIX}${hash("sha1", JSON.stringify([first, last, version ?? [card]]))} `;

/**
 * Follows the lines that cards show. A card names them with the version that they were counted in, so a copy of it
 * means the same lines, and no edit to the code makes us write to the board.
 */
export class CodeCards {
  readonly #parts: Parts;
  #added = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Lines with no version are counted when their card is first seen. Without a card, they are today's. */
  follow(path: DocumentPath, lines: Lines, card?: string): Followed {
    const { anchors, documents } = this.#parts;
    if (!lines.version && card === undefined) return { path, lines };
    const family = familyOf(lines, card);
    // When a rename has mended the card, its anchor is still filed under the old name.
    const renamed = () => anchors.get(anchors.idsLike(`${family}*`)).find(({ pointer }) => pointer.path === path);
    const added = () => (documents.exists(path) ? anchors.get([this.#add(family, path, lines)])[0] : undefined);
    const anchor = anchors.of(family + path)[0] ?? renamed() ?? added();
    if (anchor?.pointer.kind !== "passage") return { path, loss: { what: "The file is missing.", words: "" } };
    const { pointer, isLost, loss, words } = anchor;
    if (!isLost) return { path: pointer.path, lines: linesOfPassage(pointer) };
    const what = !documents.exists(pointer.path)
      ? "The file has been deleted."
      : words || !lines.version
        ? "Those lines are gone."
        : UNKNOWN_VERSION;
    return { path: pointer.path, loss: { what, words: loss?.words ?? words } };
  }

  /** For a card that has just been made. Lines of today's version are those very lines, whatever stood there once. */
  keep(path: DocumentPath, lines: Lines, card?: string): void {
    const found = this.follow(path, lines, card);
    if (lines.version === undefined || lines.version !== this.#parts.documents.find(path)?.version) return;
    if (found.path === path && "lines" in found && found.lines.first === lines.first && found.lines.last === lines.last)
      return;
    const family = familyOf(lines);
    this.#parts.anchors.drop(this.#parts.anchors.idsOf(family + path));
    this.#add(family, path, lines);
  }

  #add(family: string, path: DocumentPath, lines: Lines): number {
    const { anchors } = this.#parts;
    if (this.#added++ % COUNT_EVERY === 0)
      anchors.drop(anchors.idsLike(`${PREFIX}*`).slice(0, COUNT_EVERY - MOST_ANCHORS));
    return anchors.add(family + path, passageOfLines(path, lines));
  }
}
