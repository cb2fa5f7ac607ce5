import type { DocumentPath, Version } from "../../model/document.ts";
import { Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import { documentName, KINDS } from "../../model/kinds.ts";
import { describeMark, type Mark } from "../../model/marks.ts";
import type { Pointer } from "../../model/pointer.ts";
import { forPerson } from "../../model/pointer.ts";
import { counted } from "../../model/text.ts";
import type { DescribedPointer } from "../../model/wire/attention.ts";
import type { Work } from "../../model/work.ts";
import type { Locator } from "../anchors/locator.ts";
import { headingsIn } from "../anchors/section-identity.ts";
import type { Documents } from "../documents/documents.ts";
import { quoted } from "../kinds/card-text.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { CardContent, LateText, Outgoing, Picture, Reading, Target, Verdict } from "../kinds/kind.ts";
import * as pictures from "../pictures/pictures.ts";
import type { CardFiles, ShownRegion, Within } from "./card-files.ts";

interface Parts {
  cardFiles: CardFiles;
  documents: Documents;
  locator: Locator;
}

export interface ScopeAudit extends Verdict {
  served: Record<string, number>;
  leftOut: Record<string, number>;
}

/** A pointer as an agent gets it. */
export interface Resolved extends Pick<Reading, "scope" | "label" | "excerpt" | "seen"> {
  pointer: Pointer;
  version: Version;
  link: string;
  /** A heading line, the content, and a line that audits it. */
  parts: Reading["parts"];
  audit: ScopeAudit;
  /** The files whose content its cards gave. */
  shownFiles: DocumentPath[];
}

export interface ResolveOptions {
  /** Adds a picture of cards or a frame. */
  image?: boolean;
  /** Files that are closed to agents, but that the person gave with these cards (A3). */
  disclosed?: readonly string[];
  within?: Within;
  /** Names a passage by the headings above it too. */
  headings?: boolean;
  /** Drawn over the pictures of a region. */
  marks?: Mark[];
}

export const textOfParts = (parts: readonly unknown[]): string =>
  parts.filter((part) => typeof part === "string").join("\n");

export const firstPicture = ({ parts }: Resolved): Picture | undefined =>
  parts.find((part) => typeof part !== "string" && "picture" in part);

function withMarks(parts: Reading["parts"], pointer: Pointer, marks: Mark[]): Reading["parts"] {
  const region = pointer.kind === "region" && marks.length > 0 && pointer.box;
  if (!region) return parts;
  const marked = parts.map((part) => {
    if (typeof part === "string" || isLate(part) || !part.shows) return part;
    const { shows } = part;
    return { ...part, picture: async () => pictures.drawMarks({ image: await part.picture(), shows, region, marks }) };
  });
  const which = marks.map(describeMark).join("; ");
  return [...marked, `The person drew in pink over it, which is not in the file: ${which}.`];
}

export const isLate = (part: unknown): part is LateText => typeof part === "object" && part !== null && "text" in part;

/** Waits for the text that workers have yet to read. With `otherwise`, what cannot be read is replaced by its answer. */
export function withLateText<Part>(
  parts: readonly (Part | LateText)[],
  otherwise?: (error: unknown) => string,
): Promise<(Part | string)[]> {
  return Promise.all(parts.map((part) => (isLate(part) ? part.text().catch(otherwise) : part)));
}

const listCounts = (counts: Record<string, number>) =>
  Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([name, count]) =>
      counted(count, name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/s$/, "")),
    )
    .join(", ") || "nothing";

/** Refuses what fails its audit: a flag beside the text would come too late, with the text already out (P1, P2). */
function checkScope({ snapshot, pointer: found }: Target, asked: Pointer, outgoing: Outgoing): Verdict {
  // The positions of a passage say nothing about a later version.
  const wasFollowed = asked.kind === "passage" && (asked.version ?? snapshot.version) !== snapshot.version;
  const pointer = wasFollowed && found.kind === "passage" ? found : asked;
  // The snapshot of removed lines is their kept words alone.
  const verdict =
    asked.kind === "removed"
      ? HANDLERS.text.audit(snapshot, { kind: "whole", path: asked.path }, outgoing)
      : HANDLERS[snapshot.kind].audit(snapshot, pointer, outgoing);
  const failed = Object.entries(verdict).flatMap(([check, hasFailed]) => (hasFailed ? check : []));
  if (failed.length === 0) return verdict;
  const cause = `What was found in ${snapshot.path} failed its audit (${failed.join(", ")}), so it was not served.`;
  throw new Refusal("INTERNAL", cause, "Tell the person: this is a fault in onlythis.");
}

/** The headings that a passage of a page lies under, outermost first. */
function headingsAbove({ snapshot, pointer, range }: Target): string[] {
  if (snapshot.kind !== "page" || pointer.kind !== "passage" || !range) return [];
  return headingsIn(snapshot).findLast(({ from, to }) => from <= range.from && range.from < to)?.path ?? [];
}

