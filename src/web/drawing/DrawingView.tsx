import { Maximize, Minus, Plus, TriangleAlert } from "lucide-react";
import { memo, useEffect, useMemo, useState } from "preact/compat";
import { areaOf, boxAt, contains, inflate, type Point } from "../../model/board/geometry.ts";
import {
  type Drawing,
  type DrawingElement,
  drawingFrames,
  drawingScope,
  parseDrawing,
} from "../../model/drawing/drawing.ts";
import { elementBox, isFrame } from "../../model/drawing/element.ts";
import { shownBoxes } from "../../model/drawing/frames.ts";
import { drawingBox } from "../../model/drawing/shapes.ts";
import { Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import { Waiting } from "../connection/on-demand.tsx";
import type { ViewProps } from "../navigation.ts";
import { usePointerCommands } from "../pointing/actions.ts";
import { Pins } from "../pointing/Pins.tsx";
import { PointerActions } from "../pointing/PointerActions.tsx";
import { reportSelection } from "../pointing/panes.ts";
import { cardIdsIn, markedPointers, usePointing } from "../pointing/store.ts";
import { Banner } from "../ui/Banner.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Camera } from "../ui/camera.ts";
import { useCommands } from "../ui/commands.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { DrawingSurface } from "./DrawingSurface.tsx";
import { FrameList } from "./FrameList.tsx";
import "./drawing.css";
import type { DocumentPath } from "../../model/document.ts";
import { followDocument } from "../connection/documents.ts";
import { coalesce, transport } from "../connection/transport.ts";

/** While the file cannot be read, as in the middle of another program's save, `drawing` is the last one that could. */
interface LiveDrawing {
  drawing?: Drawing;
  problem?: string;
}

function useLiveDrawing(path: DocumentPath): LiveDrawing {
  const [live, setLive] = useState<LiveDrawing>({});
  useEffect(() => {
    let isShown = true;
    let version: string | undefined;
    const refresh = coalesce(async () => {
      if (!isShown) return;
      const opened = await followed.open();
      try {
        if (opened.kind === "missing") throw new Refusal("NOT_FOUND", "The file has been moved or deleted.");
        if (opened.kind === "unreadable") throw Refusal.from(opened.failure);
        if (opened.kind === "board") return;
        const drawing = opened.version === version ? undefined : parseDrawing(opened.text);
        version = opened.version;
        setLive((old) => ({ drawing: drawing ?? old.drawing }));
      } catch (error) {
        setLive((old) => ({ drawing: old.drawing, problem: toFailure(error).message }));
      }
    });
    const followed = followDocument(transport, { path: () => path, changed: refresh, reopen: refresh });
    refresh();
    return () => {
      isShown = false;
      followed.close();
    };
  }, [path]);
  return live;
}

const REVEAL_MS = 3000;

export default function DrawingView(props: ViewProps) {
  const { drawing, problem } = useLiveDrawing(props.path);
  if (!drawing) {
    return problem ? (
      <EmptyState icon={TriangleAlert} title="This drawing cannot be shown">
        {problem}
      </EmptyState>
    ) : (
      <Waiting />
    );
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
  const [faded, setFaded] = useState<typeof reveal>();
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
    if (reveal?.pointer.kind !== "cards" || reveal === faded) return;
    const held = elementsOf(drawing, reveal.pointer.ids);
    if (held.length > 0) camera.glideToFit(drawingBox(held));
    if (reveal.focus) choose(reveal.pointer.ids);
    const timer = setTimeout(() => setFaded(reveal), REVEAL_MS);
    return () => clearTimeout(timer);
  }, [reveal, faded, drawing, camera]);

  const fit = () => camera.glideToFit(drawingBox(drawing.elements));
  const zoomCommands = [
    { id: "drawing.zoomOut", title: "Zoom out", shortcut: "-", icon: Minus, run: camera.zoomOut },
    { id: "drawing.zoomIn", title: "Zoom in", shortcut: "=", icon: Plus, run: camera.zoomIn },
    { id: "drawing.fit", title: "Zoom to fit", shortcut: "Shift+1", icon: Maximize, run: fit },
  ];
  useCommands(zoomCommands, active);
  usePointerCommands(() => pointers, active);

  const onClick = (point: Point, { shiftKey }: PointerEvent) => {
    const id = idAt(drawing, point, 4 / camera.zoom);
    if (!shiftKey) choose(id === undefined ? [] : [id]);
    else if (id !== undefined)
      choose(selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id]);
  };

  const { fenced, queued, lit } = markedPointers(usePointing());
  const marked: [string, Pointer[]][] = [
    ["fenced", fenced],
    ["queued", queued],
    ["selected", pointers],
    ["revealed", reveal && reveal !== faded ? [reveal.pointer] : []],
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
          camera.glideToFit(drawingBox(elementsOf(drawing, [id])), 1.5);
        }}
      />
      <div className="relative min-w-0 flex-1 overflow-clip">
        <DrawingSurface drawing={drawing} camera={camera} onClick={onClick}>
          {marked.map(([mark, all]) => (
            <Marks key={mark} drawing={drawing} mark={mark} pointed={JSON.stringify(cardIdsIn(path, all))} />
          ))}
        </DrawingSurface>
        <Pins path={path} camera={camera} boxAround={(ids) => drawingBox(elementsOf(drawing, ids))} />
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
    elementsOf(drawing, ids).filter(({ id, containerId }) => ids.includes(id) || (mark === "lit" && !containerId)),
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

/** Room above a frame for its name, which counts as part of it. */
const FRAME_NAME_HEIGHT = 24;

/** The id of the smallest thing at a point. A shape and the text bound to it are one thing. */
function idAt({ elements }: Drawing, point: Point, slack: number): string | undefined {
  const spot = boxAt(point);
  const hits = shownBoxes(elements)
    .map(({ element, box }) => ({ element, box: inflate(box, isFrame(element) ? FRAME_NAME_HEIGHT : slack) }))
    .filter(({ box }) => contains(box, spot));
  const smallest = hits.sort((a, b) => areaOf(a.box) - areaOf(b.box))[0]?.element;
  return smallest?.containerId ?? smallest?.id;
}

/** Exactly what a pointer with these ids holds; nothing if it no longer resolves. */
const elementsOf = (drawing: Drawing, ids: readonly string[]): DrawingElement[] =>
  ids.length === 0 ? [] : (unlessRefused(() => drawingScope(drawing, ids).elements) ?? []);
