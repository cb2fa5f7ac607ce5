import { type Box, boundsOf, inflate, overlaps, type Point } from "../../../model/board/geometry.ts";
import { paintedBoundsOf } from "../../../model/paint/edges/shapes.ts";
import type { Viewport } from "../../../model/wire/documents.ts";
import type { BoardEditor } from "../editor.ts";
import { type BoardState, NOTHING } from "../state.ts";
import { BoardPainter, Pictures } from "./board-painter.ts";
import { CanvasLayer, type OnScreen } from "./canvas-layer.ts";
import { BareCards, nextMounted } from "./mounting.ts";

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

const LAYER_MARGIN = 200;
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
  readonly #bare: BareCards;
  readonly #painter: BoardPainter;
  readonly #board: CanvasLayer;
  readonly #live: CanvasLayer;
  readonly #lifted: CanvasLayer;
  readonly #stops: (() => void)[];
  #drawn: BoardState;
  #frame?: number;
  #restTimer?: ReturnType<typeof setTimeout>;
  #lastZoom = 0;
  #lastView?: Box;
  #isZooming = false;
  #carried: HTMLElement[] = [];
  #liveArea?: Box;

  constructor(editor: BoardEditor, layers: Layers) {
    const { camera, scene } = editor;
    const pictures = new Pictures(editor.path, {
      // Sizes that a zoom only passes through are not worth decoding.
      isWanted: (card) => !this.#isZooming && overlaps(inflate(camera.view(), (3 * LAYER_MARGIN) / camera.zoom), card),
      repaint: (card) => this.#invalidate(card && (scene.board.cards.get(card.id) ?? card)),
    });
    this.#bare = new BareCards(editor);
    const painter = new BoardPainter(editor, pictures, this.#bare);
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
    if (area) this.#board.invalidate(area);
    else this.#invalidateAll();
    this.#schedule();
  }

  #invalidateAll(): void {
    this.#board.invalidate();
    this.#bare.clear();
  }

  #followCamera(): void {
    const { camera, state } = this.#editor;
    this.#schedule();
    if (!state.restingAt) return;
    this.#isZooming ||= camera.zoom !== this.#lastZoom;
    if (!state.isCameraMoving) this.#editor.set({ isCameraMoving: true });
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      if (this.#isZooming) this.#invalidateAll();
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

    // The elements follow within this frame, and what they cover need not be painted.
    const { mounted, hasMore } = nextMounted(editor, !this.#isZooming, this.#lastView);
    this.#lastView = camera.view();
    if (mounted !== state.mounted) editor.set({ mounted });
    const exposed = boundsOf(this.#bare.takeExposed());
    if (exposed) this.#invalidate(this.#isZooming ? undefined : exposed);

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

    return hasMore || !this.#cards.style.willChange;
  }

  #sharpAt?: number;

  /** Whether the cards were last drawn at no other zoom. Asking records that they now are at this one. */
  #isSharp(zoom: number): boolean {
    const isSharp = zoom === (this.#sharpAt ?? zoom);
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
