import { type ReactNode, useState } from "preact/compat";
import type { QueueItem } from "../../model/wire/attention.ts";
import { Button } from "../ui/Button.tsx";
import { usePointing } from "./store.ts";

const STEP = 30;

/** A list of remarks. Of a long one it draws the first few, and whichever is asked for. */
export function LongList({
  label,
  items,
  draw,
}: {
  label: string;
  items: QueueItem[];
  draw(item: QueueItem): ReactNode;
}) {
  const [most, setMost] = useState(STEP);
  const wanted = usePointing(({ shown }) => shown?.id);
  const drawn = items.filter(({ id }, index) => index < most || id === wanted);
  return (
    <>
      <ul aria-label={label} className="space-y-1.5">
        {drawn.map(draw)}
      </ul>
      {drawn.length < items.length && (
        <Button size="sm" variant="ghost" className="mt-1.5" onClick={() => setMost(most + 3 * STEP)}>
          Show more ({items.length - drawn.length} left)
        </Button>
      )}
    </>
  );
}
