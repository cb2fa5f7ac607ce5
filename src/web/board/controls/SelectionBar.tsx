import { clsx } from "clsx";
import { AlignStartVertical, ArrowRight, Ellipsis, Palette } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/compat";
import { type Box, boxAt, contains, inflate, overlaps } from "../../../model/board/geometry.ts";
import { edgeMiddle } from "../../../model/paint/edges/shapes.ts";
import { COLOR_NAMES } from "../../../model/paint/palette.ts";
import { PointerActions } from "../../pointing/PointerActions.tsx";
import { IconButton, keepFocus, Tooltip } from "../../ui/Button.tsx";
import { Menu } from "../../ui/Menu.tsx";
import { watchSize } from "../../ui/Resizer.tsx";
import { colorSelection } from "../actions/selection.ts";
import { type BoardEditor, useBoard, useEditor } from "../editor.ts";
import { CommandButton, contextMenuOf, Divider, menuOf, useBoardCommands } from "./Toolbars.tsx";

/** On screen: clear of the connection dots and of a frame's label, and of the fixed toolbars at the top and bottom. */
const GAP = 26;
const FRAME_GAP = 38;
const RIM = { side: 8, top: 56, bottom: 56 };

function selectionOnScreen(editor: BoardEditor): Box | undefined {
  const [only = ""] = editor.state.selection.size === 1 ? editor.state.selection : [];
  const routed = editor.scene.routed(only);
  const box = routed ? boxAt(edgeMiddle(routed)) : editor.scene.boxAround(editor.state.selection);
  return box && overlaps(editor.camera.view(), box) ? editor.camera.boxOnScreen(box) : undefined;
}

/** Floats over the selection with all that can be done to it. */
export function SelectionBar() {
  const isWanted = useBoard(
    ({ selection, preview, editing }) => selection.size > 0 && !preview && editing?.part !== "name",
  );
  return isWanted && <Bar />;
}

function Bar() {
  const editor = useEditor();
  const all = useBoardCommands();
  const bar = useRef<HTMLDivElement>(null);
  const isMoving = useBoard((state) => state.isCameraMoving);
  useBoard((state) => state.revision);
  const [showsColors, setShowsColors] = useState(false);
  const cards = editor.selectedCards();
  const box = selectionOnScreen(editor);
  const gap = cards.some((card) => card.type === "group") ? FRAME_GAP : GAP;
  const selection = useBoard((state) => state.selection);
  const clickedAt = useMemo(() => selection && editor.pointerAt, [editor, selection]);

  useLayoutEffect(() => {
    const element = bar.current;
    if (!element || !box || isMoving) return;
    const place = () => {
      const { offsetWidth: width, offsetHeight: height } = element;
      const { camera } = editor;
      const left = Math.max(RIM.side, Math.min(box.x + (box.width - width) / 2, camera.width - width - RIM.side));
      const [above, below] = [box.y - gap - height, box.y + box.height + GAP];
      // Not over a frame's label, which is what one drags it by.
      const atRim = gap === FRAME_GAP ? Math.max(RIM.top, box.y + RIM.side) : RIM.top;
      const usual = above >= RIM.top ? above : below + height <= camera.height - RIM.bottom ? below : atRim;
      // The click that selected may be the first of two, and the second must not press a button.
      const isInTheWay =
        clickedAt && contains(inflate({ x: left, y: usual, width, height }, RIM.side), boxAt(clickedAt));
      const top = isInTheWay ? clickedAt.y + GAP : usual;
      element.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
    };
    place();
    return watchSize(element, place);
  });

  const arranging = () =>
    menuOf(
      editor,
      [all.tidy, all.tidyDown],
      [all.alignLeft, all.alignCentre, all.alignRight],
      [all.alignTop, all.alignMiddle, all.alignBottom],
      [all.distributeAcross, all.distributeDown],
    );
  const arrows = () => menuOf(editor, [all.noArrow, all.oneArrow, all.twoArrows], [all.reverse]);
  return (
    <div
      ref={bar}
      role="toolbar"
      aria-label="Selection"
      // It stays mounted while the view moves, or a half-written note would be lost.
      className={clsx(
        "floating absolute top-0 left-0 flex max-w-[calc(100%-16px)] flex-wrap items-center gap-0.5 p-1",
        (isMoving || !box) && "pointer-events-none opacity-0",
      )}
    >
      {cards.length > 0 && (
        <>
          <PointerActions pointers={editor.pointers} />
          <Divider />
        </>
      )}
      {editor.isWritable && (
        <IconButton
          side="top"
          label="Colour"
          icon={Palette}
          pressed={showsColors}
          onMouseDown={keepFocus}
          onClick={() => setShowsColors(!showsColors)}
        />
      )}
      {all.open.enabled && <CommandButton side="top" command={cards.length > 0 ? all.open : all.rename} />}
      {all.pointIn.enabled && <CommandButton side="top" command={all.pointIn} />}
      {cards.length > 1 && all.frame.enabled && <CommandButton side="top" command={all.frame} />}
      {all.tidy.enabled && (
        <Menu items={arranging}>
          <IconButton side="top" label="Arrange" icon={AlignStartVertical} />
        </Menu>
      )}
      {cards.length === 0 && all.reverse.enabled && (
        <Menu items={arrows}>
          <IconButton side="top" label="Arrowheads" icon={ArrowRight} />
        </Menu>
      )}
      {all.remove.enabled && <CommandButton side="top" command={all.remove} />}
      <Menu items={() => contextMenuOf(editor)}>
        <IconButton side="top" label="More for the selection" icon={Ellipsis} />
      </Menu>
      {showsColors && <Colors onChosen={() => setShowsColors(false)} />}
    </div>
  );
}

function Colors({ onChosen }: { onChosen(): void }) {
  const editor = useEditor();
  const { palette } = editor.look();
  const choose = (color: string | null) => {
    colorSelection(editor, color);
    editor.focus();
    onChosen();
  };
  const choices: [string | null, string][] = [[null, "No colour"], ...Object.entries(COLOR_NAMES)];
  return (
    <div className="floating absolute top-full left-1/2 mt-1 flex -translate-x-1/2 items-center gap-1.5 p-1.5">
      {choices.map(([color, name]) => (
        <Tooltip key={name} label={name}>
          <button
            type="button"
            aria-label={name}
            className="size-5 rounded-full outline-offset-1 hover:scale-110"
            style={{ background: palette.tint(color ?? undefined).line }}
            onMouseDown={keepFocus}
            onClick={() => choose(color)}
          />
        </Tooltip>
      ))}
      <Tooltip label="Another colour">
        <label className="size-5 rounded-full bg-conic/decreasing from-red-400 via-lime-400 to-red-400 outline-selected outline-offset-1 focus-within:outline-2 hover:scale-110">
          <input
            type="color"
            aria-label="Another colour"
            className="size-full opacity-0"
            // `onChange` fires for every shade passed over; the DOM's `change` only for the one chosen.
            ref={(input) => {
              if (input) input.onchange = () => choose(input.value);
            }}
          />
        </label>
      </Tooltip>
    </div>
  );
}
