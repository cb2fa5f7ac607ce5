import { SquareArrowOutUpRight } from "lucide-react";
import type { Card } from "../../../model/board/types.ts";
import { IconButton } from "../../ui/Button.tsx";
import { openItem } from "../actions/selection.ts";
import { useEditor } from "../editor.ts";

export function OpenButton({ card }: { card: Card }) {
  const editor = useEditor();
  return (
    <IconButton label="Open" shortcut="Enter" icon={SquareArrowOutUpRight} onClick={() => openItem(editor, card.id)} />
  );
}
