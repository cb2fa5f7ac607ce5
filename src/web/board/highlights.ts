import { overlaps } from "../../model/board/geometry.ts";
import { READING_ZOOM } from "../../model/paint/look.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import { usePointing } from "../pointing/store.ts";
import type { Reveal } from "../shell/view.ts";
import { toast } from "../ui/toast.ts";
import type { BoardEditor } from "./editor.ts";
import { type Mark, marksOf } from "./scene/marks.ts";

const REVEAL_MS = 3000;

/** Keeps a board's marks true to the queue, the fence and what is hovered, and lights up places for a moment. */
export class Highlights {
  readonly #editor: BoardEditor;
  readonly #stopFollowing: () => void;
  #revealed: string[] = [];
  #timer?: ReturnType<typeof setTimeout>;

  constructor(editor: BoardEditor) {
    this.#editor = editor;
    this.#stopFollowing = usePointing.subscribe((now, before) => {
      if (now.queue !== before.queue || now.fence !== before.fence || now.lit !== before.lit) this.refresh();
    });
  }

  close(): void {
    this.#stopFollowing();
    clearTimeout(this.#timer);
  }

  refresh(): void {
    const { path, scene, state } = this.#editor;
    const { queue, fence, lit } = usePointing.getState();
    const here = (mark: Mark, pointers: Pointer[]) =>
      pointers.flatMap((pointer): [Mark, string[]][] =>
        pointer.kind === "cards" && pointer.path === path ? [[mark, pointer.ids]] : [],
      );
    const pointerOf = ({ pointer }: { pointer: Pointer }) => pointer;
    const marks = marksOf(scene.board, [
      ...here("fenced", fence.pointers.map(pointerOf)),
      ["revealed", this.#revealed],
      ...here("queued", queue.items.map(pointerOf)),
      ...here("lit", lit),
    ]);
    if (marks.size > 0 || state.marks.size > 0) this.#editor.set({ marks });
  }

  /** Only a reveal that the person asked for takes the selection and the keyboard. */
  reveal({ pointer, focus }: Reveal): void {
    const editor = this.#editor;
    if (pointer.kind === "cards") {
      const box = editor.boundsOf(pointer.ids);
      if (box) editor.camera.bringIntoView(box, READING_ZOOM);
      else toast("Those cards are no longer on this board.");
      this.#flash(pointer.ids);
      if (focus) editor.select(pointer.ids);
    }
    if (focus) editor.focus();
  }

  /** Somebody else's new cards glow where they land. The view stays put; those outside it are offered instead. */
  announce(ids: string[], by?: Conversation): void {
    const editor = this.#editor;
    if (ids.length === 0) return;
    this.#flash([...this.#revealed, ...ids]);
    const view = editor.camera.view();
    const unseen = editor.scene.cardsOf(ids).filter((card) => !overlaps(view, card));
    if (unseen.length === 0) return;
    const box = editor.scene.bounds();
    // On a board that was empty there is no view to disturb.
    if (box && editor.scene.board.cards.size === ids.length) editor.camera.jumpTo(editor.camera.fitting(box));
    else {
      const agent = by?.kind === "mcp" || by?.kind === "drawer" ? by.client : undefined;
      editor.set({ arrivals: { ids: [...(editor.state.arrivals?.ids ?? []), ...ids], by: agent } });
    }
  }

  #flash(ids: string[]): void {
    clearTimeout(this.#timer);
    if (ids.length > 0) this.#timer = setTimeout(() => this.#flash([]), REVEAL_MS);
    this.#revealed = ids;
    this.refresh();
  }
}
