import { cardSummary, firstLine } from "../../model/board/card.ts";
import { contains, overlaps } from "../../model/board/geometry.ts";
import type { Version } from "../../model/document.ts";
import { drawingText } from "../../model/drawing/drawing.ts";
import { toFailure, unlessRefused } from "../../model/errors.ts";
import { documentName } from "../../model/kinds.ts";
import { printLink } from "../../model/link.ts";
import type { Pointer, ReadScope } from "../../model/pointer.ts";
import { describeLines } from "../../model/pointer.ts";
import { counted } from "../../model/text.ts";
import type { ImageBlock } from "../../model/tool.ts";
import type { DescribedPointer } from "../../model/wire/attention.ts";
import { paintCards, paintDrawing, scaleImage } from "../pictures/pictures.ts";
import type { Workspace } from "../workspace.ts";
import { contentOf, fileOf } from "./card-content.ts";
import { cardText, edgesAmong, edgeText, inReadingOrder, quoted } from "./card-text.ts";
import { locate, type Target } from "./locate.ts";

/** Drawn only if the page of output that holds it is served. */
export interface Picture {
  picture(): Promise<ImageBlock>;
}

export interface ScopeAudit {
  served: Record<string, number>;
  leftOut: Record<string, number>;
  outsideTextIncluded: boolean;
  fallbackToDocumentRead: boolean;
}

/** A pointer as an agent gets it. */
export interface Resolved {
  pointer: Pointer;
  version: Version;
  link: string;
  scope: ReadScope;
  label: string;
  excerpt: string;
  /** A heading line, the content, and a line that audits it. */
  parts: (string | Picture)[];
  audit: ScopeAudit;
  /** What the agent has now seen, in this document and in those that its cards show. */
  seen: Pointer[];
}

export interface ResolveOptions {
  /** Adds a picture of cards or a frame. */
  image?: boolean;
  /** Files that are closed to agents, but that the person gave with these cards (A3). */
  disclosed?: readonly string[];
}

type Reading = Pick<Resolved, "scope" | "label" | "excerpt" | "parts" | "seen"> &
  Omit<ScopeAudit, "fallbackToDocumentRead">;

export const textOfParts = (parts: readonly unknown[]): string =>
  parts.filter((part) => typeof part === "string").join("\n");

const listCounts = (counts: Record<string, number>) =>
  Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([name, count]) =>
      counted(count, name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/s$/, "")),
    )
    .join(", ") || "nothing";

