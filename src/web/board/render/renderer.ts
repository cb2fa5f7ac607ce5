import { type Box, boundsOf, centreOf, inflate, overlaps, type Point } from "../../../model/board/geometry.ts";
import type { Card } from "../../../model/board/types.ts";
import { paintedBoundsOf } from "../../../model/paint/edges/shapes.ts";
import { READING_ZOOM } from "../../../model/paint/palette.ts";
import type { Viewport } from "../../../model/wire/documents.ts";
import type { BoardEditor } from "../editor.ts";
import { nearestFirst } from "../scene/hit-test.ts";
import { type BoardState, NOTHING } from "../state.ts";
import { BoardPainter, Pictures } from "./board-painter.ts";
import { CanvasLayer, type OnScreen } from "./canvas-layer.ts";

const MOST_MOUNTED = 300;
const MOUNTS_PER_FRAME = 4;
/** On screen: cards come into the DOM before they are seen, and leave well after, so that none flickers at the rim. */
const MOUNT_MARGIN = 160;
const UNMOUNT_MARGIN = 480;

/** The cards for the DOM on this frame, and whether more are to come. The list is the old one if nothing differs. */
function nextMounted(editor: BoardEditor, mayAdd: boolean): { mounted: Card[]; hasMore: boolean } {
  const { scene, camera, state } = editor;
  const { preview, editing } = state;
  const isNear = camera.zoom >= READING_ZOOM;
  const view = camera.view();
  const pinned = new Set([...state.playing, ...(editing?.part === "text" ? [editing.id] : [])]);
  const staying = inflate(view, UNMOUNT_MARGIN / camera.zoom);
  const cards = new Map<string, Card>();
  for (const card of scene.cardsOf([...state.mounted.map(({ id }) => id), ...pinned])) {
    const stays = isNear && (overlaps(staying, card) || preview?.hidden?.has(card.id));
    if (stays || pinned.has(card.id)) cards.set(card.id, card);
  }
  for (const card of preview?.cards ?? []) if (cards.has(card.id)) cards.set(card.id, card);

  let hasMore = false;
  if (isNear && mayAdd) {
    const nearby = scene.board.cardsIn(inflate(view, MOUNT_MARGIN / camera.zoom));
    const wanted = nearby.filter((card) => card.type !== "group" && !preview?.hidden?.has(card.id));
    const absent = wanted.filter(({ id }) => !cards.has(id));
    const room = Math.max(0, MOST_MOUNTED - cards.size);
    // A card that has just arrived goes first: somebody is waiting to see it.
    const queue = nearestFirst(absent, centreOf(view)).sort(
      (a, b) => Number(state.marks.has(b.id)) - Number(state.marks.has(a.id)),
    );
    for (const card of queue.slice(0, Math.min(room, MOUNTS_PER_FRAME))) cards.set(card.id, card);
    hasMore = Math.min(absent.length, room) > MOUNTS_PER_FRAME;
  }
  const mounted = [...cards.values()];
  const isSame = mounted.length === state.mounted.length && mounted.every((card, at) => card === state.mounted[at]);
  return { mounted: isSame ? state.mounted : mounted, hasMore };
}

/** Back to front. */
interface Layers {
  /** Every card and edge that is at rest. */
  board: HTMLCanvasElement;
  /** What a gesture bends or stretches. */
  live: HTMLCanvasElement;
  /** What a drag carries. */
  lifted: HTMLCanvasElement;
  /** The DOM of nearby cards. */
  cards: HTMLElement;
}

const LAYER_MARGIN = 360;
const REST_MS = 150;
/** Past this many items, painting everything is quicker than finding where they are. */
const MANY_ITEMS = 400;

/** The keys that are in one collection and not the other, or have another value there. */
function differing(a: ReadonlySet<string> | ReadonlyMap<string, unknown>, b: typeof a): string[] {
  if (a === b) return [];
  const valueIn = (from: typeof a, id: string) => ("get" in from ? from.get(id) : from.has(id));
  return [...a.keys(), ...b.keys()].filter((id) => valueIn(a, id) !== valueIn(b, id));
}

/** Draws an editor's board, at most once a frame and only when something has changed. */
export class Renderer {
  readonly #editor: BoardEditor;
  readonly #cards: HTMLElement;
  readonly #painter: BoardPainter;
  readonly #board: CanvasLayer;
  readonly #live: CanvasLayer;
  readonly #lifted: CanvasLayer;
  readonly #stops: (() => void)[];
  #drawn: BoardState;
  #frame?: number;
  #restTimer?: ReturnType<typeof setTimeout>;
  #lastZoom = 0;
  #isZooming = false;
  #carried: HTMLElement[] = [];
  #liveArea?: Box;

