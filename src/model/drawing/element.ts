import { type Box, boundsOf, boxAt, boxBetween, centreOf, type Point, type Size } from "../board/geometry.ts";
import { textWidth } from "../board/text-layout.ts";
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
  /** As it was typed. On a shape, the words of its `label`. */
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
  verticalAlign?: string;
  /** The colour of its words. */
  ink: string;
  /** A frame of Obsidian's that only marks an area. */
  isMarker: boolean;
  /** A frame that hides what its members have beyond it. */
  clips: boolean;
}

const MONO_FAMILIES: unknown[] = [3, 8];

const words = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

const amount = (value: unknown, usual = 0): number => (POSITION.holds(numberIn(value)) ? Number(value) : usual);

const idIn = (record: unknown, key: string) => (isRecord(record) ? words(record[key]) : undefined);

const LABELLED = ["rectangle", "ellipse", "diamond", "arrow", "line"];

export function textSize(text: string, style: Pick<DrawingElement, "fontSize" | "isMono" | "lineHeight">): Size {
  const lines = text.split("\n");
  const font = { size: style.fontSize, mono: style.isMono };
  const width = lines.reduce((most, line) => Math.max(most, textWidth(line, font)), 0);
  return { width, height: lines.length * style.fontSize * style.lineHeight };
}

/**
 * Undefined for what is deleted or has no id. It also reads the short form that Excalidraw's MCP servers write, with a
 * `label` in place of bound text, `start` and `end` in place of bindings, and sizes left out.
 */
export function readElement(raw: unknown): DrawingElement | undefined {
  if (!isRecord(raw) || raw.isDeleted) return undefined;
  const [id, type] = [words(raw.id), words(raw.type)];
  if (!id || !type) return undefined;
  const isText = type === "text";
  const straight =
    type === "arrow" || type === "line"
      ? [
          [0, 0],
          [amount(raw.width, 100), raw.height],
        ]
      : [];
  const points = Array.isArray(raw.points) ? raw.points.filter(Array.isArray) : straight;
  const label = !LABELLED.includes(type) ? {} : isRecord(raw.label) ? raw.label : { text: raw.label };
  const typed: Record<string, unknown> = isText ? raw : label;
  const text = words(typed.originalText) ?? words(typed.text);
  const font = {
    fontSize: Math.max(1, amount(typed.fontSize, 20)),
    lineHeight: Math.max(0.5, amount(typed.lineHeight, 1.25)),
    isMono: MONO_FAMILIES.includes(typed.fontFamily),
  };
  const lacksSize = text !== undefined && (raw.width === undefined || raw.height === undefined);
  const needed = lacksSize ? textSize(text, font) : { width: 0, height: 0 };
  const growth = isText ? 1 : type === "rectangle" ? 1.3 : 2.3;
  const stroke = words(raw.strokeColor) ?? "#1e1e1e";
  const isMarker = type === "frame" && raw.frameRole === "marker";
  return {
    id,
    type,
    x: amount(raw.x),
    y: amount(raw.y),
    width: amount(raw.width, needed.width * growth),
    height: amount(raw.height, needed.height * growth),
    angle: amount(raw.angle),
    frameId: words(raw.frameId),
    containerId: isText ? words(raw.containerId) : undefined,
    text,
    wrapped: isText ? words(raw.text) : undefined,
    name: words(raw.name),
    link: words(raw.link),
    fileId: words(raw.fileId),
    startId: idIn(raw.startBinding, "elementId") ?? idIn(raw.start, "id"),
    endId: idIn(raw.endBinding, "elementId") ?? idIn(raw.end, "id"),
    startArrowhead: words(raw.startArrowhead),
    endArrowhead: raw.endArrowhead === undefined && type === "arrow" ? "arrow" : words(raw.endArrowhead),
    points: points.map(([x, y]) => ({ x: amount(x), y: amount(y) })),
    stroke,
    background: words(raw.backgroundColor) ?? "transparent",
    isSolid: (raw.fillStyle ?? "solid") === "solid",
    strokeWidth: Math.abs(amount(raw.strokeWidth, 2)),
    strokeStyle: words(raw.strokeStyle),
    opacity: Math.min(1, Math.max(0, amount(raw.opacity, 100) / 100)),
    isRounded: Boolean(raw.roundness) || raw.strokeSharpness === "round",
    ...font,
    textAlign: words(typed.textAlign) ?? (isText ? undefined : "center"),
    verticalAlign: words(typed.verticalAlign),
    ink: words(typed.strokeColor) ?? (stroke === "transparent" ? "#1e1e1e" : stroke),
    isMarker,
    clips: !isMarker,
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
