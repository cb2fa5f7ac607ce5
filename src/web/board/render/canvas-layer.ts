import {
  type Box,
  boundsOf,
  centreOf,
  contains,
  inflate,
  overlapOf,
  type Point,
} from "../../../model/board/geometry.ts";
import type { Viewport } from "../../../model/wire/documents.ts";
import { contextOf } from "../paint-canvas.ts";

/** Paints all that touches `area`. The context is clipped to it, and takes board coordinates. */
type PaintArea = (context: CanvasRenderingContext2D, area: Box, zoom: number) => void;

export interface OnScreen {
  viewport: Viewport;
  width: number;
  height: number;
  /** While the zoom is changing, a stretched picture will do. */
  isZooming: boolean;
}

/** How far a picture may be stretched before it is painted again. */
const MOST_MAGNIFICATION = 2;
const DRAFT = { margin: 100, lead: 1.7 };
/** The share of the margin behind a pan that goes ahead of it. */
const PAN_LEAD = 0.8;
/** On screen: room for content to grow before its canvas must. */
const CONTENT_SLACK = 48;

const viewOf = ({ viewport: { x, y, zoom }, width, height }: OnScreen): Box => ({
  x: -x / zoom,
  y: -y / zoom,
  width: width / zoom,
  height: height / zoom,
});

/** How far beyond an item's box its labels, arrowheads and marks may reach. */
const bleedAt = (zoom: number): number => Math.max(36, 26 / zoom);

function toPixels(box: Box, scale: number): Box {
  const x = Math.floor(box.x * scale);
  const y = Math.floor(box.y * scale);
  const width = Math.ceil((box.x + box.width) * scale) - x;
  return { x, y, width, height: Math.ceil((box.y + box.height) * scale) - y };
}

/**
 * A canvas that reaches past the pane and follows the camera by CSS transform, so that most frames paint nothing. It
 * paints what a change touched, the strips that a pan uncovers, and everything once the zoom has moved on.
 */
export class CanvasLayer {
  readonly #canvas: HTMLCanvasElement;
  readonly #context: CanvasRenderingContext2D;
  readonly #margin: number;
  readonly #paint: PaintArea;
  /** What the canvas holds: `pixels` is in board units times `zoom * ratio`. */
  #held?: { pixels: Box; zoom: number; ratio: number };
  #stale?: Box;
  /** It outlasts what is held, to tell which way a zoom is going. */
  #paintedZoom = 0;
  #shownAt?: Viewport;

  constructor(canvas: HTMLCanvasElement, { margin, opaque }: { margin: number; opaque?: boolean }, paint: PaintArea) {
    this.#canvas = canvas;
    this.#context = contextOf(canvas, !opaque);
    this.#margin = margin;
    this.#paint = paint;
    // The browser may take a hidden tab's pixels away.
    canvas.addEventListener("contextrestored", () => this.invalidate());
  }

  /** Without an area, everything. */
  invalidate(area?: Box): void {
    if (area) this.#stale = boundsOf(this.#stale ? [this.#stale, area] : [area]);
    else this.#held = undefined;
  }

