import { clsx } from "clsx";
import type { TargetedMouseEvent } from "preact";
import { type RefObject, useEffect, useRef, useState } from "preact/compat";
import { useStore } from "zustand";
import type { Box, Size } from "../../model/board/geometry.ts";
import { PIN_SIZE, Pin } from "../pointing/Pin.tsx";
import type { Step } from "./protocol.ts";
import type { Picked, Sandbox } from "./sandbox.ts";
import { type Mark, useMarks } from "./use-marks.ts";
import type { Picking } from "./use-picked.ts";

const STEPS: Record<string, Step> = {
  ArrowUp: "parent",
  ArrowDown: "child",
  ArrowLeft: "previous",
  ArrowRight: "next",
};
const PAGES: Record<string, number> = { PageUp: -0.9, PageDown: 0.9, " ": 0.9, Home: -1e4, End: 1e4 };
/** A wheel's step in pixels, by its `deltaMode`. */
const WHEEL_UNITS = [1, 20, 400];

const OUTLINES: Record<Mark["kind"], string | undefined> = {
  fenced: "outline-dashed outline-2 outline-accent outline-offset-2",
  queued: "outline outline-accent",
  lit: "bg-accent/15 outline-2 outline-accent",
  thread: undefined,
};

export const scaled = ({ x, y, width, height }: Box, scale: number) => ({
  left: x * scale,
  top: y * scale,
  width: width * scale,
  height: height * scale,
});

interface OverlayProps {
  ref: RefObject<HTMLDivElement | null>;
  sandbox: Sandbox;
  picking: Picking;
  isPicking: boolean;
  scale: number;
  size: Size;
}

/**
 * Lies over the frame, with its outlines and pins. While the person picks, it takes the mouse and the keys itself: the
 * mock-up then sees neither, and can only answer where the person has clicked.
 */
export function Overlay({ ref, sandbox, picking, isPicking, scale, size }: OverlayProps) {
  const { boxes, loads } = useStore(sandbox.state);
  const [hovered, setHovered] = useState<Picked & { sandbox: Sandbox }>();
  const turn = useRef(0);
  const marks = useMarks(sandbox);
  const selected = picking.selection?.sandbox === sandbox ? picking.selection : undefined;
  const watched = JSON.stringify([...marks, ...(selected ? [selected] : [])].map(({ handle }) => handle));
  useEffect(() => void (loads > 0 && sandbox.ask("watch", JSON.parse(watched))), [sandbox, loads, watched]);

  function pointOf({ clientX, clientY, currentTarget }: TargetedMouseEvent<HTMLElement>) {
    const { left, top } = currentTarget.getBoundingClientRect();
    return { x: (clientX - left) / scale, y: (clientY - top) / scale };
  }

  async function hover(event?: TargetedMouseEvent<HTMLElement>): Promise<void> {
    const mine = ++turn.current;
    const found = event && (await sandbox.pick("at", pointOf(event)));
    if (mine === turn.current) setHovered(found && { ...found, sandbox });
  }

  function press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [step, pages] = [STEPS[event.key], PAGES[event.key]];
    const middle = { x: size.width / scale / 2, y: size.height / scale / 2 };
    if (step) picking.pick((now) => (now ? sandbox.pick("beside", now.handle, step) : sandbox.pick("at", middle)));
    else if (pages) void sandbox.ask("scroll", middle, { x: 0, y: 2 * middle.y * pages });
    else if (event.key === "Escape") picking.clear();
    else return;
    event.preventDefault();
    void hover();
  }

  const sharing = new Map<number, number>();
  function draw({ handle, kind, thread }: Mark, index: number) {
    const box = boxes.get(handle);
    if (!box) return null;
    const { left, top, width, height } = scaled(box, scale);
    if (thread === undefined)
      return (
        <div
          key={index}
          data-mark={kind}
          className={clsx("absolute", OUTLINES[kind])}
          style={{ left, top, width, height }}
        />
      );
    const place = sharing.get(handle) ?? 0;
    sharing.set(handle, place + 1);
    if (top + height < 0) return null;
    const right = Math.min(left + width + PIN_SIZE / 2, size.width);
    const style = { left: right - (PIN_SIZE + 2) * (place + 1), top: Math.max(0, top - PIN_SIZE / 2) };
    return <Pin key={index} id={thread} className="pointer-events-auto border bg-raised" style={style} />;
  }

  const selectedBox = selected && boxes.get(selected.handle);
  return (
    <div className="pointer-events-none absolute inset-0 overflow-clip">
      {isPicking && (
        <div
          ref={ref}
          role="application"
          aria-busy={loads === 0}
          aria-label="Pick an element. The arrow keys go to its parent, its child and its neighbours"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys, as a board does.
          tabIndex={0}
          className="pointer-events-auto absolute inset-0 cursor-default outline-none"
          onPointerMove={hover}
          onPointerLeave={() => hover()}
          onClick={(event) => {
            const point = pointOf(event);
            picking.pick(() => sandbox.pick("at", point));
          }}
          onWheel={(event) => {
            const unit = (WHEEL_UNITS[event.deltaMode] ?? 1) / scale;
            if (!event.ctrlKey)
              void sandbox.ask("scroll", pointOf(event), { x: event.deltaX * unit, y: event.deltaY * unit });
            void hover(event);
          }}
          onKeyDown={press}
        />
      )}
      {isPicking && hovered?.sandbox === sandbox && hovered.handle !== selected?.handle && (
        <div
          data-mark="hovered"
          className="absolute bg-selected/10 outline outline-selected"
          style={scaled(hovered.box, scale)}
        />
      )}
      {selectedBox && (
        <div
          data-mark="picked"
          className="-outline-offset-1 absolute outline-2 outline-selected"
          style={scaled(selectedBox, scale)}
        />
      )}
      {marks.map(draw)}
    </div>
  );
}
