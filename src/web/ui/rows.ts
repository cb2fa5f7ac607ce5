import { flushSync, type RefObject, useLayoutEffect, useState } from "preact/compat";
import { watchSize } from "./Resizer.tsx";

/** Rows are drawn in batches, so that most steps of a scroll draw nothing. */
const BATCH = 10;

/** Scrolls no further than it takes to have a row in sight. */
export function scrollToRow(scroller: HTMLElement | null, top: number, height: number): void {
  if (!scroller) return;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + height - scroller.clientHeight));
}

/** Of a long list whose rows have one height, the places of those that are in sight or nearly. */
export function useRowsInSight(scroller: RefObject<HTMLElement | null>, count: number, height: number): number[] {
  const [first, setFirst] = useState(0);
  const [end, setEnd] = useState(() => Math.ceil(innerHeight / height) + BATCH);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const batchAt = (top: number) => Math.floor(top / height / BATCH) * BATCH;
    const measure = () =>
      flushSync(() => {
        setFirst(Math.max(0, batchAt(element.scrollTop) - BATCH));
        setEnd(batchAt(element.scrollTop + element.clientHeight) + 2 * BATCH);
      });
    element.addEventListener("scroll", measure);
    const stop = watchSize(element, measure);
    return () => {
      stop();
      element.removeEventListener("scroll", measure);
    };
  }, [scroller, height]);
  return Array.from({ length: Math.min(end, count) - first }, (_, index) => first + index);
}
