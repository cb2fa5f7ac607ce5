import { Maximize, Minus, Plus, TriangleAlert } from "lucide-react";
import { memo, useEffect, useMemo, useState } from "react";
import type { Point } from "../../model/board/geometry.ts";
import { type Drawing, drawingFrames } from "../../model/drawing/drawing.ts";
import { elementBox } from "../../model/drawing/element.ts";
import { drawingBox } from "../../model/drawing/shapes.ts";
import type { Pointer } from "../../model/pointer.ts";
import { Camera } from "../board/scene/camera.ts";
import { reportSelection } from "../pointing/actions.ts";
import { usePointerCommands } from "../pointing/commands.ts";
import { PointerActions } from "../pointing/PointerActions.tsx";
import { usePointing } from "../pointing/store.ts";
import { useCommands } from "../shell/commands.ts";
import type { ViewProps } from "../shell/view.ts";
import { Banner } from "../ui/Banner.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { FrameList } from "./FrameList.tsx";
import { useLiveDrawing } from "./live-drawing.ts";
import { heldBy, idAt } from "./picking.ts";
import { Sheet } from "./Sheet.tsx";
import "./drawing.css";

const REVEAL_MS = 3000;
const ZOOM_STEP = 1.4;

export default function DrawingView(props: ViewProps) {
  const { drawing, problem } = useLiveDrawing(props.path);
  if (!drawing) {
    return problem ? (
      <EmptyState icon={TriangleAlert} title="This drawing cannot be shown">
        {problem}
      </EmptyState>
    ) : null;
  }
  return (
    <div className="flex h-full flex-col">
      {problem && (
        <Banner label="Problem with the drawing" icon={TriangleAlert} tone="danger">
          {problem} This is how it last looked.
        </Banner>
      )}
      <ShownDrawing {...props} drawing={drawing} />
    </div>
  );
}

function ShownDrawing({ pane, path, active, reveal, drawing }: ViewProps & { drawing: Drawing }) {
  const [camera] = useState(() => new Camera());
  const [chosen, choose] = useState<string[]>([]);
  const [spent, setSpent] = useState<typeof reveal>();
  const frames = useMemo(() => drawingFrames(drawing), [drawing]);
  const selection = useMemo(() => {
    const live = new Set(drawing.elements.map(({ id }) => id));
    return chosen.filter((id) => live.has(id));
  }, [chosen, drawing]);
  const pointers = useMemo(
    (): Pointer[] => (selection.length > 0 ? [{ kind: "cards", path, ids: selection }] : []),
    [path, selection],
  );

  useEffect(() => reportSelection(pane, pointers[0] ?? null), [pane, pointers]);
  useEffect(() => {
    if (reveal?.pointer.kind !== "cards" || reveal === spent) return;
    const held = heldBy(drawing, reveal.pointer.ids);
    if (held.length > 0) camera.glideTo(camera.fitting(drawingBox(held)));
    if (reveal.focus) choose(reveal.pointer.ids);
    const timer = setTimeout(() => setSpent(reveal), REVEAL_MS);
    return () => clearTimeout(timer);
  }, [reveal, spent, drawing, camera]);

  const zoomCommands = [
    {
      id: "drawing.zoomOut",
      title: "Zoom out",
      shortcut: "-",
      icon: Minus,
      run: () => camera.glideToZoom(camera.zoom / ZOOM_STEP),
    },
    {
      id: "drawing.zoomIn",
      title: "Zoom in",
      shortcut: "=",
      icon: Plus,
      run: () => camera.glideToZoom(camera.zoom * ZOOM_STEP),
    },
    {
      id: "drawing.fit",
      title: "Zoom to fit",
      shortcut: "Shift+1",
      icon: Maximize,
      run: () => camera.glideTo(camera.fitting(drawingBox(drawing.elements))),
    },
  ];
  useCommands(zoomCommands, active);
  usePointerCommands(() => pointers, active);

  const onClick = (point: Point, { shiftKey }: PointerEvent) => {
    const id = idAt(drawing, point, 4 / camera.zoom);
    if (!shiftKey) choose(id === undefined ? [] : [id]);
    else if (id !== undefined)
      choose(selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id]);
  };

  const { queue, fence, lit } = usePointing();
  const marked: [string, Pointer[]][] = [
    ["fenced", fence.pointers.map(({ pointer }) => pointer)],
    ["queued", queue.items.map((item) => item.pointer)],
    ["selected", pointers],
    ["revealed", reveal && reveal !== spent ? [reveal.pointer] : []],
    ["lit", lit],
  ];

  return (
    <div className="flex min-h-0 flex-1">
      <FrameList
        path={path}
        frames={frames}
        selection={selection}
        onChoose={({ id }) => {
          choose([id]);
          camera.glideTo(camera.fitting(drawingBox(heldBy(drawing, [id])), 1.5));
        }}
      />
      <div className="relative min-w-0 flex-1">
        <Sheet drawing={drawing} camera={camera} onClick={onClick}>
          {marked.map(([mark, all]) => {
            const ids = all.flatMap((pointer) =>
              pointer.kind === "cards" && pointer.path === path ? [pointer.ids] : [],
            );
            return <Marks key={mark} drawing={drawing} mark={mark} pointed={JSON.stringify(ids)} />;
          })}
        </Sheet>
        <div
          role="toolbar"
          aria-label="View of the drawing"
          className="floating absolute top-3 right-3 flex gap-0.5 p-1"
        >
          {zoomCommands.map(({ id, title, shortcut, icon, run }) => (
            <IconButton key={id} label={title} shortcut={shortcut} icon={icon} onClick={run} />
          ))}
        </div>
        {pointers.length > 0 && (
          <div
            role="toolbar"
            aria-label="Selection"
            className="floating absolute bottom-3 left-1/2 -translate-x-1/2 p-1"
          >
            <PointerActions pointers={() => pointers} />
          </div>
        )}
      </div>
    </div>
  );
}

/** `pointed` is each pointer's ids, as JSON so that equal lists compare equal. Hovering shows every member (P1). */
const Marks = memo(({ drawing, mark, pointed }: { drawing: Drawing; mark: string; pointed: string }) => {
  const lists: string[][] = JSON.parse(pointed);
  const held = lists.flatMap((ids) =>
    heldBy(drawing, ids).filter(({ id, containerId }) => ids.includes(id) || (mark === "lit" && !containerId)),
  );
  return [...new Set(held)].map((element) => {
    const { x, y, width, height } = elementBox(element);
    return (
      <div
        key={element.id}
        className="drawing-mark"
        data-mark={mark}
        data-element-id={element.id}
        style={{ left: x, top: y, width, height }}
      />
    );
  });
});
