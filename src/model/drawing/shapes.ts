import {
  type Box,
  boundsOf,
  boxAt,
  centreOf,
  contains,
  distanceBetween,
  inflate,
  type Point,
} from "../board/geometry.ts";
import { clipText, textWidth, wrapText } from "../board/text-layout.ts";
import type { Shape } from "../paint/shape.ts";
import type { Drawing } from "./drawing.ts";
import { type DrawingElement, elementBox, isFrame, pointsOf, uprightBox } from "./element.ts";
import { clipsAmong, shownBoxes } from "./frames.ts";
import { labelOf } from "./label.ts";

const FRAME_INK = "#868e96";
const FRAME_NAME_SIZE = 14;
const MARGIN = 32;

const withLabels = (elements: readonly DrawingElement[]) =>
  elements.flatMap((element) => [element, labelOf(element) ?? []].flat());

/** The box that a picture of these elements needs, with room for frame names and arrowheads. */
export const drawingBox = (elements: readonly DrawingElement[]): Box =>
  inflate(
    boundsOf(shownBoxes(withLabels(elements)).map(({ box }) => box)) ?? { x: 0, y: 0, width: 0, height: 0 },
    MARGIN,
  );

/** Clean lines in place of Excalidraw's sketchy ones. An image's `source` is its key in `drawing.images`. */
export function drawingShapes(drawing: Drawing, elements: readonly DrawingElement[]): Shape[] {
  const arrows = new Set(elements.flatMap(({ id, points }) => (points.length > 0 ? id : [])));
  const clipOf = clipsAmong(elements);
  return withLabels(elements).flatMap((element) => {
    // Most members lie well inside their frame, and a clip for each would only slow the picture.
    const frame = clipOf(element);
    const clip = frame && !contains(frame, inflate(elementBox(element), element.strokeWidth + 8)) ? frame : undefined;
    const onLine = element.containerId !== undefined && arrows.has(element.containerId);
    const backing: Shape[] = onLine
      ? [{ type: "box", ...inflate(uprightBox(element), 3), fill: drawing.background }]
      : [];
    const rotate = element.angle ? { angle: element.angle, ...centreOf(uprightBox(element)) } : undefined;
    return [...backing, ...uprightShapes(element)].map((shape) => {
      const opacity = element.opacity * (shape.opacity ?? 1);
      return { ...shape, rotate, clip, opacity: opacity < 1 ? opacity : undefined };
    });
  });
}

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const polyline = (points: Point[]) => `M${points.map(at).join("L")}`;

function penOf({ stroke, strokeWidth, strokeStyle }: DrawingElement) {
  const dash =
    strokeStyle === "dashed" ? [8, 8 + strokeWidth] : strokeStyle === "dotted" ? [1.5, 6 + strokeWidth] : undefined;
  return { stroke: stroke === "transparent" ? undefined : stroke, strokeWidth, dash };
}

/** Hatching is shown as a pale fill. */
function filled(outline: Shape, element: DrawingElement): Shape[] {
  const stroked = { ...outline, ...penOf(element) };
  if (element.background === "transparent") return [stroked];
  const fill = element.background;
  return element.isSolid ? [{ ...stroked, fill }] : [{ ...outline, fill, opacity: 0.45 }, stroked];
}

function uprightShapes(element: DrawingElement): Shape[] {
  const box = uprightBox(element);
  const { x, y, width, height } = box;
  if (isFrame(element)) {
    const text = clipText((element.name ?? "Frame").replaceAll("\n", " "), Math.max(width, 80), {
      size: FRAME_NAME_SIZE,
    });
    return [
      {
        type: "box",
        ...box,
        stroke: "#bbbbbb",
        strokeWidth: 1.5,
        ...(element.isMarker ? { dash: [8, 6] } : { radius: 8 }),
      },
      { type: "text", text, x, y: y - 7, size: FRAME_NAME_SIZE, fill: FRAME_INK },
    ];
  }
  if (element.type === "text") return textShapes(element, box);
  if (element.type === "image") return [{ type: "image", source: element.fileId ?? "", ...box }];
  if (element.points.length > 0) return lineShapes(element);
  if (element.type === "ellipse") return filled({ type: "ellipse", ...box }, element);
  if (element.type === "diamond") {
    const centre = centreOf(box);
    const corners = [
      { ...centre, y },
      { ...centre, x: x + width },
      { ...centre, y: y + height },
      { ...centre, x },
    ];
    return filled({ type: "path", d: `${polyline(corners)}Z` }, element);
  }
  const radius = element.isRounded ? Math.min(32, Math.min(width, height) / 4) : 0;
  const shapes = filled({ type: "box", ...box, radius }, element);
  if (element.type === "rectangle") return shapes;
  const text = clipText(element.link ?? element.type, width - 16, { size: 14 });
  return [...shapes, { type: "text", text, ...centreOf(box), size: 14, align: "middle", fill: FRAME_INK }];
}

