import { readingOrder } from "../board/board.ts";
import { counted } from "../text.ts";
import { type DrawingElement, elementBox, isFrame } from "./element.ts";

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
  const byFrame = Map.groupBy(
    elements.filter((element) => !isFrame(element) && !known(element.containerId)),
    ({ frameId }) => (frameId !== undefined && frameIds.has(frameId) ? frameId : undefined),
  );
  const sections = frames.map((frame) => [
    `Frame${frame.name ? ` "${frame.name}"` : ""} id=${frame.id}`,
    ...describe(byFrame.get(frame.id) ?? []),
  ]);
  const loose = describe(byFrame.get(undefined) ?? []);
  if (loose.length > 0) sections.push(frames.length > 0 ? ["In none of these frames:", ...loose] : loose);
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}
