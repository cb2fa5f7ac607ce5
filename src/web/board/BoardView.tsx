import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { PALETTES } from "../../model/paint/palette.ts";
import { IS_EMBEDDED } from "../connection/transport.ts";
import type { ViewProps } from "../navigation.ts";
import { usePointerCommands } from "../pointing/actions.ts";
import { reportSelection } from "../pointing/panes.ts";
import { useCommands } from "../ui/commands.ts";
import { useTheme } from "../ui/theme.ts";
import { useBoardCommands } from "./controls/command-controls.tsx";
import { FilePicker } from "./controls/FilePicker.tsx";
import { Minimap } from "./controls/Minimap.tsx";
import { NameEditor } from "./controls/NameEditor.tsx";
import { Notices, Unreadable } from "./controls/Notices.tsx";
import { Outline } from "./controls/Outline.tsx";
import { SelectionBar } from "./controls/SelectionBar.tsx";
import { Toolbars } from "./controls/Toolbars.tsx";
import { BoardEditor, EditorContext, useBoard, useEditor } from "./editor.ts";
import { Surface } from "./Surface.tsx";
import { rememberViewport } from "./viewport.ts";
import "./board.css";

export default function BoardView(props: ViewProps) {
  const [editor, setEditor] = useState<BoardEditor>();
  useLayoutEffect(() => {
    const opened = new BoardEditor(props.path);
    const stopRemembering = rememberViewport(opened);
    setEditor(opened);
    return () => {
      stopRemembering();
      opened.close();
    };
  }, [props.path]);

  return (
    <EditorContext value={editor}>
      {editor?.path === props.path && <OpenBoard key={props.path} {...props} />}
    </EditorContext>
  );
}

function OpenBoard({ pane, active, reveal }: ViewProps) {
  const editor = useEditor();
  const root = useRef<HTMLDivElement>(null);
  const theme = useTheme();
  const status = useBoard((state) => state.status);
  const isShown = useBoard((state) => state.restingAt !== undefined);
  const outline = useBoard((state) => state.outline);
  const picking = useBoard((state) => state.picking);

  useLayoutEffect(() => editor.set({ theme }), [editor, theme]);
  useEffect(() => {
    if (isShown && reveal) editor.reveal(reveal);
  }, [editor, isShown, reveal]);
  useEffect(() => {
    if (active && !IS_EMBEDDED && document.activeElement === document.body) editor.focus();
  }, [editor, active]);

  const ground = { background: PALETTES[theme].background, "--board-ground": PALETTES[theme].background };
  return (
    <div ref={root} className="@container relative isolate h-full min-h-0 flex-1 overflow-clip" style={ground}>
      <Surface root={root} active={active} />
      {status.state === "unreadable" && <Unreadable {...status} />}
      {status.state === "ready" && isShown && (
        <>
          <Minimap />
          <Notices />
          <NameEditor />
          <Toolbars />
          <SelectionBar />
          {outline && <Outline request={outline} />}
          {picking && <FilePicker relink={picking.relink} />}
          <ShellBindings pane={pane} active={active} />
        </>
      )}
    </div>
  );
}

/** Apart from the view, so that a change of selection renders nothing else. */
function ShellBindings({ pane, active }: Pick<ViewProps, "pane" | "active">) {
  const editor = useEditor();
  const commands = Object.values(useBoardCommands()).filter(({ enabled }) => enabled);
  // The board binds its own keys, and only while it has the focus.
  useCommands(
    commands.map((command) => ({ ...command, bound: false })),
    active,
  );
  usePointerCommands(editor.pointers, active);

  const selection = useBoard((state) => (state.preview?.marquee ? undefined : state.selection));
  useEffect(() => {
    if (selection) reportSelection(pane, editor.selectionPointer());
  }, [editor, pane, selection]);
  useEffect(() => () => reportSelection(pane, null), [pane]);
  return null;
}
