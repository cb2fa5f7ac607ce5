import type { StoreApi } from "zustand";
import { overlaps } from "../../model/board/geometry.ts";
import type { DocumentPath } from "../../model/document.ts";
import { READING_ZOOM } from "../../model/paint/palette.ts";
import type { Conversation } from "../../model/receipt.ts";
import { cardIdsIn, markedPointers, usePointing } from "../pointing/store.ts";
import type { Camera } from "../ui/camera.ts";
import { toast } from "../ui/toast.ts";
import { type Mark, marksOf, type Scene } from "./scene/scene.ts";
import type { BoardState } from "./state.ts";

const REVEAL_MS = 3000;

/** Keeps a board's marks true to the queue, the fence and what is hovered, and lights up places for a moment. */
export class Highlights {
  readonly #path: DocumentPath;
  readonly #scene: Scene;
  readonly #camera: Camera;
  readonly #store: StoreApi<BoardState>;
  readonly #stopFollowing: () => void;
  #revealed: string[] = [];
  #timer?: ReturnType<typeof setTimeout>;

  constructor(path: DocumentPath, scene: Scene, camera: Camera, store: StoreApi<BoardState>) {
    this.#path = path;
    this.#scene = scene;
    this.#camera = camera;
    this.#store = store;
    this.#stopFollowing = usePointing.subscribe((now, before) => {
      if (now.queue !== before.queue || now.fence !== before.fence || now.lit !== before.lit) this.refresh();
    });
  }

  close(): void {
    this.#stopFollowing();
    clearTimeout(this.#timer);
  }

  refresh(): void {
    const pointed = markedPointers();
    const here = (mark: keyof typeof pointed) =>
      cardIdsIn(this.#path, pointed[mark]).map((ids): [Mark, string[]] => [mark, ids]);
    const marks = marksOf(this.#scene.board, [
      ...here("fenced"),
      ["revealed", this.#revealed],
      ...here("queued"),
      ...here("lit"),
    ]);
    if (marks.size > 0 || this.#store.getState().marks.size > 0) this.#store.setState({ marks });
  }

  reveal(ids: string[]): void {
    const box = this.#scene.boxAround(ids);
    if (box) this.#camera.bringIntoView(box, READING_ZOOM);
    else toast("Those cards are no longer on this board.");
    this.#flash(ids);
  }

  /** Somebody else's new cards glow where they land. The view stays put; those outside it are offered instead. */
  announce(ids: string[], by?: Conversation): void {
    const [scene, camera] = [this.#scene, this.#camera];
    if (ids.length === 0) return;
    this.#flash([...this.#revealed, ...ids]);
    const view = camera.view();
    const unseen = scene.cardsOf(ids).filter((card) => !overlaps(view, card));
    if (unseen.length === 0) return;
    const box = scene.bounds();
    // On a board that was empty there is no view to disturb.
    if (box && scene.board.cards.size === ids.length) camera.jumpTo(camera.fitting(box));
    else {
      const agent = by?.kind === "mcp" || by?.kind === "drawer" ? by.client : undefined;
      this.#store.setState(({ arrivals }) => ({ arrivals: { ids: [...(arrivals?.ids ?? []), ...ids], by: agent } }));
    }
  }

  #flash(ids: string[]): void {
    clearTimeout(this.#timer);
    if (ids.length > 0) this.#timer = setTimeout(() => this.#flash([]), REVEAL_MS);
    this.#revealed = ids;
    this.refresh();
  }
}
