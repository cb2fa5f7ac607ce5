import { clsx } from "clsx";
import { MessageSquare, MessageSquareText, MessageSquareWarning } from "lucide-react";
import type { CSSProperties } from "preact/compat";
import { keepFocus } from "../ui/Button.tsx";
import { useLighting, usePointing } from "./store.ts";
import { openThreads, showInPanel, standingOf, toneOf } from "./threads.ts";

export const PIN_SIZE = 20;

/** A thread where it was written. It leads to the thread in the panel. */
export function Pin({ id, className, style }: { id: number; className?: string; style?: CSSProperties }) {
  const thread = usePointing(({ queue }) => openThreads(queue).find((each) => each.id === id));
  const lighting = useLighting(thread ? [thread.pointer] : []);
  if (!thread) return null;
  const Icon = thread.isUntouched
    ? MessageSquareWarning
    : thread.state === "answered"
      ? MessageSquareText
      : MessageSquare;
  const label = `${standingOf(thread)}: ${(thread.note || "Replacement").slice(0, 120)}`;
  return (
    <button
      type="button"
      data-pin={thread.state}
      aria-label={label}
      title={label}
      {...lighting}
      onMouseDown={keepFocus}
      onClick={() => showInPanel(id)}
      className={clsx(
        "absolute flex size-5 items-center justify-center rounded-md hover:bg-hover",
        toneOf(thread),
        className,
      )}
      style={style}
    >
      <Icon size={14} />
    </button>
  );
}