function readText({ snapshot, pointer, range }: Extract<Target, { type: "text" }>): Reading {
  const text = snapshot.plain.slice(range.from, range.to);
  const [scope, label] =
    pointer.kind === "passage"
      ? (["passage-only", describeLines(pointer)] as const)
      : pointer.kind === "section"
        ? (["section-only", `Section${quoted(pointer.heading.at(-1))}`] as const)
        : (["page", snapshot.kind === "page" ? "Page" : "File"] as const);
  return {
    scope,
    label,
    excerpt: firstLine(text.replace(/^#+ .*\n(?=\s*\S)/, "")),
    parts: [text],
    seen: [pointer],
    served: { characters: text.length },
    leftOut: { characters: snapshot.plain.length - text.length },
    outsideTextIncluded: text.length > range.to - range.from,
  };
}

function readCards(workspace: Workspace, target: Extract<Target, { type: "cards" }>, options: ResolveOptions): Reading {
  const { board, named, snapshot } = target;
  const frames = named.filter((card) => card.type === "group");
  const onlyFrame = named.length === 1 ? frames[0] : undefined;
  const ordered = inReadingOrder(target);
  const cards = ordered.map(({ card }) => card);
  const texts = new Map<string, string>();
  const images = new Map<string, string>();
  const seen: Pointer[] = [{ kind: "cards", path: snapshot.path, ids: cards.map(({ id }) => id) }];
  const parts = ordered.flatMap(({ card, parent }): Reading["parts"] => {
    if (card === onlyFrame) return [];
    const within = parent === onlyFrame ? undefined : parent;
    if (card.type !== "file") return [cardText(card, within)];
    const file = fileOf(workspace, snapshot.path, card);
    const content = contentOf(workspace, card, file, options.disclosed ?? []);
    const text = cardText(card, within, file?.isOpen ? file.path : undefined, content);
    if (content.type === "text") texts.set(card.id, content.snapshot.plain.slice(content.range.from, content.range.to));
    if (content.type === "text" && file?.isOpen && !card.subpath) seen.push({ kind: "whole", path: file.path });
    if (content.type !== "image") return [text];
    images.set(card.id, content.real);
    return [text, { picture: () => scaleImage(content.real) }];
  });
  const { inside: edges, crossing } = edgesAmong(target);
  if (edges.length > 0) parts.push(["Edges:", ...edges.map(edgeText)].join("\n"));
  if (options.image) parts.push({ picture: () => paintCards({ cards, edges, texts, images }) });

  const served = new Set(cards);
  const isNamed = new Set(named);
  const near = new Set(
    frames.flatMap((frame) => board.cardsIn(frame).filter((card) => overlaps(frame, card) && !contains(card, frame))),
  );
  const straddling = [...near].filter((card) => !served.has(card)).length;
  const members = cards.filter((card) => card.type !== "group");
  return {
    parts,
    seen,
    scope: frames.length === named.length ? "frame-only" : "cards-only",
    label: onlyFrame
      ? `Frame${quoted(onlyFrame.label)}`
      : counted(named.length, frames.length === named.length ? "frame" : "card"),
    excerpt: firstLine(members.slice(0, 5).map(cardSummary).join(" · ")),
    served: {
      cards: members.length,
      frames: cards.length - members.length - (onlyFrame ? 1 : 0),
      edges: edges.length,
      images: images.size,
    },
    leftOut: {
      cards: board.cards.size - cards.length - straddling,
      straddlingCards: straddling,
      crossingEdges: crossing,
    },
    // Judged from the geometry again, not from the index that chose them.
    outsideTextIncluded: cards.some((card) => !isNamed.has(card) && !frames.some((frame) => contains(frame, card))),
  };
}

function readDrawing(
  { drawing, elements, allFrames, leftOut, pointer }: Extract<Target, { type: "drawing" }>,
  image?: boolean,
): Reading {
  const ids = new Set(pointer.kind === "cards" ? pointer.ids : []);
  const held = new Set(elements.map(({ id }) => id));
  const named = elements.filter(({ id }) => ids.has(id));
  const picture = image ? [{ picture: () => paintDrawing(drawing, elements) }] : [];
  return {
    scope: allFrames ? "frame-only" : "cards-only",
    label:
      allFrames && named.length === 1
        ? `Frame${quoted(named[0]?.name)}`
        : counted(named.length, allFrames ? "frame" : "element"),
    excerpt: firstLine(
      elements
        .flatMap(({ text }) => (text ? firstLine(text) : []))
        .slice(0, 5)
        .join(" · "),
    ),
    parts: [drawingText(elements), ...picture],
    seen: [],
    served: { elements: elements.length },
    leftOut: { elements: drawing.elements.length - elements.length - leftOut, crossingElements: leftOut },
    outsideTextIncluded: elements.some(
      ({ id, frameId, containerId }) => !ids.has(id) && !held.has(frameId ?? "") && !held.has(containerId ?? ""),
    ),
  };
}

/** The one resolver: it turns a pointer into all of its target and nothing else (P1). */
export class Resolver {
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  linkOf(pointer: Pointer): string {
    return printLink(pointer, this.#workspace.access.roots());
  }

  resolve(pointer: Pointer, options: ResolveOptions = {}): Resolved {
    return this.read(locate(this.#workspace, pointer), options);
  }

  read(target: Target, options: ResolveOptions = {}): Resolved {
    const { pointer, snapshot } = target;
    const { served, leftOut, outsideTextIncluded, ...reading } =
      target.type === "text"
        ? readText(target)
        : target.type === "cards"
          ? readCards(this.#workspace, target, options)
          : readDrawing(target, options.image);
    const link = this.linkOf(pointer);
    const version = pointer.kind === "passage" || target.type === "drawing" ? "" : ` version=${snapshot.version}`;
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
      const link = unlessRefused(() => this.linkOf(pointer)) ?? "";
      const kind = unlessRefused(() => this.#workspace.documents.find(pointer.path))?.kind;
      // A fence may take a whole board, though a link may not.
      const isWhole = pointer.kind === "whole" && (kind === "board" || kind === "drawing");
      const label = isWhole ? `Whole ${kind}` : documentName(pointer.path);
      return { pointer, link, label, excerpt: "", size: 0, failure: isWhole ? undefined : toFailure(error) };
    }
  }
}
