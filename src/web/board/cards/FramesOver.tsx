import { useMemo } from "preact/compat";
import { contains, overlaps } from "../../../model/board/geometry.ts";
import type { Card } from "../../../model/board/types.ts";
import { PALETTES } from "../../../model/paint/palette.ts";
import { useBoard, useEditor } from "../editor.ts";
import type { Preview } from "../state.ts";

const isFrame = ({ type }: Card) => type === "group";

/** As a gesture has them at this moment. */
function framesShown(resting: Card[], { hidden, lifted, offset, cards = [] }: Preview = {}): Card[] {
  const carried = (lifted?.cards ?? []).filter(isFrame);
  return [
    ...resting.filter(({ id }) => !hidden?.has(id)),
    ...cards.filter(isFrame),
    ...carried.map((frame) => ({ ...frame, x: frame.x + (offset?.x ?? 0), y: frame.y + (offset?.y ?? 0) })),
  ];
}

/** Frames are painted under cards. One that is drawn around part of a picture points at that part, so it must show. */
export function FramesOver({ card }: { card: Card }) {
  const { scene } = useEditor();
  const revision = useBoard((state) => state.revision);
  const palette = PALETTES[useBoard((state) => state.theme)];
  // biome-ignore lint/correctness/useExhaustiveDependencies: the scene changes in place, and the revision says when
  const resting = useMemo(() => scene.board.cardsIn(card).filter(isFrame), [scene, card, revision]);
  // As JSON, so that a step of a gesture elsewhere renders nothing.
  const shown = useBoard(({ preview, selection }) =>
    JSON.stringify(
      (preview?.hidden?.has(card.id) ? [] : framesShown(resting, preview))
        .filter((frame) => overlaps(frame, card) && !contains(frame, card))
        .map((frame) => ({ ...frame, isSelected: selection.has(frame.id) })),
    ),
  );
  const frames: (Card & { isSelected: boolean })[] = JSON.parse(shown);
  return frames.map(({ id, x, y, width, height, color, label, isSelected }) => (
    <div
      key={id}
      className="frame-over-picture"
      style={{
        ...{ left: x - card.x, top: y - card.y, width, height },
        borderColor: isSelected ? "var(--color-selected)" : palette.tint(color).line,
      }}
    >
      {label && <span>{label}</span>}
    </div>
  ));
}