function textShapes(element: DrawingElement, box: Box): Shape[] {
  const font = { size: element.fontSize, mono: element.isMono };
  const text = element.text ?? "";
  const lines =
    element.wrapped?.split("\n") ?? (element.containerId ? wrapText(text, box.width * 1.15, font) : text.split("\n"));
  // Our font is not the one that the text was measured in. Shrink it a little where it would leave its box.
  const widest = lines.reduce((most, line) => Math.max(most, textWidth(line, font)), 1);
  const size = font.size * Math.min(1, Math.max(0.8, (box.width * 1.08) / widest));
  const align = element.textAlign === "center" ? "middle" : element.textAlign === "right" ? "end" : "start";
  const x = box.x + box.width * { start: 0, middle: 0.5, end: 1 }[align];
  const step = element.fontSize * element.lineHeight;
  return lines.map((line, row) => {
    const y = box.y + step * (row + 0.5) + size * 0.35;
    return { type: "text", text: line, x, y, size, mono: font.mono, align, fill: element.stroke };
  });
}

/** A curve through every point. */
function spline(points: Point[]): string {
  const curves = points.slice(1).map((end, index) => {
    const start = points[index] ?? end;
    const [before, after] = [points[index - 1] ?? start, points[index + 2] ?? end];
    const leaving = { x: start.x + (end.x - before.x) / 6, y: start.y + (end.y - before.y) / 6 };
    const arriving = { x: end.x - (after.x - start.x) / 6, y: end.y - (after.y - start.y) / 6 };
    return `C${at(leaving)} ${at(arriving)} ${at(end)}`;
  });
  return polyline(points.slice(0, 1)) + curves.join("");
}

function lineShapes(element: DrawingElement): Shape[] {
  const points = pointsOf(element);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return [];
  const d = points.length === 1 ? polyline([first, first]) : element.isRounded ? spline(points) : polyline(points);
  const isLoop = element.type !== "arrow" && points.length > 2 && distanceBetween(last, first) < 8;
  const pen = { ...element, strokeWidth: element.strokeWidth * (element.type === "freedraw" ? 2 : 1) };
  return [
    ...filled({ type: "path", d }, isLoop ? pen : { ...pen, background: "transparent" }),
    ...arrowhead(element, element.startArrowhead, first, points[1]),
    ...arrowhead(element, element.endArrowhead, last, points.at(-2)),
  ];
}

function arrowhead(element: DrawingElement, kind: string | undefined, tip: Point, from?: Point): Shape[] {
  const distance = from ? distanceBetween(tip, from) : 0;
  if (!kind || !from || distance === 0) return [];
  const length = Math.min(12 + 2 * element.strokeWidth, distance / 2);
  const [dx, dy] = [((from.x - tip.x) / distance) * length, ((from.y - tip.y) / distance) * length];
  const point = (back: number, aside: number) => ({
    x: tip.x + dx * back - dy * aside,
    y: tip.y + dy * back + dx * aside,
  });
  const pen = { ...penOf(element), dash: undefined };
  const solid = { ...pen, fill: kind.endsWith("_outline") ? "#ffffff" : pen.stroke };
  if (/^(dot|circle)/.test(kind)) return [{ type: "ellipse", ...inflate(boxAt(tip), length / 3), ...solid }];
  if (kind === "bar") return [{ type: "path", d: polyline([point(0, 0.5), point(0, -0.5)]), ...pen }];
  if (kind.startsWith("diamond")) {
    return [{ type: "path", d: `${polyline([tip, point(0.7, 0.4), point(1.4, 0), point(0.7, -0.4)])}Z`, ...solid }];
  }
  const wings = polyline([point(1, 0.42), tip, point(1, -0.42)]);
  return [
    kind.startsWith("triangle") ? { type: "path", d: `${wings}Z`, ...solid } : { type: "path", d: wings, ...pen },
  ];
}
