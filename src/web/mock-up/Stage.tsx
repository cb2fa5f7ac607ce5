import { Signpost } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "preact/compat";
import { useStore } from "zustand";
import type { Size } from "../../model/board/geometry.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { watchSize } from "../ui/Resizer.tsx";
import type { Sandbox } from "./sandbox.ts";

interface StageProps {
  sandbox: Sandbox;
  /** That the mock-up is laid out in. It is scaled down if there is less room. Without one, it takes the room. */
  width?: number;
  /** Whether the mock-up gets the mouse and the keyboard. */
  isLive: boolean;
  reload(): void;
  /** What lies over the frame, given its scale and its size on the screen. */
  children?(scale: number, size: Size): ReactNode;
}

/** A mock-up's frame, fitted to its place. */
export function Stage({ sandbox, width: wanted, isLive, reload, children }: StageProps) {
  const room = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  const hasLeft = useStore(sandbox.state, (state) => state.hasLeft);
  const isLate = useStore(sandbox.state, (state) => state.isLate);
  const backgroundColor = useStore(sandbox.state, (state) => state.colour);
  useLayoutEffect(() => {
    const element = room.current;
    if (element) return watchSize(element, () => setSize({ width: element.clientWidth, height: element.clientHeight }));
  }, []);
  const width = wanted ?? size?.width ?? 0;
  const scale = size?.width ? Math.min(1, size.width / width) : 1;
  return (
    <div ref={room} className="relative min-h-0 flex-1 overflow-clip bg-panel">
      {size && (
        <div className="absolute inset-y-0 inset-x-0 mx-auto ring ring-line" style={{ width: width * scale }}>
          <iframe
            key={sandbox.id}
            ref={sandbox.attach}
            title={`Mock-up ${sandbox.rendering.path}`}
            src={sandbox.address}
            sandbox="allow-scripts allow-forms"
            allow="focus-without-user-activation 'none'"
            tabIndex={isLive ? undefined : -1}
            className="absolute max-w-none origin-top-left bg-white scheme-normal"
            style={{
              width,
              height: size.height / scale,
              scale,
              backgroundColor,
              pointerEvents: isLive ? undefined : "none",
            }}
          />
          {children?.(scale, { width: width * scale, height: size.height })}
        </div>
      )}
      {isLate && (
        <p className="floating absolute top-2 right-2 flex items-center gap-2 p-1 pl-2.5 text-muted text-xs">
          Still loading. A script or a host may be stuck.
          <Button size="sm" onClick={reload}>
            Try again
          </Button>
        </p>
      )}
      {hasLeft && (
        <div className="absolute inset-0 bg-panel">
          <EmptyState
            icon={Signpost}
            title="It tried to go to another page, and was stopped"
            actions={<Button onClick={reload}>Show it again</Button>}
          />
        </div>
      )}
    </div>
  );
}
