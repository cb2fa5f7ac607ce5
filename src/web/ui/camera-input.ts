import { distanceBetween, type Point } from "../../model/board/geometry.ts";
import type { Camera } from "./camera.ts";

const DRAG_PIXELS = 5;
/** What lies on the surface and takes a press for itself. */
const OWN_INPUT = "button, [data-region-tool]";
const KEY_PIXELS = 80;
const KEY_STEPS = new Map([
  ["ArrowLeft", [1, 0]],
  ["ArrowRight", [-1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

/** Drag, wheel, pinch and arrow keys move the camera. A press that does not travel is a click. */
export function followInput(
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
    const isTaken = event.button === 0 && event.target instanceof Element && event.target.closest(OWN_INPUT);
    if (event.button > 1 || isTaken) return;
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
