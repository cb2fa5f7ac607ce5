import { type Box, boundsOf, boxAt, centreOf, type Point, rounded } from "./board/geometry.ts";

/** Drawn over a region as part of a remark, in the region's own units. An arrow runs from its first point to its last. */
export interface Mark {
  type: "arrow" | "stroke";
  points: Point[];
}

export const MOST_MARKS = 100;
export const MOST_MARK_POINTS = 2000;

export const markWidth = ({ width, height }: Box): number => Math.max(2, Math.max(width, height) / 200);

export function describeMark({ type, points }: Mark): string {
  const { x, y } = rounded(centreOf(boundsOf((type === "arrow" ? points.slice(-1) : points).map(boxAt)) ?? NOWHERE));
  return `${type === "arrow" ? "an arrow to" : "a line around"} ${x}, ${y}`;
}

const NOWHERE = boxAt({ x: 0, y: 0 });
const HEAD = { widths: 6, angle: Math.PI / 7 };

function pathOf({ type, points }: Mark, width: number): string {
  const line = (through: Point[]) => `M${through.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
  const [from, to] = [points[0], points.at(-1)];
  if (type === "stroke" || !from || !to) return line(points);
  const back = Math.atan2(from.y - to.y, from.x - to.x);
  const barb = (turn: number) => ({
    x: to.x + Math.cos(back + turn) * width * HEAD.widths,
    y: to.y + Math.sin(back + turn) * width * HEAD.widths,
  });
  return line([from, to]) + line([barb(-HEAD.angle), to, barb(HEAD.angle)]);
}

/** The lines that draw a region's marks, for the app and for agents alike. A white rim shows them on any colour. */
export function markLines(marks: Mark[], box: Box): { d: string; stroke: string; strokeWidth: number }[] {
  const width = markWidth(box);
  const d = marks.map((mark) => pathOf(mark, width)).join("");
  return [
    { d, stroke: "#ffffff", strokeWidth: width * 1.8 },
    { d, stroke: "#ff1f5a", strokeWidth: width },
  ];
}
