import { type ReactNode, useEffectEvent, useLayoutEffect, useRef } from "react";
import { distanceBetween, type Point } from "../../model/board/geometry.ts";
import type { Drawing } from "../../model/drawing/drawing.ts";
import { drawingBox, drawingShapes } from "../../model/drawing/shapes.ts";
import { paintSvg } from "../../model/paint/svg.ts";
import { stopAll } from "../connection/transport.ts";
import type { Camera } from "../ui/camera.ts";
import { watchSize } from "../ui/Resizer.tsx";

const DRAG_PIXELS = 5;
const KEY_PIXELS = 80;
const KEY_STEPS = new Map([
  ["ArrowLeft", [1, 0]],
  ["ArrowRight", [-1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

/** Drag, wheel, pinch and arrow keys move the camera. A press that does not travel is a click on the drawing. */
function followInput(
  surface: HTMLElement,
  camera: Camera,
  onClick: (point: Point, event: PointerEvent) => void,
): () => void {
  const stop = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(name: K, handle: (event: HTMLElementEventMap[K]) => void) =>
    surface.addEventListener(name, handle, { signal: stop.signal, passive: false });
  const pointOf = (event: MouseEvent): Point => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const down = new Map<number, Point>();
  let isClick = false;

  on("pointerdown", (event) => {
    if (event.button > 1) return;
    surface.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pointOf(event));
    isClick = down.size === 1 && event.button === 0;
  });
  on("pointermove", (event) => {
    const [from, to] = [down.get(event.pointerId), pointOf(event)];
    if (!from || (isClick && distanceBetween(from, to) < DRAG_PIXELS)) return;
    isClick = false;
    const before = [...down.values()];
    down.set(event.pointerId, to);
    camera.followDrag(before, [...down.values()]);
  });
  on("pointerup", (event) => {
    if (down.delete(event.pointerId) && isClick) onClick(camera.toBoard(pointOf(event)), event);
  });
  on("pointercancel", (event) => down.delete(event.pointerId));
  on("wheel", (event) => camera.followWheel(event, pointOf(event)));
  on("keydown", (event) => {
    const [dx, dy] = KEY_STEPS.get(event.key) ?? [];
    if (dx !== undefined && dy !== undefined) camera.panBy(dx * KEY_PIXELS, dy * KEY_PIXELS);
  });
  return () => stop.abort();
}

const SETTLE_MS = 150;

interface DrawingSurfaceProps {
  drawing: Drawing;
  camera: Camera;
  onClick(point: Point, event: PointerEvent): void;
  /** Drawn over the picture, in its coordinates. */
  children: ReactNode;
}

/** The painter escapes every word and checks every colour, so the picture holds nothing but shapes (A5). */
function pictureOf(drawing: Drawing): Element {
  const box = drawingBox(drawing.elements);
  const svg = paintSvg(drawingShapes(drawing, drawing.elements), { box, imageUrl: (id) => drawing.images.get(id) });
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  Object.assign(picture.style, { left: `${box.x}px`, top: `${box.y}px` });
  return picture;
}

export function DrawingSurface({ drawing, camera, onClick, children }: DrawingSurfaceProps) {
  const surface = useRef<HTMLDivElement>(null);
  const paper = useRef<HTMLDivElement>(null);
  const click = useEffectEvent(onClick);
  const showAll = useEffectEvent(() => camera.jumpTo(camera.fitting(drawingBox(drawing.elements))));

  useLayoutEffect(() => paper.current?.replaceChildren(pictureOf(drawing)), [drawing]);

  useLayoutEffect(() => {
    const element = surface.current;
    if (!element) return;
    let settle: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = camera.subscribe(() => {
      const { x, y, zoom } = camera.viewport;
      for (const layer of element.querySelectorAll<HTMLElement>(".drawing-layer")) {
        layer.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
      }
      element.dataset.moving = "";
      clearTimeout(settle);
      settle = setTimeout(() => delete element.dataset.moving, SETTLE_MS);
    });
    const measure = () => camera.resize(element.clientWidth, element.clientHeight);

    measure();
    showAll();
    return stopAll(unsubscribe, watchSize(element, measure), followInput(element, camera, click));
  }, [camera]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys pan it
    <div ref={surface} role="application" aria-label="Drawing, read-only" tabIndex={0} className="pannable cursor-grab">
      <div className="drawing-paper" style={{ background: drawing.background }}>
        <div ref={paper} className="drawing-layer" />
      </div>
      <div className="drawing-layer">{children}</div>
    </div>
  );
}
