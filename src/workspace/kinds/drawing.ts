import { firstLine } from "../../model/board/card.ts";
import {
  type Drawing,
  drawingFrames,
  drawingScope,
  drawingText,
  drawingTexts,
  parsingDrawing,
} from "../../model/drawing/drawing.ts";
import { documentName } from "../../model/kinds.ts";
import { counted } from "../../model/text.ts";
import { finish, type Work } from "../../model/work.ts";
import { drawingPassages } from "../passages/card-passages.ts";
import { auditElements } from "./audit.ts";
import { idsNamedBy, quoted } from "./card-text.ts";
import { Extent } from "./extent.ts";
import type { Handler, ReadContext, Reading } from "./kind.ts";
import { decodeUtf8, type Snapshot } from "./snapshot.ts";
import { textEditing } from "./text.ts";

type Scope = ReturnType<typeof drawingScope>;

const drawings = new WeakMap<Snapshot, Drawing>();

function* readingDrawing(snapshot: Snapshot): Work<Drawing> {
  const drawing = drawings.get(snapshot) ?? (yield* parsingDrawing(snapshot.text));
  drawings.set(snapshot, drawing);
  return drawing;
}

const drawingOf = (snapshot: Snapshot): Drawing => finish(readingDrawing(snapshot));

function readElements(drawing: Drawing, ids: Set<string>, scope: Scope, { image, pictures }: ReadContext): Reading {
  const { elements, allFrames, leftOut } = scope;
  const held = new Set(elements.map(({ id }) => id));
  const named = elements.filter(({ id }) => ids.has(id));
  const unusable = drawing.unusable.filter(({ frameId }) => held.has(String(frameId))).length;
  const picture = () => pictures.paintDrawing(drawing, elements);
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
    parts: [drawingText(elements), ...(image ? [{ picture }] : [])],
    seen: [],
    served: { elements: elements.length },
    leftOut: {
      elements: drawing.elements.length - elements.length - leftOut + drawing.unusable.length - unusable,
      crossingElements: leftOut,
      unusableElements: unusable,
    },
  };
}

export const drawingHandler: Handler = {
  decode: decodeUtf8,
  editing: textEditing,
  structure: { neededFor: ["whole", "cards"], reading: readingDrawing },

  find(snapshot, pointer) {
    const ids = idsNamedBy(pointer);
    const drawing = drawingOf(snapshot);
    const scope = drawingScope(drawing, ids);
    const read = (context: ReadContext) => readElements(drawing, new Set(ids), scope, context);
    return { snapshot, pointer, extent: Extent.ofItems(scope.elements), read };
  },

  audit: (snapshot, pointer, outgoing) => auditElements(drawingOf(snapshot), pointer, outgoing),

  readWhole(snapshot, extent, { linkOf }) {
    const frames = drawingFrames(drawingOf(snapshot))
      .filter(({ id }) => extent.hasId(id))
      .map(({ id, name }) => `- Frame${quoted(name)} ${linkOf({ kind: "cards", path: snapshot.path, ids: [id] })}`);
    if (frames.length === 0) return { text: "A drawing with no frames to read." };
    return { text: ["A drawing. Read its frames with link_read:", ...frames].join("\n") };
  },

  passages(snapshot, extent) {
    const drawing = drawingOf(snapshot);
    const elements = drawing.elements.filter(({ id }) => extent.hasId(id));
    return drawingPassages(documentName(snapshot.path), { ...drawing, elements });
  },

  passageAt(snapshot, spot) {
    const found = "card" in spot && drawingTexts(drawingOf(snapshot)).find(({ id }) => id === spot.card);
    return found ? { text: found.text, pointer: { kind: "cards", path: snapshot.path, ids: [found.id] } } : undefined;
  },
};
