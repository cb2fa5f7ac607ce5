import { SIDES } from "../../../model/board/edge-route.ts";
import { boxAt, boxBetween, contains, type Point, rounded } from "../../../model/board/geometry.ts";
import { addFrame, writeCard } from "../actions/create.ts";
import { openItem } from "../actions/selection.ts";
import type { BoardEditor } from "../editor.ts";
import { hitAt } from "../scene/hit-test.ts";
import type { Gesture } from "../state.ts";
import { dragSelection, drawEdge, reattachEdge, resizeCard } from "./drags.ts";

/** What a press becomes: a gesture or a pan if the pointer moves, else a click. */
export interface Press {
  drag(): Gesture | "pan" | undefined;
  click?(): void;
}

/** A handle names its item in `data-for`, and its job in `data-handle`: `resize -1 1`, `connect top` or `end from`. */
function dragHandle(editor: BoardEditor, { dataset }: HTMLElement, point: Point): Gesture | undefined {
  const [job, first, second] = (dataset.handle ?? "").split(" ");
  const card = editor.scene.board.cards.get(dataset.for ?? "");
  const edge = editor.scene.board.edges.get(dataset.for ?? "");
  const side = SIDES.find((each) => each === first);
  if (job === "end") return edge && reattachEdge(editor, edge, first === "from" ? "from" : "to");
  if (!card) return undefined;
  if (side) return drawEdge(editor, card, side);
  editor.select([card.id]);
  return resizeCard(editor, card, { x: Number(first), y: Number(second) }, point);
}

export function pressAt(editor: BoardEditor, event: PointerEvent, point: Point): Press {
  const { selection, tool } = editor.state;
  if (event.button === 1 || tool === "pan") return { drag: () => "pan" };
  if (tool === "frame") return { drag: () => drawFrame(editor, point), click: () => editor.set({ tool: "select" }) };

  const hit = hitAt(editor.scene, point, editor.look());
  const adds = event.shiftKey || event.ctrlKey || event.metaKey;
  const isSelected = hit !== undefined && selection.has(hit.id);
  const click = () => {
    // A frame that fills the view is the ground, as far as the person can tell.
    const isGround = !hit || (hit.on === "inside" && !contains(editor.camera.view(), hit.card));
    if (isGround) editor.select(adds ? selection : []);
    else if (!adds) editor.select([hit.id]);
    else editor.select(isSelected ? [...selection].filter((id) => id !== hit.id) : [...selection, hit.id]);
  };
  const handle = event.target instanceof Element && event.target.closest<HTMLElement>("[data-handle]");
  const drag = () => {
    if (handle) return dragHandle(editor, handle, point);
    const isOnCard = hit && hit.on !== "edge" && (hit.on !== "inside" || isSelected);
    // A finger on a crowded board has nowhere else to pan from, so it drags only what is selected.
    if ((event.pointerType === "touch" && !(isOnCard && isSelected)) || (isOnCard && !editor.isWritable)) return "pan";
    if (!isOnCard) return selectByBox(editor, point, adds ? selection : []);
    if (!isSelected) editor.select(adds ? [...selection, hit.id] : [hit.id]);
    return dragSelection(editor, point, event.altKey);
  };
  return { drag, click };
}

export function doubleClickAt(editor: BoardEditor, point: Point): void {
  const hit = hitAt(editor.scene, point, editor.look());
  if (hit && hit.on !== "inside") openItem(editor, hit.id);
  else if (editor.isWritable) writeCard(editor, point);
}

/** A menu is about the selection, so a right click on something else selects that first. */
export function aimMenuAt(editor: BoardEditor, point: Point): void {
  const hit = hitAt(editor.scene, point, editor.look());
  if (hit && editor.state.selection.has(hit.id)) return;
  editor.select(hit && hit.on !== "inside" ? [hit.id] : []);
}

const SMALLEST_FRAME = 40;

/** Selects the cards that the box touches and the frames that it encloses, on top of those `kept`. */
function selectByBox(editor: BoardEditor, from: Point, kept: Iterable<string>): Gesture {
  return {
    move(to) {
      const marquee = boxBetween(from, to);
      const cards = editor.scene.board.cardsIn(marquee);
      const caught = cards.filter((card) => card.type !== "group" || contains(marquee, card));
      editor.set({ preview: { marquee } });
      editor.select([...kept, ...caught.map(({ id }) => id)]);
    },
  };
}

function drawFrame(editor: BoardEditor, from: Point): Gesture {
  let marquee = boxAt(from);
  return {
    move(to) {
      marquee = boxBetween(rounded(from), rounded(to));
      editor.set({ preview: { marquee } });
    },
    finish() {
      editor.set({ tool: "select" });
      if (Math.min(marquee.width, marquee.height) >= SMALLEST_FRAME) addFrame(editor, marquee);
    },
  };
}
