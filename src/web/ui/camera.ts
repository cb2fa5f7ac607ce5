import { type Box, boxBetween, centreOf, contains, distanceBetween, type Point } from "../../model/board/geometry.ts";
import { browserSignal } from "../../model/signal.ts";
import type { Viewport } from "../../model/wire/documents.ts";

const MIN_ZOOM = 0.002;
const MAX_ZOOM = 4;
const GLIDE_MS = 220;
const WHEEL_LINE_PIXELS = 20;
/** How much one press of Zoom in magnifies. */
const ZOOM_STEP = 1.4;

/** A trackpad's pinch arrives as a wheel with Ctrl held. */
export const isZoomWheel = (event: WheelEvent): boolean => event.ctrlKey || event.metaKey;

const clampZoom = (zoom: number) => Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom));

/** Where a board or a drawing sits in its pane: its point `p` is at `p * zoom + (x, y)` on screen. */
export class Camera {
  viewport: Viewport = { x: 0, y: 0, zoom: 1 };
  width = 0;
  height = 0;
  #glide = 0;
  readonly #moved = browserSignal();
  readonly subscribe = this.#moved.on;

  get zoom(): number {
    return this.viewport.zoom;
  }

  /** The part of the board that is on screen. */
  view(): Box {
    return { ...this.toBoard({ x: 0, y: 0 }), width: this.width / this.zoom, height: this.height / this.zoom };
  }

  toBoard(point: Point): Point {
    const { x, y, zoom } = this.viewport;
    return { x: (point.x - x) / zoom, y: (point.y - y) / zoom };
  }

  toScreen(point: Point): Point {
    const { x, y, zoom } = this.viewport;
    return { x: point.x * zoom + x, y: point.y * zoom + y };
  }

  boxOnScreen(box: Box): Box {
    return { ...this.toScreen(box), width: box.width * this.zoom, height: box.height * this.zoom };
  }

  resize(width: number, height: number): void {
    this.width = width;
    this.height = height;
    this.#show({ ...this.viewport });
  }

  jumpTo(viewport: Viewport): void {
    cancelAnimationFrame(this.#glide);
    this.#show({ ...viewport, zoom: clampZoom(viewport.zoom) });
  }

  panBy(dx: number, dy: number): void {
    this.jumpTo({ x: this.viewport.x + dx, y: this.viewport.y + dy, zoom: this.zoom });
  }

  /** Keeps the board still under `pivot`, a point on screen. */
  zoomBy(factor: number, pivot: Point): void {
    const zoom = clampZoom(this.zoom * factor);
    const held = this.toBoard(pivot);
    this.jumpTo({ x: pivot.x - held.x * zoom, y: pivot.y - held.y * zoom, zoom });
  }

  /** Pans, or zooms about `pivot`, a point on screen. */
  followWheel(event: WheelEvent, pivot: Point): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    // A mouse's notch is ten times a pinch's step; capping it makes both feel right.
    if (isZoomWheel(event)) this.zoomBy(Math.exp(-Math.max(-22, Math.min(22, dy)) / 100), pivot);
    else if (event.shiftKey && dx === 0) this.panBy(-dy, 0);
    else this.panBy(-dx, -dy);
  }

  /** Keeps the content under one or two pointers that moved on screen, so that two also zoom. */
  followDrag([a0, b0 = a0]: (Point | undefined)[], [a1, b1 = a1]: (Point | undefined)[]): void {
    if (!a0 || !b0 || !a1 || !b1) return;
    const [from, to] = [centreOf(boxBetween(a0, b0)), centreOf(boxBetween(a1, b1))];
    this.panBy(to.x - from.x, to.y - from.y);
    if (distanceBetween(a0, b0) > 0) this.zoomBy(distanceBetween(a1, b1) / distanceBetween(a0, b0), to);
  }

  centeredOn(point: Point, zoom = this.zoom): Viewport {
    return { x: this.width / 2 - point.x * zoom, y: this.height / 2 - point.y * zoom, zoom };
  }

  /** Shows all of `box`, with room around it for the toolbars. */
  fitting(box: Box, maxZoom = 1): Viewport {
    const width = this.width - 2 * Math.min(32, this.width / 10);
    const height = this.height - 2 * Math.min(60, this.height / 10);
    const zoom = Math.min(width / box.width, height / box.height, maxZoom);
    return this.centeredOn(centreOf(box), clampZoom(zoom || 1));
  }

  glideToZoom(zoom: number): void {
    this.glideTo(this.centeredOn(centreOf(this.view()), clampZoom(zoom)));
  }

  readonly zoomIn = (): void => this.glideToZoom(this.zoom * ZOOM_STEP);
  readonly zoomOut = (): void => this.glideToZoom(this.zoom / ZOOM_STEP);

  glideToFit(box: Box | undefined, maxZoom?: number): void {
    if (box) this.glideTo(this.fitting(box, maxZoom));
  }

  /** Moves only if `box` is not already in full view at `minZoom` or closer. */
  bringIntoView(box: Box, minZoom = 0): void {
    const target = this.fitting(box, this.zoom < minZoom ? 1 : this.zoom);
    if (!contains(this.view(), box) || target.zoom > this.zoom) this.glideTo(target);
  }

  glideTo(target: Viewport): void {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.jumpTo(target);
      return;
    }
    cancelAnimationFrame(this.#glide);
    const from = this.viewport;
    const startedAt = performance.now();
    const step = () => {
      const time = Math.min(1, (performance.now() - startedAt) / GLIDE_MS);
      const eased = 1 - (1 - time) ** 3;
      const zoom = from.zoom * (target.zoom / from.zoom) ** eased;
      // Moving in step with the zoom keeps every point of the board on a straight line.
      const share = Math.abs(target.zoom - from.zoom) < 1e-6 ? eased : (zoom - from.zoom) / (target.zoom - from.zoom);
      const between = { x: from.x + (target.x - from.x) * share, y: from.y + (target.y - from.y) * share, zoom };
      if (time < 1) this.#glide = requestAnimationFrame(step);
      this.#show(time < 1 ? between : target);
    };
    this.#glide = requestAnimationFrame(step);
  }

  #show(viewport: Viewport): void {
    this.viewport = viewport;
    this.#moved.emit();
  }
}
