import { Ellipsis } from "lucide-react";
import { useSyncExternalStore } from "react";
import { IS_EMBEDDED } from "../../connection/transport.ts";
import { IconButton, keepFocus } from "../../ui/Button.tsx";
import { runCommand } from "../../ui/commands.ts";
import { Menu } from "../../ui/Menu.tsx";
import { Tooltip } from "../../ui/Tooltip.tsx";
import type { BoardCommand } from "../actions/commands.ts";
import { useEditor } from "../editor.ts";
import { CommandButton, Divider, menuOf, useBoardCommands } from "./command-controls.tsx";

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
