import { type Box, centreOf, inflate, join, overlaps } from "../../../model/board/geometry.ts";
import type { Card } from "../../../model/board/types.ts";
import { READING_ZOOM } from "../../../model/paint/palette.ts";
import type { BoardEditor } from "../editor.ts";
import { nearestFirst } from "../scene/hit-test.ts";

const MOST_MOUNTED = 300;
/** A view that moves must keep its pace. At rest, each further frame would only lay out and paint the page once more. */
const MOUNTS_PER_FRAME = { moving: 4, resting: 64 };
/** On screen: in a pan, cards come into the DOM before they are seen and leave well after, so that none flickers. */
const MOUNT_MARGIN = 160;
const UNMOUNT_MARGIN = 480;
const FRAMES_AHEAD = 5;

/** The view, and where a pan that has come from `last` will soon have taken it. */
function withWayAhead(view: Box, last: Box, zoom: number): Box {
  const most = MOUNT_MARGIN / zoom;
  const ahead = (axis: "x" | "y") => Math.max(-most, Math.min(most, (view[axis] - last[axis]) * FRAMES_AHEAD));
  return join(view, { ...view, x: view.x + ahead("x"), y: view.y + ahead("y") });
}

/** The cards for the DOM on this frame, and whether more are to come. The list is the old one if nothing differs. */
export function nextMounted(
  editor: BoardEditor,
  mayAdd: boolean,
  lastView?: Box,
): { mounted: Card[]; hasMore: boolean } {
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
    const nearby = scene.board.cardsIn(withWayAhead(view, lastView ?? view, camera.zoom));
    const wanted = nearby.filter((card) => card.type !== "group" && !preview?.hidden?.has(card.id));
    const absent = wanted.filter(({ id }) => !cards.has(id));
    const room = Math.max(0, MOST_MOUNTED - cards.size);
    const most = state.isCameraMoving ? MOUNTS_PER_FRAME.moving : MOUNTS_PER_FRAME.resting;
    // A card that has just arrived goes first: somebody is waiting to see it.
    const queue = nearestFirst(absent, centreOf(view)).sort(
      (a, b) => Number(state.marks.has(b.id)) - Number(state.marks.has(a.id)),
    );
    for (const card of queue.slice(0, Math.min(room, most))) cards.set(card.id, card);
    hasMore = Math.min(absent.length, room) > most;
  }
  const mounted = [...cards.values()];
  const isSame = mounted.length === state.mounted.length && mounted.every((card, at) => card === state.mounted[at]);
  return { mounted: isSame ? state.mounted : mounted, hasMore };
}

/**
 * The cards that are painted without their words. Up close that is nearly all: an element covers each, or will before it
 * comes into view, and reading its Markdown a second time for the canvas would cost more than the element does.
 */
export class BareCards {
  readonly #editor: BoardEditor;
  readonly #ids = new Set<string>();
  #mounted?: { cards: Card[]; ids: Set<string> };

  constructor(editor: BoardEditor) {
    this.#editor = editor;
  }

  isMounted({ id }: Card): boolean {
    const cards = this.#editor.state.mounted;
    if (this.#mounted?.cards !== cards) this.#mounted = { cards, ids: new Set(cards.map((card) => card.id)) };
    return this.#mounted.ids.has(id);
  }

  /** Whether the card may be painted bare now. If so, it is remembered. */
  admit(card: Card): boolean {
    const { camera } = this.#editor;
    const isBare = camera.zoom >= READING_ZOOM && (this.isMounted(card) || !overlaps(camera.view(), card));
    if (isBare) this.#ids.add(card.id);
    return isBare;
  }

  /** Those that are in view with no element over them after all. They are forgotten, and must be painted again. */
  takeExposed(): Card[] {
    const { scene, camera } = this.#editor;
    const inView = this.#ids.size > 0 ? scene.board.cardsIn(camera.view()) : [];
    return inView.filter((card) => !this.isMounted(card) && this.#ids.delete(card.id));
  }

  clear(): void {
    this.#ids.clear();
  }
}
