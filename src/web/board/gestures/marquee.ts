import { contains, type Point } from "../../../model/board/geometry.ts";
import { addFrame } from "../actions/create.ts";
import type { BoardEditor } from "../editor.ts";
import { boxAt, boxBetween } from "../scene/hit-test.ts";
import { type Gesture, rounded } from "./gesture.ts";

const SMALLEST_FRAME = 40;

/** Selects the cards that the box touches and the frames that it encloses, on top of those `kept`. */
export function selectByBox(editor: BoardEditor, from: Point, kept: Iterable<string>): Gesture {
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

export function drawFrame(editor: BoardEditor, from: Point): Gesture {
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
