import { type Box, boundsOf, boxAt, boxBetween, centreOf, type Point } from "../board/geometry.ts";
import { numberIn, POSITION } from "../board/types.ts";
import { isRecord } from "../json/parse.ts";

/** An Excalidraw element, with every value checked or replaced by its default. */
export interface DrawingElement extends Box {
  id: string;
  type: string;
  angle: number;
  /** For bound text, the frame of its container. */
  frameId?: string;
  containerId?: string;
  /** As it was typed. */
  text?: string;
  /** As Excalidraw wrapped it; absent when the text was edited outside the scene. */
  wrapped?: string;
  name?: string;
  link?: string;
  fileId?: string;
  /** What a line's ends are bound to. */
  startId?: string;
  endId?: string;
  startArrowhead?: string;
  endArrowhead?: string;
  /** From the element's `x` and `y`. */
  points: Point[];
  stroke: string;
  background: string;
  isSolid: boolean;
  strokeWidth: number;
  strokeStyle?: string;
  opacity: number;
  isRounded: boolean;
  fontSize: number;
  lineHeight: number;
  isMono: boolean;
  textAlign?: string;
}

const MONO_FAMILIES: unknown[] = [3, 8];

const words = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

const amount = (value: unknown, usual = 0): number => (POSITION.holds(numberIn(value)) ? Number(value) : usual);

const boundTo = (binding: unknown) => (isRecord(binding) ? words(binding.elementId) : undefined);

/** Undefined for what is deleted or has no id. */
export function readElement(raw: unknown): DrawingElement | undefined {
  if (!isRecord(raw) || raw.isDeleted) return undefined;
  const [id, type] = [words(raw.id), words(raw.type)];
  if (!id || !type) return undefined;
  const isText = type === "text";
  const points = Array.isArray(raw.points) ? raw.points.filter(Array.isArray) : [];
  return {
    id,
    type,
    x: amount(raw.x),
    y: amount(raw.y),
    width: amount(raw.width),
    height: amount(raw.height),
    angle: amount(raw.angle),
    frameId: words(raw.frameId),
    containerId: isText ? words(raw.containerId) : undefined,
    text: isText ? (words(raw.originalText) ?? words(raw.text)) : undefined,
    wrapped: isText ? words(raw.text) : undefined,
    name: words(raw.name),
    link: words(raw.link),
    fileId: words(raw.fileId),
    startId: boundTo(raw.startBinding),
    endId: boundTo(raw.endBinding),
    startArrowhead: words(raw.startArrowhead),
    endArrowhead: raw.endArrowhead === undefined && type === "arrow" ? "arrow" : words(raw.endArrowhead),
    points: points.map(([x, y]) => ({ x: amount(x), y: amount(y) })),
    stroke: words(raw.strokeColor) ?? "#1e1e1e",
    background: words(raw.backgroundColor) ?? "transparent",
    isSolid: (raw.fillStyle ?? "solid") === "solid",
    strokeWidth: Math.abs(amount(raw.strokeWidth, 2)),
    strokeStyle: words(raw.strokeStyle),
    opacity: Math.min(1, Math.max(0, amount(raw.opacity, 100) / 100)),
    isRounded: Boolean(raw.roundness) || raw.strokeSharpness === "round",
    fontSize: Math.max(1, amount(raw.fontSize, 20)),
    lineHeight: Math.max(0.5, amount(raw.lineHeight, 1.25)),
    isMono: MONO_FAMILIES.includes(raw.fontFamily),
    textAlign: words(raw.textAlign),
  };
}

export const isFrame = ({ type }: DrawingElement): boolean => type === "frame" || type === "magicframe";

export const pointsOf = ({ x, y, points }: DrawingElement): Point[] =>
  points.map((point) => ({ x: x + point.x, y: y + point.y }));

/** Before it is turned. A line's points may lie left of or above its `x` and `y`, and sizes may be negative. */
export function uprightBox(element: DrawingElement): Box {
  const { x, y, width, height } = element;
  return boundsOf(pointsOf(element).map(boxAt)) ?? boxBetween({ x, y }, { x: x + width, y: y + height });
}

/** The room that the element takes on the sheet. */
export function elementBox(element: DrawingElement): Box {
  const box = uprightBox(element);
  if (element.angle === 0) return box;
  const [sine, cosine] = [Math.abs(Math.sin(element.angle)), Math.abs(Math.cos(element.angle))];
  const [width, height] = [box.width * cosine + box.height * sine, box.width * sine + box.height * cosine];
  const centre = centreOf(box);
  return { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
}
