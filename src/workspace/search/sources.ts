import type { Board } from "../../model/board/board.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { type Drawing, drawingTexts, parseDrawing } from "../../model/drawing/drawing.ts";
import { unlessRefused } from "../../model/errors.ts";
import { documentName, kindOfPath } from "../../model/kinds.ts";
import type { Pointer } from "../../model/pointer.ts";
import { passageOf } from "../../model/pointer.ts";
import type { Range } from "../../model/text.ts";
import { joinRanges } from "../../model/text.ts";
import type { SearchHit } from "../../model/wire/search.ts";
import type { Workspace } from "../workspace.ts";
import { boardPassages, cardText, drawingPassages } from "./card-passages.ts";
import { pagePassages } from "./page-passages.ts";
import { digestOf, type Located, type Passage, type Spot } from "./passage.ts";
import { snippetOf } from "./snippet.ts";

/** Part of a document, as a fence names it. A frame's members are among the ids. */
export type Part = { path: DocumentPath; version: Version; range: Range } | { path: DocumentPath; ids: string[] };

/** A document as it is today. */
interface Source {
  at(spot: Spot): { text: string; pointer: Pointer } | undefined;
  /** With parts, the passages that the document would have if it held nothing else. */
  passages(parts?: Part[]): Passage[];
}

const idsOf = (parts: Part[]) => new Set(parts.flatMap((part) => ("ids" in part ? part.ids : [])));

function textSource(path: DocumentPath, version: Version, plain: string): Source {
  const passagesIn = ({ from, to }: Range) =>
    pagePassages(documentName(path), plain.slice(from, to)).map(({ spot, ...passage }) => ({
      ...passage,
      spot: { from: from + spot.from, to: from + spot.to },
    }));
  return {
    at: (spot) =>
      "from" in spot
        ? { text: plain.slice(spot.from, spot.to), pointer: passageOf(path, version, plain, spot) }
        : undefined,
    passages(parts = [{ path, version, range: { from: 0, to: plain.length } }]) {
      // A range means nothing in another version.
      const ranges = parts.flatMap((part) => ("range" in part && part.version === version ? part.range : []));
      return joinRanges(ranges).flatMap(passagesIn);
    },
  };
}

function boardSource(path: DocumentPath, board: Board): Source {
  return {
    at(spot) {
      const card = "card" in spot && board.cards.get(spot.card);
      if (card) return { text: cardText(card), pointer: { kind: "cards", path, ids: [card.id] } };
      const edge = "edge" in spot && board.edges.get(spot.edge);
      if (!edge) return undefined;
      const ids = [...new Set([edge.fromNode, edge.toNode])];
      return { text: edge.label ?? "", pointer: { kind: "cards", path, ids } };
    },
    passages(parts) {
      const ids = parts && idsOf(parts);
      const isIn = (id: string) => !ids || ids.has(id);
      const { cards, edges } = board.toData();
      return boardPassages(documentName(path), {
        cards: cards.filter((card) => isIn(card.id)),
        edges: edges.filter((edge) => isIn(edge.fromNode) && isIn(edge.toNode)),
      });
    },
  };
}

function drawingSource(path: DocumentPath, drawing: Drawing): Source {
  const texts = new Map(drawingTexts(drawing).map(({ id, text }) => [id, text]));
  return {
    at(spot) {
      const text = "card" in spot && texts.get(spot.card);
      return text ? { text, pointer: { kind: "cards", path, ids: [spot.card] } } : undefined;
    },
    passages(parts) {
      const ids = parts && idsOf(parts);
      const elements = drawing.elements.filter(({ id }) => !ids || ids.has(id));
      return drawingPassages(documentName(path), { ...drawing, elements });
    },
  };
}

/**
 * Reads documents for one answer. Every hit is made from today's text, through `documents`, so its version is one that
 * history can follow, and nothing that the index or LightRAG remembers is ever shown.
 */
export class Sources {
  readonly #workspace: Workspace;
  readonly #read = new Map<DocumentPath, Source | undefined>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  passages(path: DocumentPath, parts?: Part[]): Passage[] {
    return this.#sourceOf(path)?.passages(parts) ?? [];
  }

  /** Undefined if the document no longer has that text in that place. */
  hitAt({ path, spot, headings, digest }: Located, phrases: string[]): SearchHit | undefined {
    const found = this.#sourceOf(path)?.at(spot);
    if (!found || digestOf(found.text) !== digest) return undefined;
    return { pointer: found.pointer, headings, ...snippetOf(found.text, phrases) };
  }

  #sourceOf(path: DocumentPath): Source | undefined {
    if (!this.#read.has(path)) {
      this.#read.set(
        path,
        unlessRefused(() => this.#open(path)),
      );
    }
    return this.#read.get(path);
  }

  #open(path: DocumentPath): Source | undefined {
    const { access, documents } = this.#workspace;
    // It has become a symlink since it was listed.
    if (access.locate(path, { agent: false }).path !== path) return undefined;
    if (kindOfPath(path) === "board") return boardSource(path, documents.readBoard(path).board);
    const { kind, version, text, plain } = documents.read(path);
    return kind === "drawing" ? drawingSource(path, parseDrawing(text)) : textSource(path, version, plain);
  }
}
