import { type ReactNode, useEffectEvent, useLayoutEffect, useRef } from "preact/compat";
import type { Point } from "../../model/board/geometry.ts";
import type { Drawing } from "../../model/drawing/drawing.ts";
import { drawingBox, drawingShapes } from "../../model/drawing/shapes.ts";
import { paintSvg } from "../../model/paint/svg.ts";
import { stopAll } from "../connection/transport.ts";
import type { Camera } from "../ui/camera.ts";
import { followInput } from "../ui/camera-input.ts";
import { watchSize } from "../ui/Resizer.tsx";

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
