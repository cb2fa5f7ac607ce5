import { memo } from "react";
import { cardKind, cardSummary } from "../../../model/board/card.ts";
import type { Card } from "../../../model/board/types.ts";
import { PALETTES } from "../../../model/paint/palette.ts";
import { useBoard, useEditor } from "../editor.ts";
import { FileCard, LinkCard } from "./SourceCards.tsx";
import { TextCard } from "./TextCard.tsx";

/** A nearby card as real elements, over the same card painted on the canvas. */
export const CardView = memo(function CardView({ card }: { card: Card }) {
  const { scene } = useEditor();
  const { id, x, y, width, height } = card;
  const isSelected = useBoard((state) => state.selection.has(id));
  const mark = useBoard((state) => state.marks.get(id));
  const palette = PALETTES[useBoard((state) => state.theme)];
  const tint = palette.tint(card.color);
  const style = {
    left: x,
    top: y,
    width,
    height,
    "--card-depth": scene.depthOf(id),
    "--card-fill": tint.fill,
    "--card-border": tint.border,
  };
  return (
    <article
      className="board-card"
      aria-label={cardSummary(card)}
      style={style}
      data-card-id={id}
      data-kind={cardKind(card)}
      data-colored={tint === palette.tint(undefined) ? undefined : ""}
      data-selected={isSelected ? "" : undefined}
      data-mark={mark}
    >
      <div className="card-body">
        {card.type === "text" && <TextCard card={card} />}
        {card.type === "file" && <FileCard card={card} />}
        {card.type === "link" && <LinkCard card={card} />}
      </div>
    </article>
  );
});
