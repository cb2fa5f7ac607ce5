import { CornerLeftUp } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "preact/compat";
import { useStore } from "zustand";
import type { Size } from "../../model/board/geometry.ts";
import { describeLines } from "../../model/pointer.ts";
import type { PointerSource } from "../pointing/actions.ts";
import { PointerActions } from "../pointing/PointerActions.tsx";
import { IconButton, keepFocus } from "../ui/Button.tsx";
import { watchSize } from "../ui/Resizer.tsx";
import { scaled } from "./Overlay.tsx";
import type { Sandbox } from "./sandbox.ts";
import type { Selection } from "./use-picked.ts";

const GAP = 8;

interface Props {
  sandbox: Sandbox;
  selection: Selection;
  pointers: PointerSource;
  scale: number;
  size: Size;
  toParent(): void;
  onDone(): void;
}

/** Says which passage the picked element is, and offers what every selection has. */
export function PickedToolbar({ sandbox, selection, pointers, scale, size, toParent, onDone }: Props) {
  const toolbar = useRef<HTMLDivElement>(null);
  const [own, setOwn] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = toolbar.current;
    if (element) return watchSize(element, () => setOwn({ width: element.offsetWidth, height: element.offsetHeight }));
  }, []);
  const { handle, made, tag, pointer } = selection;
  const box = useStore(sandbox.state, ({ boxes }) => (selection.sandbox === sandbox ? boxes.get(handle) : undefined));
  const { left, top, height } = scaled(box ?? selection.box, scale);
  const fitsBelow = top + height + own.height + 2 * GAP <= size.height;
  const within = (place: number, room: number) => Math.max(GAP, Math.min(place, room - GAP));
  const source = `<${tag}> · ${describeLines(pointer)}`;
  return (
    <div
      ref={toolbar}
      role="toolbar"
      aria-label="Picked element"
      className="floating absolute z-10 w-max max-w-96 p-1"
      style={{
        left: within(left, size.width - own.width),
        top: within(fitsBelow ? top + height + GAP : top - own.height - GAP, size.height - own.height),
      }}
      onKeyDownCapture={({ key }) => key === "Escape" && setTimeout(onDone)}
    >
      <div className="flex items-start gap-1 pb-0.5 pl-1.5 text-muted text-xs">
        <p role="status" className="wrap-anywhere min-w-0 flex-1 py-1">
          {made === undefined ? source : `${made} was made by a script, in ${source}`}
          {!selection.sandbox && ", before the file changed"}
        </p>
        <IconButton
          size="sm"
          side="top"
          label="Go to its parent"
          shortcut="ArrowUp"
          icon={CornerLeftUp}
          onMouseDown={keepFocus}
          onClick={toParent}
        />
      </div>
      <PointerActions pointers={pointers} onDone={onDone} />
    </div>
  );
}
