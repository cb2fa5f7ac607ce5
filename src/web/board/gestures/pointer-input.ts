import { boxAt, contains, distanceBetween, inflate, type Point } from "../../../model/board/geometry.ts";
import { isZoomWheel } from "../../ui/camera.ts";
import type { BoardEditor } from "../editor.ts";
import { hitAt } from "../scene/hit-test.ts";
import type { Gesture, Keys } from "../state.ts";
import { aimMenuAt, doubleClickAt, type Press, pressAt } from "./press.ts";

/** Parts of a card that take the pointer for themselves. */
const OWN_INPUT = "[data-own-input], a[href], button, input, textarea, select, summary, audio";
const DRAG_PIXELS = { mouse: 4, touch: 9 };
/** A drag this near the pane's rim pans the board. */
const RIM_PIXELS = 20;
/** A card stays hovered this far outside it, where its handles are. */
const HOVER_PIXELS = 24;

const isAimedAt = (event: Event, selector: string) =>
  event.target instanceof Element && event.target.closest(selector) !== null;

/** Whether the wheel is over a selected card that has more to show. */
function scrollsCard(event: WheelEvent): boolean {
  const body = event.target instanceof Element && event.target.closest("[data-selected] > .card-body");
  return !!body && body.scrollHeight > body.clientHeight + 1 && Math.abs(event.deltaY) > Math.abs(event.deltaX);
}

/** Turns the mouse, trackpad, pen and fingers into gestures. */
export class PointerInput {
  readonly #editor: BoardEditor;
  readonly #surface: HTMLElement;
  readonly #stop = new AbortController();
  /** The pointers that are down, and where they are in the pane. */
  readonly #down = new Map<number, Point>();
  #press?: Press & { at: Point };
  #drag?: Gesture | "pan";
  #keys: Keys = { shiftKey: false, altKey: false, ctrlKey: false, metaKey: false };
  #rimFrame = 0;
  /** Measuring the pane on each event would force a layout, so it is measured when the pointer comes or presses. */
  #origin?: DOMRect;

