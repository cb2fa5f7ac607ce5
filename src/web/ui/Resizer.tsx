import { useRef } from "preact/compat";

interface ResizerProps {
  label: string;
  value: number;
  min: number;
  max: number;
  /** How much `value` grows for each pixel that the line moves to the right. */
  perPixel(line: HTMLElement): number;
  onChange(value: number): void;
}

const KEY_STEPS: Record<string, number> = { ArrowLeft: -24, ArrowRight: 24 };

/** The line between two columns, moved by dragging or with the arrow keys. */
export function Resizer({ label, value, min, max, perPixel, onChange }: ResizerProps) {
  const grabbed = useRef({ x: 0, value });
  const move = (line: HTMLElement, from: number, pixels: number) =>
    onChange(Math.min(max, Math.max(min, from + pixels * perPixel(line))));
  return (
    <hr
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={Math.round(value)}
      aria-valuemin={min}
      aria-valuemax={max}
      tabIndex={0}
      className="relative z-20 h-auto w-px shrink-0 cursor-col-resize touch-none overflow-visible border-0 bg-line outline-none after:absolute after:-inset-x-0.5 after:inset-y-0 hover:bg-faint focus-visible:bg-selected"
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grabbed.current = { x: event.clientX, value };
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const from = grabbed.current;
        if (currentTarget.hasPointerCapture(pointerId)) move(currentTarget, from.value, clientX - from.x);
      }}
      onKeyDown={({ currentTarget, key }) => move(currentTarget, value, KEY_STEPS[key] ?? 0)}
    />
  );
}

/** Calls `listener` once the element is laid out and whenever its size changes, until the result is called. */
export function watchSize(element: Element, listener: () => void): () => void {
  const sizes = new ResizeObserver(listener);
  sizes.observe(element);
  return () => sizes.disconnect();
}
