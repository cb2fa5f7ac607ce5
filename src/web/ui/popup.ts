import type { Box } from "../../model/board/geometry.ts";

export type Side = "top" | "right" | "bottom" | "left";
export type Align = "start" | "center" | "end";

export interface Placement {
  side: Side;
  align: Align;
  gap: number;
}

type Size = Pick<Box, "width" | "height">;

const MARGIN = 8;
const SHARES: Record<Align, number> = { start: 0, center: 0.5, end: 1 };

/** Beside the anchor, or opposite if only that has room, and within the window. Its height is cut to what is left. */
export function placeBeside(anchor: Box, size: Size, within: Size, { side, align, gap }: Placement): Box {
  const isVertical = side === "top" || side === "bottom";
  const [main, length, cross, breadth] = isVertical
    ? (["y", "height", "x", "width"] as const)
    : (["x", "width", "y", "height"] as const);
  const [start, end] = [anchor[main] - gap, anchor[main] + anchor[length] + gap];
  const [before, after] = [start - MARGIN, within[length] - end - MARGIN];
  const fits = (room: number, other: number) => room >= Math.min(size[length], other);
  const goesAfter = side === "bottom" || side === "right" ? fits(after, before) : !fits(before, after);
  const room = isVertical ? (goesAfter ? after : before) : within.height - 2 * MARGIN;
  const box = { x: 0, y: 0, width: size.width, height: Math.min(size.height, room) };
  box[main] = goesAfter ? end : start - box[length];
  box[cross] = anchor[cross] + (anchor[breadth] - box[breadth]) * SHARES[align];
  const inside = (at: number, spare: number) => Math.round(Math.max(MARGIN, Math.min(at, spare - MARGIN)));
  return { ...box, x: inside(box.x, within.width - box.width), y: inside(box.y, within.height - box.height) };
}

/** Keeps a fixed element beside its anchor, until the result is called. */
export function keepBeside(popup: HTMLElement, anchor: () => Box, placement: Placement): () => void {
  function follow(): void {
    const size = { width: popup.offsetWidth, height: popup.scrollHeight + popup.offsetHeight - popup.clientHeight };
    const { x, y, height } = placeBeside(anchor(), size, { width: innerWidth, height: innerHeight }, placement);
    Object.assign(popup.style, { left: `${x}px`, top: `${y}px`, maxHeight: height < size.height ? `${height}px` : "" });
  }
  follow();
  const listening = new AbortController();
  for (const name of ["scroll", "resize"])
    window.addEventListener(name, follow, { capture: true, signal: listening.signal });
  const contents = new MutationObserver(follow);
  contents.observe(popup, { childList: true, characterData: true, subtree: true });
  return () => {
    listening.abort();
    contents.disconnect();
  };
}

let host: HTMLElement | undefined;

/** Where popups are drawn. */
export function popupHost(): HTMLElement {
  host ??= document.body.appendChild(document.createElement("div"));
  return host;
}