  constructor(editor: BoardEditor, layers: Layers) {
    const { camera, scene } = editor;
    const pictures = new Pictures(editor.path, {
      // Sizes that a zoom only passes through are not worth decoding.
      isWanted: (card) => !this.#isZooming && overlaps(inflate(camera.view(), (2 * LAYER_MARGIN) / camera.zoom), card),
      repaint: (card) => this.#invalidate(card && (scene.board.cards.get(card.id) ?? card)),
    });
    const painter = new BoardPainter(editor, pictures);
    this.#editor = editor;
    this.#cards = layers.cards;
    this.#painter = painter;
    this.#drawn = editor.state;
    this.#board = new CanvasLayer(layers.board, { margin: LAYER_MARGIN, opaque: true }, (...where) =>
      painter.paintBoard(...where, this.#isZooming),
    );
    this.#live = new CanvasLayer(layers.live, { margin: 0 }, (...where) =>
      painter.paintSome(...where, editor.state.preview?.cards, editor.state.preview?.edges),
    );
    this.#lifted = new CanvasLayer(layers.lifted, { margin: LAYER_MARGIN }, (...where) =>
      painter.paintSome(...where, editor.state.preview?.lifted?.cards, editor.state.preview?.lifted?.edges),
    );
    this.#stops = [
      scene.onChange((area) => this.#invalidate(area)),
      scene.onSketch((area) => this.#invalidate(area)),
      camera.subscribe(() => this.#followCamera()),
      editor.store.subscribe(() => this.#schedule()),
      () => pictures.close(),
    ];
    this.#schedule();
  }

  close(): void {
    for (const stop of this.#stops) stop();
    clearTimeout(this.#restTimer);
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    for (const layer of [this.#board, this.#live, this.#lifted]) layer.hide();
  }

  #invalidate(area: Box | undefined): void {
    this.#board.invalidate(area);
    this.#schedule();
  }

  #followCamera(): void {
    const { camera, state } = this.#editor;
    this.#schedule();
    if (!state.restingAt) return;
    this.#isZooming ||= camera.zoom !== this.#lastZoom;
    if (!state.isCameraMoving) this.#editor.set({ isCameraMoving: true });
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      if (this.#isZooming) this.#board.invalidate();
      this.#isZooming = false;
      this.#editor.set({ isCameraMoving: false, restingAt: camera.viewport });
    }, REST_MS);
  }

  #schedule(): void {
    this.#frame ??= requestAnimationFrame(() => {
      // Cleared afterwards, so that what a frame sets does not ask for another.
      const hasMore = this.#editor.state.restingAt && this.#draw();
      this.#frame = undefined;
      if (hasMore) this.#schedule();
    });
  }

  #draw(): boolean {
    const editor = this.#editor;
    const { state, camera } = editor;
    const { preview } = state;
    this.#invalidateByState(this.#drawn, state);
    this.#drawn = state;
    this.#lastZoom = camera.zoom;

    const screen = this.#screenShiftedBy({ x: 0, y: 0 });
    this.#board.show(screen);
    if (this.#liveArea) this.#live.show(screen, this.#liveArea);
    else this.#live.hide();
    const offset = preview?.offset ?? { x: 0, y: 0 };
    if (preview?.lifted) this.#lifted.show(this.#screenShiftedBy(offset), preview.lifted.bounds);
    else this.#lifted.hide();

    const { x, y, zoom } = screen.viewport;
    this.#cards.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    // The hint keeps cards from being drawn anew at each step of a zoom; dropping it then makes them sharp.
    this.#cards.style.willChange = this.#isZooming || this.#isSharp(zoom) ? "transform" : "";
    for (const element of this.#carried) element.style.translate = `${offset.x}px ${offset.y}px`;

    const { mounted, hasMore } = nextMounted(editor, !this.#isZooming);
    if (mounted !== state.mounted) editor.set({ mounted });
    return hasMore || !this.#cards.style.willChange;
  }

  #sharpAt = 0;

  /** Whether the cards were already drawn at this zoom. Asking records that they now are. */
  #isSharp(zoom: number): boolean {
    const isSharp = zoom === this.#sharpAt;
    this.#sharpAt = zoom;
    return isSharp;
  }

  /** On whole device pixels, or every line and letter would blur. */
  #screenShiftedBy(offset: Point): OnScreen {
    const { viewport, width, height, zoom } = this.#editor.camera;
    const snap = (at: number) => Math.round(at * window.devicePixelRatio) / window.devicePixelRatio;
    const shown: Viewport = { x: snap(viewport.x + offset.x * zoom), y: snap(viewport.y + offset.y * zoom), zoom };
    return { viewport: shown, width, height, isZooming: this.#isZooming };
  }

  #invalidateByState(before: BoardState, now: BoardState): void {
    if (now.theme !== before.theme) {
      this.#painter.followTheme();
      this.#board.invalidate();
    }
    const restyled = [
      ...differing(before.selection, now.selection),
      ...differing(before.marks, now.marks),
      ...differing(before.preview?.hidden ?? NOTHING, now.preview?.hidden ?? NOTHING),
    ];
    const area = restyled.length > MANY_ITEMS ? undefined : this.#editor.scene.areaOf(restyled);
    if (area || restyled.length > MANY_ITEMS) this.#board.invalidate(area);
    if (now.preview === before.preview) return;

    if (this.#liveArea) this.#live.invalidate(this.#liveArea);
    const { cards = [], edges = [], lifted } = now.preview ?? {};
    this.#liveArea = boundsOf([...cards, ...edges.map((routed) => paintedBoundsOf(routed))]);
    if (this.#liveArea) this.#live.invalidate(this.#liveArea);
    if (lifted !== before.preview?.lifted) this.#carry((lifted && now.preview?.hidden) ?? NOTHING);
  }

  #carry(ids: ReadonlySet<string>): void {
    this.#lifted.invalidate();
    for (const element of this.#carried) {
      element.style.translate = "";
      delete element.dataset.carried;
    }
    const elements = this.#cards.querySelectorAll<HTMLElement>("[data-card-id]");
    this.#carried = [...elements].filter((element) => ids.has(element.dataset.cardId ?? ""));
    for (const element of this.#carried) element.dataset.carried = "";
  }
}
