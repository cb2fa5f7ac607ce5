import { Ellipsis } from "lucide-react";
import { useSyncExternalStore } from "preact/compat";
import { IS_EMBEDDED } from "../../connection/transport.ts";
import { pointerMenuItems } from "../../pointing/actions.ts";
import { IconButton, type IconButtonProps, keepFocus, Tooltip } from "../../ui/Button.tsx";
import { runCommand } from "../../ui/commands.ts";
import { Menu, type MenuEntry } from "../../ui/Menu.tsx";
import { type BoardCommand, type BoardCommands, boardCommands } from "../actions/commands.ts";
import { type BoardEditor, useBoard, useEditor } from "../editor.ts";

/** The commands, rendered afresh whenever one of them might change. */
export function useBoardCommands(): BoardCommands {
  const editor = useEditor();
  const { undoStack, scene } = editor;
  useBoard((state) => (state.preview?.marquee ? undefined : state.selection));
  useBoard(({ showsMinimap, snaps, tool }) => `${showsMinimap} ${snaps} ${tool}`);
  useBoard(() => `${undoStack.canUndo} ${undoStack.canRedo} ${scene.board.cards.size > 0}`);
  useBoard((state) => state.status);
  return boardCommands(editor);
}

function runOnBoard(editor: BoardEditor, command: BoardCommand): void {
  editor.focus();
  void runCommand(command);
}

export function CommandButton({
  command,
  ...rest
}: { command: BoardCommand } & Partial<Omit<IconButtonProps, "command">>) {
  const editor = useEditor();
  const { title, icon, shortcut, enabled } = command;
  return (
    <IconButton
      label={title}
      icon={icon}
      shortcut={shortcut}
      disabled={!enabled}
      onMouseDown={keepFocus}
      onClick={() => runOnBoard(editor, command)}
      {...rest}
    />
  );
}

export const Divider = () => <div className="mx-0.5 h-4 w-px shrink-0 bg-line" />;

/** Groups with a line between them. What cannot be done now is left out. */
export function menuOf(editor: BoardEditor, ...groups: BoardCommand[][]): MenuEntry[] {
  const itemOf = (command: BoardCommand): MenuEntry => ({
    label: command.title,
    icon: command.icon,
    shortcut: command.shortcut,
    run: () => runOnBoard(editor, command),
  });
  const shown = groups.map((group) => group.filter(({ enabled }) => enabled)).filter((group) => group.length > 0);
  return shown.flatMap((group): MenuEntry[] => ["separator", ...group.map(itemOf)]);
}

export function contextMenuOf(editor: BoardEditor): MenuEntry[] {
  const all = boardCommands(editor);
  const exports = [all.exportPng, all.exportSvg, all.exportMarkdown];
  if (editor.state.selection.size === 0) {
    const adding = [all.addCard, all.addPage, all.addMedia, all.drawFrame];
    return menuOf(editor, adding, [all.undo, all.redo], [all.selectAll, all.fit, all.find], exports);
  }
  const hasCards = editor.selectionPointer() !== null;
  return [
    ...(hasCards ? pointerMenuItems(editor.pointers) : []),
    ...menuOf(
      editor,
      [all.open, all.rename, all.fitContent, all.relink, all.frame, all.connect, all.tidy, all.fitSelection],
      hasCards ? exports : [all.noArrow, all.oneArrow, all.twoArrows, all.reverse],
      [all.cut, all.copy, all.duplicate, all.remove],
    ),
  ];
}

const BAR = "floating absolute flex items-center gap-0.5 p-1";

export function Toolbars() {
  const editor = useEditor();
  const all = useBoardCommands();
  const more = () =>
    menuOf(editor, [all.selectAll, all.minimap, all.snapping], [all.exportPng, all.exportSvg, all.exportMarkdown]);
  return (
    <>
      {editor.isWritable && (
        <div role="toolbar" aria-label="Add to the board" className={`${BAR} bottom-3 left-1/2 -translate-x-1/2`}>
          <CommandButton side="top" command={all.addCard} />
          {!IS_EMBEDDED && <CommandButton side="top" command={all.addPage} />}
          {!IS_EMBEDDED && <CommandButton side="top" command={all.addMedia} />}
          <CommandButton side="top" command={all.drawFrame} pressed={editor.state.tool === "frame"} />
          <Divider />
          <CommandButton side="top" command={all.undo} />
          <CommandButton side="top" command={all.redo} />
        </div>
      )}
      <div role="toolbar" aria-label="View of the board" className={`${BAR} top-3 right-3`}>
        <CommandButton command={all.zoomOut} />
        <ZoomLevel command={all.actualSize} />
        <CommandButton command={all.zoomIn} />
        <CommandButton command={all.fit} />
        <Divider />
        <CommandButton command={all.find} />
        <Menu align="end" items={more}>
          <IconButton label="More for this board" icon={Ellipsis} />
        </Menu>
      </div>
    </>
  );
}

function ZoomLevel({ command }: { command: BoardCommand }) {
  return (
    <Tooltip label={command.title} shortcut={command.shortcut}>
      <button
        type="button"
        className="h-7 w-11 rounded-md text-muted text-xs tabular-nums contain-strict hover:bg-hover"
        onMouseDown={keepFocus}
        onClick={() => runCommand(command)}
      >
        <Percentage />
      </button>
    </Tooltip>
  );
}

function Percentage() {
  const { camera } = useEditor();
  return useSyncExternalStore(camera.subscribe, () => `${(camera.zoom * 100).toFixed(camera.zoom < 0.01 ? 1 : 0)}%`);
}
