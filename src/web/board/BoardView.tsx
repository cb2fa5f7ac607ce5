import { Suspense, useEffect, useLayoutEffect, useRef, useState } from "preact/compat";
import { PALETTES } from "../../model/paint/palette.ts";
import { DialogBoundary } from "../connection/DialogBoundary.tsx";
import { onDemand, Waiting } from "../connection/on-demand.tsx";
import { IS_EMBEDDED, stopAll, transport } from "../connection/transport.ts";
import type { ViewProps } from "../navigation.ts";
import { usePointerCommands } from "../pointing/actions.ts";
import { Pins } from "../pointing/Pins.tsx";
import { reportSelection } from "../pointing/panes.ts";
import { useCommands } from "../ui/commands.ts";
import { useTheme } from "../ui/theme.ts";
import { Minimap } from "./controls/Minimap.tsx";
import { NameEditor } from "./controls/NameEditor.tsx";
import { Notices, Unreadable } from "./controls/Notices.tsx";
import { Outline } from "./controls/Outline.tsx";
import { SelectionBar } from "./controls/SelectionBar.tsx";
import { Toolbars, useBoardCommands } from "./controls/Toolbars.tsx";
import { BoardEditor, EditorContext, useBoard, useEditor } from "./editor.ts";
import { Surface } from "./Surface.tsx";
import { isPointingIn } from "./state.ts";
import "./board.css";
import type { Viewport } from "../../model/wire/documents.ts";

const FilePicker = onDemand(() => import("./controls/FilePicker.tsx"), { early: true });

/** Puts the origin, where an agent's first card lands, near the top left. */
const ON_EMPTY_BOARD: Viewport = { x: 80, y: 80, zoom: 1 };

/** Opens the board where the person left it, or else with all of it in view, and saves each place where they rest. */
function rememberViewport(editor: BoardEditor): () => void {
  const { path, camera, scene } = editor;
  let remembered: Viewport | null | undefined;
  let known: string | undefined;

  function start(): void {
    if (remembered === undefined || camera.width === 0 || editor.state.status.state !== "ready") return;
    stopWaiting();
    const bounds = scene.bounds();
    camera.jumpTo(remembered ?? (bounds ? camera.fitting(bounds) : ON_EMPTY_BOARD));
    known = JSON.stringify(camera.viewport);
    editor.set({ restingAt: camera.viewport });
  }

  function save(): void {
    const viewport = camera.viewport;
    if (known === undefined || known === JSON.stringify(viewport)) return;
    known = JSON.stringify(viewport);
    // A place that is not remembered costs one pan, which is not worth a message.
    transport.request("viewport.set", { path, viewport }).catch(() => {});
  }

  const stopWaiting = stopAll(camera.subscribe(start), editor.store.subscribe(start));
  const stopSaving = editor.store.subscribe((now, before) => now.restingAt !== before.restingAt && save());
  window.addEventListener("pagehide", save);
  void transport
    .request("viewport.get", { path })
    .catch(() => null)
    .then((viewport) => {
      remembered = viewport;
      start();
    });

  return stopAll(stopWaiting, stopSaving, () => window.removeEventListener("pagehide", save), save);
}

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
      {status.state === "loading" && <Waiting />}
      {status.state === "unreadable" && <Unreadable {...status} />}
      {status.state === "ready" && isShown && (
        <>
          {!IS_EMBEDDED && <BoardPins />}
          <Minimap />
          <Notices />
          <NameEditor />
          <Toolbars />
          <SelectionControls active={active} />
          {outline && <Outline request={outline} />}
          {picking && (
            <DialogBoundary onClose={() => editor.set({ picking: undefined })}>
              <FilePicker relink={picking.relink} />
            </DialogBoundary>
          )}
          <ShellBindings pane={pane} active={active} />
        </>
      )}
    </div>
  );
}

const CardRegion = onDemand(() => import("./controls/CardRegion.tsx"));

function SelectionControls({ active }: Pick<ViewProps, "active">) {
  const editor = useEditor();
  const card = useBoard((state) => (isPointingIn(state) ? editor.selectedCards()[0] : undefined));
  if (!card) return <SelectionBar />;
  return (
    <Suspense fallback={null}>
      <CardRegion key={card.id} card={card} active={active} />
    </Suspense>
  );
}

/** Gone while the view or a card moves, so that pins cost a gesture nothing. */
function BoardPins() {
  const { path, camera, scene } = useEditor();
  const isStill = useBoard((state) => !state.isCameraMoving && !state.preview);
  useBoard((state) => state.revision);
  return isStill && <Pins path={path} camera={camera} boxAround={(ids) => scene.boxAround(ids)} />;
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
  const isInPicture = useBoard(isPointingIn);
  usePointerCommands(editor.pointers, active && !isInPicture);

  const selection = useBoard((state) => (state.preview?.marquee ? undefined : state.selection));
  useEffect(() => {
    if (selection) reportSelection(pane, editor.selectionPointer());
  }, [editor, pane, selection]);
  useEffect(() => () => reportSelection(pane, null), [pane]);
  return null;
}
