import { centreOf, inflate, overlaps } from "../../../model/board/geometry.ts";
import type { Card } from "../../../model/board/types.ts";
import { READING_ZOOM } from "../../../model/paint/look.ts";
import type { BoardEditor } from "../editor.ts";
import { nearestFirst } from "../scene/hit-test.ts";

const MOST_MOUNTED = 300;
const MOUNTS_PER_FRAME = 4;
/** On screen: cards come into the DOM before they are seen, and leave well after, so that none flickers at the rim. */
const MOUNT_MARGIN = 160;
const UNMOUNT_MARGIN = 480;

/** The cards for the DOM on this frame, and whether more are to come. The list is the old one if nothing differs. */
export function nextMounted(editor: BoardEditor, mayAdd: boolean): { mounted: Card[]; hasMore: boolean } {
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