  /** Also frees its pixels. */
  hide(): void {
    if (this.#canvas.hidden) return;
    this.#canvas.hidden = true;
    this.#canvas.width = this.#canvas.height = 1;
    this.#held = undefined;
  }

  /** `content` holds all that the painter draws; given it, the canvas is little larger than it must be. */
  show(screen: OnScreen, content?: Box): void {
    const { x, y, zoom } = screen.viewport;
    const limit = content && inflate(content, bleedAt(zoom));
    const needed = limit ? overlapOf(viewOf(screen), limit) : viewOf(screen);
    if (!needed) {
      this.hide();
      return;
    }
    if (!this.#holds(needed, screen)) this.#cover(screen, limit);
    this.#shownAt = screen.viewport;
    if (!this.#held) return;
    const { pixels, zoom: heldZoom, ratio } = this.#held;
    if (this.#stale) this.#repaint(toPixels(inflate(this.#stale, bleedAt(heldZoom)), heldZoom * ratio));
    this.#stale = undefined;
    const stretch = zoom / heldZoom / ratio;
    this.#canvas.style.transform = `translate(${x + pixels.x * stretch}px, ${y + pixels.y * stretch}px) scale(${stretch})`;
    if (this.#canvas.hidden) this.#canvas.hidden = false;
  }

  #holds(needed: Box, { viewport, isZooming }: OnScreen): boolean {
    if (!this.#held) return false;
    const { pixels, zoom, ratio } = this.#held;
    const isExact = zoom === viewport.zoom && ratio === window.devicePixelRatio;
    const isSharpEnough = isZooming ? viewport.zoom / zoom < MOST_MAGNIFICATION : isExact;
    return isSharpEnough && contains(pixels, toPixels(needed, zoom * ratio));
  }

  #cover(screen: OnScreen, limit: Box | undefined): void {
    const { viewport, width, height, isZooming } = screen;
    // A picture that a zoom will soon discard is small and coarse, and is painted for where the zoom is heading.
    const isWidening = isZooming && viewport.zoom < this.#paintedZoom;
    const zoom = isWidening ? viewport.zoom / DRAFT.lead : viewport.zoom;
    const ratio = isZooming ? 1 : window.devicePixelRatio;
    // The first picture is waited for, and a margin would nearly double its pixels. The first pan brings it.
    const isFirst = this.#paintedZoom === 0 && !limit;
    const margin = isFirst ? 0 : isZooming ? Math.min(this.#margin, DRAFT.margin) : this.#margin;
    const centre = centreOf(viewOf(screen));
    const ahead = isZooming ? { x: 0, y: 0 } : this.#leadFor(viewport, margin);
    // A size that does not depend on where the view is lets a pan keep the pixels that it has.
    const around = {
      x: Math.floor((centre.x * zoom + ahead.x - width / 2 - margin) * ratio) - 1,
      y: Math.floor((centre.y * zoom + ahead.y - height / 2 - margin) * ratio) - 1,
      width: Math.ceil((width + 2 * margin) * ratio) + 3,
      height: Math.ceil((height + 2 * margin) * ratio) + 3,
    };
    const room = limit && toPixels(inflate(limit, CONTENT_SLACK / zoom), zoom * ratio);
    this.#moveTo((room && overlapOf(around, room)) ?? around, zoom, ratio);
  }

  /** A pan gets most of the margin ahead of it. Without a GPU, every frame costs a copy of the whole canvas. */
  #leadFor({ x, y, zoom }: Viewport, margin: number): Point {
    const [dx, dy] = this.#shownAt?.zoom === zoom ? [this.#shownAt.x - x, this.#shownAt.y - y] : [0, 0];
    const scale = (PAN_LEAD * margin) / (Math.max(Math.abs(dx), Math.abs(dy)) || 1);
    return { x: dx * scale, y: dy * scale };
  }

  #moveTo(pixels: Box, zoom: number, ratio: number): void {
    const canvas = this.#canvas;
    const old = this.#held;
    const isSameSize = canvas.width === pixels.width && canvas.height === pixels.height;
    const kept = isSameSize && old?.zoom === zoom && old.ratio === ratio && overlapOf(old.pixels, pixels);
    this.#held = { pixels, zoom, ratio };
    this.#paintedZoom = zoom;
    if (!isSameSize) [canvas.width, canvas.height] = [pixels.width, pixels.height];
    if (!kept) {
      this.#stale = undefined;
      this.#repaint(pixels);
      return;
    }
    this.#context.globalCompositeOperation = "copy";
    this.#context.drawImage(canvas, old.pixels.x - pixels.x, old.pixels.y - pixels.y);
    this.#context.globalCompositeOperation = "source-over";
    const stripX = kept.x > pixels.x ? pixels.x : kept.x + kept.width;
    const stripY = kept.y > pixels.y ? pixels.y : kept.y + kept.height;
    this.#repaint({ ...pixels, x: stripX, width: pixels.width - kept.width });
    this.#repaint({ ...kept, y: stripY, height: pixels.height - kept.height });
  }

  #repaint(wanted: Box): void {
    const part = this.#held && overlapOf(wanted, this.#held.pixels);
    if (!part || !this.#held) return;
    const { pixels, zoom, ratio } = this.#held;
    const scale = zoom * ratio;
    const context = this.#context;
    context.save();
    context.translate(-pixels.x, -pixels.y);
    context.beginPath();
    context.rect(part.x, part.y, part.width, part.height);
    context.clip();
    if (context.getContextAttributes().alpha) context.clearRect(part.x, part.y, part.width, part.height);
    context.scale(scale, scale);
    const area = { x: part.x / scale, y: part.y / scale, width: part.width / scale, height: part.height / scale };
    this.#paint(context, inflate(area, bleedAt(zoom)), zoom);
    context.restore();
  }
}