/** The one resolver: it turns a pointer into all of its target and nothing else (P1). */
export class Resolver {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  resolve(pointer: Pointer, options: ResolveOptions = {}): Resolved {
    return this.read(this.#parts.locator.locate(pointer), options, pointer);
  }

  /** Makes the next reading of a pointer's cards quick, while other calls are answered. */
  *foreseeing(pointer: Pointer): Work {
    const { cardFiles, locator } = this.#parts;
    const target = pointer.kind === "cards" ? unlessRefused(() => locator.locate(pointer)) : undefined;
    if (target) yield* cardFiles.foreseeing(target);
  }

  /** `asked` is the pointer as it was given, which the audit holds the reading against. */
  read(target: Target, options: ResolveOptions = {}, asked = target.pointer): Resolved {
    return this.#parts.cardFiles.atOnce(() => this.#read(target, options, asked));
  }

  #read(
    target: Target,
    { image, disclosed = [], within, headings, marks = [] }: ResolveOptions,
    asked: Pointer,
  ): Resolved {
    const { cardFiles, documents } = this.#parts;
    const { pointer, snapshot } = target;
    const files = new Map<string, { content: CardContent; page?: string }>();
    const shownFiles: DocumentPath[] = [];
    const { served, leftOut, rest, ...reading } = target.read({
      image,
      pictures: {
        ...pictures,
        paintCards(picture) {
          checkScope(target, asked, { text: "", files, painted: [...picture.cards, ...picture.edges] });
          return pictures.paintCards(picture);
        },
        cropImage(job) {
          checkScope(target, asked, { text: "", files, cropped: job.box });
          return pictures.cropImage(job);
        },
        paintDrawing(drawing, elements) {
          checkScope(target, asked, { text: "", files, painted: elements });
          return pictures.paintDrawing(drawing, elements);
        },
      },
      contentOf(card) {
        const content = cardFiles.contentOf(snapshot.path, card, disclosed, within);
        const isPart = content.type === "text" && card.subpath;
        files.set(card.id, { content, page: isPart && content.path ? documents.find(content.path)?.plain : undefined });
        const shown = content.type !== "none" && (content.path ?? cardFiles.fileOf(snapshot.path, card)?.path);
        if (shown) shownFiles.push(shown);
        return content;
      },
    });
    const verdict = checkScope(target, asked, { text: textOfParts(reading.parts), files });
    for (const region of cardFiles.regionsUnder(target)) {
      const part = this.#readRegion(region, disclosed, within);
      const told = part
        ? ["The frame also encloses this part of a picture:", ...part.parts.slice(0, -1)]
        : ["(The frame also encloses part of a picture, which is not open to you. The person can point at it again.)"];
      reading.parts = [...reading.parts, ...told];
      if (!part) continue;
      reading.seen = [...reading.seen, ...part.seen];
      served.regions = (served.regions ?? 0) + 1;
      shownFiles.push(region.file.path);
    }
    const link = this.#parts.locator.linkOf(pointer);
    // A passage or a region has its version in its link, and what has no use for one is not given one.
    const version =
      "version" in pointer || pointer.kind === "removed" || (!target.range && !KINDS[snapshot.kind].editable)
        ? ""
        : ` version=${snapshot.version}`;
    const auditLine = `Audit: ${reading.scope}; served ${listCounts(served)}; left out ${rest ?? listCounts(leftOut)}.`;
    const above = headings ? headingsAbove(target) : [];
    const label = above.length > 0 ? `${reading.label} under${above.map(quoted).join(" ›")}` : reading.label;
    return {
      ...reading,
      label,
      pointer,
      version: snapshot.version,
      link,
      parts: [`${label} ${link}${version}`, ...withMarks(reading.parts, pointer, marks), auditLine],
      audit: { served, leftOut, ...verdict },
      shownFiles,
    };
  }

  /** It is read, and audited, as a pointer of its own. */
  #readRegion(
    { file, pointer, name }: ShownRegion,
    disclosed: readonly string[],
    within?: Within,
  ): Resolved | undefined {
    const mayRead = file.isOpen ? (within?.(file.path).hasRegion(pointer) ?? true) : disclosed.includes(name);
    return mayRead ? this.resolve(pointer) : undefined;
  }

  /** For a list that the person sees. A pointer that no longer resolves says why. */
  describe(pointer: Pointer, disclosed?: readonly string[]): DescribedPointer {
    try {
      const { parts, label, excerpt, link, pointer: today } = this.resolve(pointer, { disclosed });
      return { pointer: today, link, label, excerpt, size: textOfParts(parts).length };
    } catch (error) {
      const link = unlessRefused(() => this.#parts.locator.linkOf(pointer)) ?? "";
      const kind = unlessRefused(() => this.#parts.documents.find(pointer.path))?.kind;
      // A fence may take a whole board, though a link may not.
      const isWhole = pointer.kind === "whole" && kind && !KINDS[kind].parts.includes("whole");
      const label = isWhole ? `Whole ${kind}` : documentName(pointer.path);
      return { pointer, link, label, excerpt: "", size: 0, failure: isWhole ? undefined : forPerson(toFailure(error)) };
    }
  }
}
