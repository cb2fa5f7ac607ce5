import type { TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/compat";
import {
  type Box,
  boundsOf,
  boxAt,
  distanceBetween,
  inflate,
  join,
  type Point,
  rightOf,
  type Size,
} from "../../model/board/geometry.ts";
import { type Mark, MOST_MARK_POINTS, MOST_MARKS, markLines, markWidth } from "../../model/marks.ts";
import type { Pointer } from "../../model/pointer.ts";
import { wholeBoxIn } from "../../model/region-geometry.ts";
import { Pin } from "../pointing/Pin.tsx";
import { markedPointers, usePointing } from "../pointing/store.ts";
import { threadsOn } from "../pointing/threads.ts";
import type { Picked, RegionPicker, RegionTool } from "./picker.ts";
import "./regions.css";

/** On screen. A press that travels less is a click, which lets go of the region. */
const DRAG_PIXELS = 4;

interface RegionLayerProps {
  picker: RegionPicker;
  /** Of what it covers, in the units of a region: pixels, or points. */
  size: Size;
  page?: number;
}

/** What a drag through these points leaves. The box grows to hold a mark, since an agent gets nothing outside it. */
function dragged(
  tool: RegionTool,
  points: Point[],
  before: Picked | undefined,
  size: Size,
): Omit<Picked, "page"> | undefined {
  const through = tool === "stroke" ? points : [...points.slice(0, 1), ...points.slice(-1)];
  const around = boundsOf(through.map(boxAt));
  if (!around) return undefined;
  if (tool === "box") {
    const box = wholeBoxIn(size, around);
    return box && { box, marks: [] };
  }
  const reach = inflate(around, 4 * markWidth(around));
  const box = wholeBoxIn(size, join(before?.box ?? reach, reach));
  return box && { box, marks: [...(before?.marks ?? []), { type: tool, points: through }].slice(0, MOST_MARKS) };
}

/**
 * Fills its positioned parent, at any zoom. The person drags a box on it and draws marks, and it shows the regions that
 * are fenced, queued or remarked on.
 */
export function RegionLayer({ picker, size, page }: RegionLayerProps) {
  const { path, version, tool } = picker;
  const picked = picker.picked?.page === page ? picker.picked : undefined;
  const press = useRef<{ at: Point; points: Point[]; hasMoved: boolean }>(undefined);
  const [preview, setPreview] = useState<Omit<Picked, "page">>();
  const pointing = usePointing();

  function pointOf({ currentTarget, clientX, clientY }: TargetedPointerEvent<Element>): Point {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const within = (share: number, length: number) => Math.round(Math.min(1, Math.max(0, share)) * length * 10) / 10;
    return { x: within((clientX - left) / width, size.width), y: within((clientY - top) / height, size.height) };
  }

  function start(event: TargetedPointerEvent<Element>): void {
    // A second finger is a pinch, which is the view's.
    if (!event.isPrimary) stop();
    if (!event.isPrimary || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    press.current = { at: { x: event.clientX, y: event.clientY }, points: [pointOf(event)], hasMoved: false };
  }

  function move(event: TargetedPointerEvent<Element>): Omit<Picked, "page"> | undefined {
    const now = press.current;
    if (!now || !tool) return undefined;
    now.hasMoved ||= distanceBetween(now.at, { x: event.clientX, y: event.clientY }) >= DRAG_PIXELS;
    now.points = [...now.points.slice(0, MOST_MARK_POINTS - 1), pointOf(event)];
    return now.hasMoved ? dragged(tool, now.points, picked, size) : undefined;
  }

  function finish(event: TargetedPointerEvent<Element>): void {
    const made = move(event);
    if (made) picker.pick({ ...made, page });
    else if (press.current && tool === "box") picker.pick(undefined);
    stop();
  }

  function stop(): void {
    press.current = undefined;
    setPreview(undefined);
  }

  const boxOf = (pointer: Pointer): Box | undefined =>
    pointer.kind === "region" &&
    pointer.path === path &&
    pointer.page === page &&
    (pointer.version ?? version) === version
      ? (pointer.box ?? { x: 0, y: 0, ...size })
      : undefined;
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const placed = ({ x, y, width, height }: Box) => ({
    left: share(x, size.width),
    top: share(y, size.height),
    width: share(width, size.width),
    height: share(height, size.height),
  });
  const boxes = Object.entries(markedPointers(pointing)).flatMap(([mark, pointers]) =>
    pointers.flatMap((pointer) => boxOf(pointer) ?? []).map((box, index) => ({ key: mark + index, mark, box })),
  );
  const threads = threadsOn(pointing.queue, path);
  const remarks = [...new Set([...pointing.queue.items, ...threads])].flatMap((remark) => {
    const box = remark.failure ? undefined : boxOf(remark.pointer);
    return box ? { ...remark, box, hasPin: threads.includes(remark) } : [];
  });
  const shown = preview ?? picked;

  return (
    <div className="region-layer">
      <svg
        role="img"
        aria-label="Drag to point at a region"
        viewBox={`0 0 ${size.width} ${size.height}`}
        preserveAspectRatio="none"
        data-region-tool={tool}
        onPointerDown={start}
        onPointerMove={(event) => setPreview(move(event))}
        onPointerUp={finish}
        onPointerCancel={stop}
      >
        {remarks.map(({ id, marks = [], box }) => (
          <Marks key={id} marks={marks} box={box} />
        ))}
        {shown && <Marks {...shown} />}
      </svg>
      {boxes.map(({ key, mark, box }) => (
        <div key={key} className="region-box" data-mark={mark} style={placed(box)} />
      ))}
      {shown && <div className="region-box" data-mark="selected" style={placed(shown.box)} />}
      {remarks.map(
        ({ id, box, hasPin }) =>
          hasPin && (
            <Pin
              key={id}
              id={id}
              className="-translate-1/2 pointer-events-auto border bg-raised"
              style={{ left: share(rightOf(box), size.width), top: share(box.y, size.height) }}
            />
          ),
      )}
    </div>
  );
}

const Marks = ({ marks, box }: { marks: Mark[]; box: Box }) =>
  marks.length > 0 && markLines(marks, box).map((line) => <path key={line.stroke} {...line} />);
