import type { TargetedPointerEvent } from "preact";
import { useEffect, useRef } from "preact/compat";
import type { Board } from "../../../model/board/board.ts";
import { anchorOf, sidesOf } from "../../../model/board/edge-route.ts";
import { type Box, centreOf, contains, distanceBetween } from "../../../model/board/geometry.ts";
import { layeredShapes } from "../../../model/paint/board-shapes.ts";
import type { Palette } from "../../../model/paint/palette.ts";
import type { Shape } from "../../../model/paint/shape.ts";
import { stopAll } from "../../connection/transport.ts";
import { useBoard, useEditor } from "../editor.ts";
import { contextOf, paintCanvas } from "../paint-canvas.ts";

const MAP = { width: 176, height: 116, padding: 8 };
/** A burst of changes, such as typing, repaints the map once. */
const REPAINT_DELAY_MS = 250;
/** More would only grey the map. */
const MOST_EDGES = 1000;

/** The map's own viewport: the board fitted into it. */
function mapping(bounds: Box) {
  const room = (side: "width" | "height") => (MAP[side] - 2 * MAP.padding) / bounds[side];
  const zoom = Math.min(room("width"), room("height"), 0.08);
  const centre = centreOf(bounds);
  return { x: MAP.width / 2 - centre.x * zoom, y: MAP.height / 2 - centre.y * zoom, zoom };
}

/** Straight, since routing them all would cost more than the board's own picture. Those under two pixels are left out. */
function edgeLines({ cards, edges }: Board, zoom: number, palette: Palette): Shape[] {
  const lines: Shape[] = [];
  for (const edge of edges.values()) {
    const [from, to] = [cards.get(edge.fromNode), cards.get(edge.toNode)];
    if (!from || !to) continue;
    const [fromSide, toSide] = sidesOf(edge, from, to);
    const [start, end] = [anchorOf(from, fromSide), anchorOf(to, toSide)];
    if (distanceBetween(start, end) * zoom < 2) continue;
    const paint = { stroke: palette.tint(edge.color).line, strokeWidth: 0.5 / zoom };
    if (lines.push({ type: "curve", start, startControl: start, endControl: end, end, ...paint }) > MOST_EDGES)
      return [];
  }
  return lines;
}

/** Shown while some of the board is out of view. */
export function Minimap() {
  const { scene, camera } = useEditor();
  const isWanted = useBoard((state) => state.showsMinimap);
  const revision = useBoard((state) => state.revision);
  useBoard((state) => state.restingAt);
  const bounds = scene.bounds();
  return isWanted && bounds && !contains(camera.view(), bounds) && <BoardMap revision={revision} />;
}

function BoardMap({ revision }: { revision: number }) {
  const editor = useEditor();
  const { scene, camera } = editor;
  const canvas = useRef<HTMLCanvasElement>(null);
  const viewBox = useRef<HTMLDivElement>(null);
  const painted = useRef<ReturnType<typeof mapping>>(undefined);
  const theme = useBoard((state) => state.theme);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the scene lives outside Preact, and these say when it looks different
  useEffect(() => {
    const showView = () => {
      if (!painted.current || !viewBox.current) return;
      const { x, y, zoom } = painted.current;
      const view = camera.view();
      const { style } = viewBox.current;
      style.transform = `translate(${view.x * zoom + x}px, ${view.y * zoom + y}px)`;
      style.width = `${Math.max(4, view.width * zoom)}px`;
      style.height = `${Math.max(4, view.height * zoom)}px`;
    };
    const paint = () => {
      const bounds = scene.bounds();
      if (!canvas.current || !bounds) return;
      painted.current = mapping(bounds);
      const { x, y, zoom } = painted.current;
      const ratio = window.devicePixelRatio;
      Object.assign(canvas.current, { width: MAP.width * ratio, height: MAP.height * ratio });
      const context = contextOf(canvas.current);
      context.setTransform(zoom * ratio, 0, 0, zoom * ratio, x * ratio, y * ratio);
      const shapes = layeredShapes([...scene.board.cards.values()], [], {
        ...editor.look(zoom),
        hasPicture: () => false,
        isCovered: () => true,
      });
      const boxes = shapes.filter((shape) => shape.type === "box" && !(shape.radius && !shape.stroke));
      paintCanvas(context, [...edgeLines(scene.board, zoom, editor.look(zoom).palette), ...boxes], () => undefined);
      showView();
    };
    // The first picture shares a frame with the board's.
    const timer = painted.current && setTimeout(paint, REPAINT_DELAY_MS);
    if (!timer) paint();
    return stopAll(camera.subscribe(showView), () => clearTimeout(timer));
  }, [editor, revision, theme]);

  const steer = (event: TargetedPointerEvent<HTMLElement>) => {
    if (!painted.current || event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { x, y, zoom } = painted.current;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    camera.jumpTo(camera.centeredOn({ x: (event.clientX - left - x) / zoom, y: (event.clientY - top - y) / zoom }));
  };
  return (
    <div
      role="img"
      aria-label="Minimap"
      className="floating absolute bottom-3 left-3 @max-xl:hidden cursor-pointer touch-none overflow-clip contain-strict"
      style={{ width: MAP.width, height: MAP.height }}
      onPointerDown={steer}
      onPointerMove={steer}
    >
      <canvas ref={canvas} className="size-full" />
      <div
        ref={viewBox}
        className="absolute top-0 left-0 rounded-xs border border-selected bg-selected/10 will-change-transform"
      />
    </div>
  );
}