  constructor(editor: BoardEditor, surface: HTMLElement) {
    this.#editor = editor;
    this.#surface = surface;
    const { signal } = this.#stop;
    const on = <K extends keyof HTMLElementEventMap>(name: K, handle: (event: HTMLElementEventMap[K]) => void) =>
      surface.addEventListener(name, handle, { signal, passive: false });
    on("pointerdown", (event) => this.#onDown(event));
    on("pointermove", (event) => this.#onMove(event));
    on("pointerup", (event) => this.#onUp(event));
    on("pointercancel", () => this.cancel());
    on("pointerleave", () => this.#onLeave());
    on("wheel", (event) => this.#onWheel(event));
    on("dblclick", (event) => isAimedAt(event, `${OWN_INPUT}, video`) || doubleClickAt(editor, this.boardPoint(event)));
    on("contextmenu", (event) => this.#onMenu(event));
    on("dragstart", (event) => isAimedAt(event, "[data-own-input]") || event.preventDefault());
    // A middle click would otherwise scroll, or paste.
    for (const name of ["mousedown", "mouseup"] as const) {
      on(name, (event) => event.button === 1 && !isAimedAt(event, OWN_INPUT) && event.preventDefault());
    }
    const unsubscribe = editor.camera.subscribe(() => this.#continueGesture());
    signal.addEventListener("abort", unsubscribe);
  }

  close(): void {
    this.cancel();
    this.#stop.abort();
  }

  boardPoint(event: MouseEvent): Point {
    this.#origin = undefined;
    return this.#editor.camera.toBoard(this.#panePoint(event));
  }

  /** Ends a drag with no edit. Says whether there was one. */
  cancel(): boolean {
    const wasDragging = this.#drag !== undefined;
    cancelAnimationFrame(this.#rimFrame);
    this.#down.clear();
    this.#press = this.#drag = undefined;
    delete this.#surface.dataset.dragging;
    if (this.#editor.state.preview) this.#editor.set({ preview: undefined });
    return wasDragging;
  }

  #panePoint(event: MouseEvent): Point {
    this.#origin ??= this.#surface.getBoundingClientRect();
    return { x: event.clientX - this.#origin.left, y: event.clientY - this.#origin.top };
  }

  #onDown(event: PointerEvent): void {
    if (event.button > 1 || isAimedAt(event, OWN_INPUT)) return;
    const point = this.boardPoint(event);
    const at = this.#panePoint(event);
    this.#editor.pointerAt = at;
    if (event.isPrimary) this.cancel();
    this.#down.set(event.pointerId, at);
    if (this.#down.size > 1) {
      // A second finger turns whatever the first began into a pinch.
      this.#editor.set({ preview: undefined });
      this.#press = undefined;
      this.#drag = "pan";
      return;
    }
    if (event.button === 0) {
      // Taking the focus first lets a name that is being typed save itself.
      this.#editor.focus();
      this.#editor.stopEditing();
    }
    this.#press = { ...pressAt(this.#editor, event, point), at };
  }

  #onMove(event: PointerEvent): void {
    const at = this.#panePoint(event);
    this.#editor.pointerAt = at;
    this.#keys = event;
    if (event.buttons === 0) {
      // The button may have come up outside the pane.
      if (this.#down.size > 0) this.cancel();
      this.#hover(at);
    }
    if (!this.#down.has(event.pointerId)) return;
    if (this.#press) {
      if (distanceBetween(at, this.#press.at) < DRAG_PIXELS[event.pointerType === "touch" ? "touch" : "mouse"]) return;
      this.#startDrag(this.#press, event.pointerId);
    }
    const before = [...this.#down.values()];
    this.#down.set(event.pointerId, at);
    if (this.#drag === "pan") this.#editor.camera.followDrag(before, [...this.#down.values()]);
    else {
      this.#continueGesture();
      this.#panAtRim();
    }
  }

  #startDrag(press: Press, pointerId: number): void {
    this.#press = undefined;
    this.#drag = press.drag();
    this.#surface.setPointerCapture(pointerId);
    this.#surface.dataset.dragging = this.#drag === "pan" ? "pan" : "gesture";
  }

  #continueGesture(): void {
    const [at] = this.#down.values();
    if (at && typeof this.#drag === "object") this.#drag.move(this.#editor.camera.toBoard(at), this.#keys);
  }

  /** Pans on every frame for as long as a drag is at the pane's rim. */
  #panAtRim(): void {
    cancelAnimationFrame(this.#rimFrame);
    const { camera } = this.#editor;
    const [at] = this.#down.values();
    if (!at || typeof this.#drag !== "object") return;
    const depth = (gap: number) => Math.min(RIM_PIXELS, Math.max(0, RIM_PIXELS - gap));
    const dx = depth(at.x) - depth(camera.width - at.x);
    const dy = depth(at.y) - depth(camera.height - at.y);
    if (!dx && !dy) return;
    this.#rimFrame = requestAnimationFrame(() => {
      camera.panBy(dx * 0.7, dy * 0.7);
      this.#panAtRim();
    });
  }

  #onUp(event: PointerEvent): void {
    if (!this.#down.delete(event.pointerId) || this.#down.size > 0) return;
    const [press, drag] = [this.#press, this.#drag];
    this.cancel();
    if (typeof drag === "object") drag.finish?.();
    else press?.click?.();
  }

  #onLeave(): void {
    this.#origin = undefined;
    if (this.#editor.state.hovered !== undefined) this.#editor.set({ hovered: undefined });
    // A menu that opens takes the pointer with it, and its items still need to know where it was.
    if (this.#surface.parentElement?.dataset.state !== "open") this.#editor.pointerAt = undefined;
  }

  #onMenu(event: PointerEvent): void {
    if (isAimedAt(event, "[data-own-input], a[href]")) {
      event.stopPropagation();
      return;
    }
    this.cancel();
    // The menu key has no place on the board, and keeps the selection.
    if (event.button === 2 || event.ctrlKey || event.pointerType === "touch")
      aimMenuAt(this.#editor, this.boardPoint(event));
  }

  #hover(at: Point): void {
    const { camera, scene, state } = this.#editor;
    if (state.isCameraMoving) return;
    const point = camera.toBoard(at);
    const hit = hitAt(scene, point, this.#editor.look());
    const old = scene.board.cards.get(state.hovered ?? "");
    const isAtOld = old && old.type !== "group" && contains(inflate(old, HOVER_PIXELS / camera.zoom), boxAt(point));
    const hovered = hit?.on === "card" ? hit.id : isAtOld ? old.id : hit?.on === "inside" ? undefined : hit?.id;
    if (hovered !== state.hovered) this.#editor.set({ hovered });
  }

  #onWheel(event: WheelEvent): void {
    const isForCard = !isZoomWheel(event) && !this.#editor.state.isCameraMoving && scrollsCard(event);
    if (!isForCard) this.#editor.camera.followWheel(event, this.#panePoint(event));
  }
}
