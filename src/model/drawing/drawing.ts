import { readingOrder } from "../board/board.ts";
import { areaOf, type Box, boundsOf, overlaps } from "../board/geometry.ts";
import { Refusal } from "../errors.ts";
import { isRecord, parseJson } from "../json/parse.ts";
import { LIMITS } from "../limits.ts";
import { NEW_LINK } from "../pointer.ts";
import { counted } from "../text.ts";
import { finish, type Work } from "../work.ts";
import { type DrawingElement, elementBox, isFrame, readElement } from "./element.ts";
import { markerContents } from "./frames.ts";
import { readObsidianDrawing, textElements } from "./obsidian.ts";

export type { DrawingElement } from "./element.ts";

export interface Drawing {
  /** Live elements, back to front. */
  elements: DrawingElement[];
  /** Live ones that lack an id or a type, as they are in the file. */
  unusable: Record<string, unknown>[];
  /** Data URLs by file id. A drawing never makes us load anything. */
  images: Map<string, string>;
  background: string;
}

const ELEMENTS_TO_A_PAUSE = 200;

export const parseDrawing = (text: string): Drawing => finish(parsingDrawing(text));

export function* parsingDrawing(text: string): Work<Drawing> {
  if (text.length > LIMITS.boardBytes) {
    throw new Refusal("TOO_LARGE", `The drawing is over the limit of ${LIMITS.boardBytes / 2 ** 20} MB.`);
  }
  const isMarkdown = /^\uFEFF?\s*(---|#|%%|==)/.test(text);
  const { scene, notes } = isMarkdown ? readObsidianDrawing(text) : { scene: text, notes: "" };
  const data = /\S/.test(scene) ? parseJson(scene, "The drawing") : {};
  const raws = isRecord(data) ? (data.elements ?? []) : undefined;
  if (!isRecord(data) || !Array.isArray(raws)) {
    throw new Refusal("UNREADABLE", 'The file is not an Excalidraw drawing: it has no list of "elements".');
  }
  const unusable: Drawing["unusable"] = [];
  const elements: DrawingElement[] = [];
  for (const [index, raw] of raws.entries()) {
    if (index % ELEMENTS_TO_A_PAUSE === 0) yield;
    const element = readElement(raw);
    if (element) elements.push(element);
    else if (isRecord(raw) && !raw.isDeleted) unusable.push(raw);
  }
  if (elements.length > LIMITS.boardCards) {
    throw new Refusal(
      "TOO_LARGE",
      `The drawing has ${elements.length} elements, and the limit is ${LIMITS.boardCards}.`,
    );
  }
  const texts = textElements(notes, new Set(raws.map((raw) => raw?.id)));
  const byId = new Map(elements.map((element) => [element.id, element]));
  const settings = isRecord(data.appState) ? data.appState : {};
  const framing = isRecord(settings.frameRendering) ? settings.frameRendering : {};
  for (const element of elements) {
    element.clips &&= framing.enabled !== false && framing.clip !== false;
    const container = element.containerId === undefined ? undefined : byId.get(element.containerId);
    if (container && container.type !== "text" && !isFrame(container)) element.frameId = container.frameId;
    else element.containerId = undefined;
    // Once Excalidraw has made bound text of a label, that text is what the person edits.
    if (container && element.containerId) container.text = undefined;
    const edited = element.type === "text" ? texts.get(element.id) : undefined;
    if (edited !== undefined && edited !== element.text) Object.assign(element, { text: edited, wrapped: undefined });
  }
  const background = settings.viewBackgroundColor;
  const isColor = typeof background === "string" && /^#([\da-f]{3}){1,2}$/i.test(background);
  return { elements, unusable, images: imagesOf(data.files), background: isColor ? background : "#ffffff" };
}

function imagesOf(files: unknown): Map<string, string> {
  const images = new Map<string, string>();
  for (const [id, file] of Object.entries(isRecord(files) ? files : {})) {
    const url = isRecord(file) ? file.dataURL : undefined;
    if (typeof url === "string" && /^data:image\/[\w.+-]+;base64,/.test(url)) images.set(id, url);
  }
  return images;
}

export interface DrawingFrame {
  id: string;
  /** Empty when the frame has none. */
  name: string;
  box: Box;
  count: number;
}

/** In reading order. */
export function drawingFrames({ elements }: Drawing): DrawingFrame[] {
  const members = Map.groupBy(elements, (element) => element.frameId);
  const marked = markerContents(elements);
  const frames = elements.filter(isFrame).map((frame) => ({ ...elementBox(frame), frame }));
  return readingOrder(frames).map(({ frame, ...box }) => ({
    id: frame.id,
    name: frame.name ?? "",
    box,
    count: new Set([...(members.get(frame.id) ?? []), ...marked(frame)]).size,
  }));
}

/**
 * The elements with these ids, the live elements that name one of them as their frame, and the text bound to any of
 * those (P3); for a marker frame, what lies wholly inside. `leftOut` counts
 * others that lie across a named frame or are tied to a member.
 */
export function drawingScope(
  { elements }: Drawing,
  ids: readonly string[],
): { elements: DrawingElement[]; allFrames: boolean; leftOut: number } {
  const byId = Map.groupBy(elements, (element) => element.id);
  const only = (id: string) => (byId.get(id)?.length === 1 ? byId.get(id)?.[0] : undefined);
  const named = ids.map((id) => {
    const element = only(id);
    if (element) return element;
    const cause = `The drawing has ${byId.has(id) ? "several elements with the id" : "no frame or element"} "${id.slice(0, 80)}".`;
    throw new Refusal("FRAME_SCOPE_UNAVAILABLE", cause, NEW_LINK);
  });
  if (named.length === 0) {
    throw new Refusal("FRAME_SCOPE_UNAVAILABLE", "The link names no frame.", "Ask the person to copy a frame's link.");
  }

  const inFrame = Map.groupBy(elements, (element) => element.frameId);
  const boundTo = Map.groupBy(elements, (element) => element.containerId);
  const members = new Set(named);
  for (const member of members) {
    // With a repeated id there is no telling whose followers they are, so they stay out (P2).
    if (!only(member.id)) continue;
    for (const follower of (isFrame(member) ? inFrame : boundTo).get(member.id) ?? []) {
      if (follower.containerId === undefined || only(follower.containerId)) members.add(follower);
    }
  }

  for (const inside of named.flatMap(markerContents(elements))) members.add(inside);

  const frames = named.filter(isFrame).map(elementBox);
  const reach = boundsOf(frames);
  const isMember = (id?: string) => id !== undefined && byId.get(id)?.some((element) => members.has(element));
  const liesAcross = (box: Box) => reach && overlaps(box, reach) && frames.some((frame) => overlaps(frame, box));
  const leftOut = elements.filter(
    (other) =>
      !members.has(other) && (isMember(other.startId) || isMember(other.endId) || liesAcross(elementBox(other))),
  );
  return {
    elements: elements.filter((element) => members.has(element)),
    allFrames: named.every(isFrame),
    leftOut: leftOut.length,
  };
}

/** Every text and frame name, by the id that a link to it would hold. */
export const drawingTexts = ({ elements }: Drawing): { id: string; text: string }[] =>
  elements.flatMap((element) => {
    const text = isFrame(element) ? element.name : element.text;
    return text ? { id: element.id, text } : [];
  });

const NOUNS = new Map([
  ["freedraw", "pen stroke"],
  ["embeddable", "embed"],
  ["iframe", "embed"],
]);
const nounOf = ({ type }: DrawingElement) => NOUNS.get(type) ?? type;

const inReadingOrder = (elements: DrawingElement[]) =>
  readingOrder(elements.map((element) => ({ ...elementBox(element), element }))).map(({ element }) => element);

/** These elements for a model, frame by frame. It names no element beyond them, not even by id. */
export function drawingText(elements: readonly DrawingElement[]): string {
  const ids = new Set(elements.map(({ id }) => id));
  const known = (id?: string) => (id !== undefined && ids.has(id) ? id : undefined);
  const labels = Map.groupBy(elements, (element) => known(element.containerId));
  const isConnector = (element: DrawingElement) => (known(element.startId) ?? known(element.endId)) !== undefined;
  const ends = new Set(elements.flatMap((element) => [element.startId, element.endId]));

  const wordsOf = (element: DrawingElement): string =>
    [element, ...(labels.get(element.id) ?? [])]
      .flatMap(({ text, link }) => [text, link && `<${link}>`])
      .filter(Boolean)
      .join(" ")
      .replaceAll("\n", "\n  ");

  const describe = (members: DrawingElement[]): string[] => {
    const lines: string[] = [];
    const connections: string[] = [];
    const wordless: DrawingElement[] = [];
    for (const element of inReadingOrder(members)) {
      const words = wordsOf(element);
      const tail = words ? `: ${words}` : "";
      if (isConnector(element)) {
        const sign = `${element.startArrowhead ? "<" : ""}-${element.endArrowhead ? ">" : element.startArrowhead ? "" : "-"}`;
        connections.push(
          `- ${known(element.startId) ?? "(elsewhere)"} ${sign} ${known(element.endId) ?? "(elsewhere)"}${tail}`,
        );
      } else if (words || ends.has(element.id)) lines.push(`- id=${element.id} ${nounOf(element)}${tail}`);
      else wordless.push(element);
    }
    const counts = [...Map.groupBy(wordless, nounOf)].map(([noun, alike]) => counted(alike.length, noun));
    if (counts.length > 0) lines.push(`Without words: ${counts.join(", ")}`);
    return connections.length > 0 ? [...lines, "Connections:", ...connections] : lines;
  };

  const frames = inReadingOrder(elements.filter(isFrame));
  const frameIds = new Set(frames.map(({ id }) => id));
  const marked = markerContents(elements);
  // Largest first, so that where markers nest the smallest has the last word.
  const markers = frames.toSorted((a, b) => areaOf(elementBox(b)) - areaOf(elementBox(a)));
  const markerOf = new Map<DrawingElement, string>();
  for (const marker of markers) for (const inside of marked(marker)) markerOf.set(inside, marker.id);
  const byFrame = Map.groupBy(
    elements.filter((element) => !isFrame(element) && !known(element.containerId)),
    (element) => (frameIds.has(element.frameId ?? "") ? element.frameId : markerOf.get(element)),
  );
  const sections = frames.map((frame) => [
    `Frame${frame.name ? ` "${frame.name}"` : ""} id=${frame.id}`,
    ...describe(byFrame.get(frame.id) ?? []),
  ]);
  const loose = describe(byFrame.get(undefined) ?? []);
  if (loose.length > 0) sections.push(frames.length > 0 ? ["In none of these frames:", ...loose] : loose);
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}
