import type { Version } from "../../model/document.ts";
import { toFailure, unlessRefused } from "../../model/errors.ts";
import { documentName, KINDS } from "../../model/kinds.ts";
import type { Pointer } from "../../model/pointer.ts";
import { counted } from "../../model/text.ts";
import type { DescribedPointer } from "../../model/wire/attention.ts";
import type { Locator } from "../anchors/locator.ts";
import type { Documents } from "../documents/documents.ts";
import type { Reading, Target } from "../kinds/kind.ts";
import * as pictures from "../pictures/pictures.ts";
import type { CardFiles } from "./card-files.ts";

interface Parts {
  cardFiles: CardFiles;
  documents: Documents;
  locator: Locator;
}

export interface ScopeAudit {
  served: Record<string, number>;
  leftOut: Record<string, number>;
  outsideTextIncluded: boolean;
  fallbackToDocumentRead: boolean;
}

/** A pointer as an agent gets it. */
export interface Resolved extends Pick<Reading, "scope" | "label" | "excerpt" | "seen"> {
  pointer: Pointer;
  version: Version;
  link: string;
  /** A heading line, the content, and a line that audits it. */
  parts: Reading["parts"];
  audit: ScopeAudit;
}

export interface ResolveOptions {
  /** Adds a picture of cards or a frame. */
  image?: boolean;
  /** Files that are closed to agents, but that the person gave with these cards (A3). */
  disclosed?: readonly string[];
}

export const textOfParts = (parts: readonly unknown[]): string =>
  parts.filter((part) => typeof part === "string").join("\n");

const listCounts = (counts: Record<string, number>) =>
  Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([name, count]) =>
      counted(count, name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/s$/, "")),
    )
    .join(", ") || "nothing";

/** The one resolver: it turns a pointer into all of its target and nothing else (P1). */
export class Resolver {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  resolve(pointer: Pointer, options: ResolveOptions = {}): Resolved {
    return this.read(this.#parts.locator.locate(pointer), options);
  }

  read(target: Target, { image, disclosed = [] }: ResolveOptions = {}): Resolved {
    const { pointer, snapshot } = target;
    const { served, leftOut, outsideTextIncluded, ...reading } = target.read({
      image,
      pictures,
      contentOf: (card) => this.#parts.cardFiles.contentOf(snapshot.path, card, disclosed),
    });
    const link = this.#parts.locator.linkOf(pointer);
    // A passage has its version in its link, and what has no use for one is not given one.
    const version =
      pointer.kind === "passage" || (!target.range && !KINDS[snapshot.kind].editable)
        ? ""
        : ` version=${snapshot.version}`;
    const auditLine = `Audit: ${reading.scope}; served ${listCounts(served)}; left out ${listCounts(leftOut)}.`;
    const fallbackToDocumentRead = reading.scope === "page" && pointer.kind !== "whole";
    return {
      ...reading,
      pointer,
      version: snapshot.version,
      link,
      parts: [`${reading.label} ${link}${version}`, ...reading.parts, auditLine],
      audit: { served, leftOut, outsideTextIncluded, fallbackToDocumentRead },
    };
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
      return { pointer, link, label, excerpt: "", size: 0, failure: isWhole ? undefined : toFailure(error) };
    }
  }
}
