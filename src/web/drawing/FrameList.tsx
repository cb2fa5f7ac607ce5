import { clsx } from "clsx";
import type { DocumentPath } from "../../model/document.ts";
import type { DrawingFrame } from "../../model/drawing/drawing.ts";
import type { Pointer } from "../../model/pointer.ts";
import { POINTER_ACTIONS } from "../pointing/actions.ts";
import { useLighting } from "../pointing/store.ts";
import { IconButton } from "../ui/Button.tsx";
import { count } from "../ui/wording.ts";

interface FrameListProps {
  path: DocumentPath;
  selection: string[];
  onChoose(frame: DrawingFrame): void;
}

export function FrameList({ frames, ...props }: FrameListProps & { frames: DrawingFrame[] }) {
  if (frames.length === 0) return null;
  return (
    <section aria-label="Frames" className="flex w-60 max-w-[45%] shrink-0 flex-col border-r bg-panel">
      <h2 className="px-3 pt-3 pb-1 font-medium text-faint text-xs">Frames</h2>
      <ul className="min-h-0 overflow-y-auto px-1.5 pb-1.5">
        {frames.map((frame, index) => (
          <FrameRow key={frame.id} {...props} frame={frame} place={index + 1} />
        ))}
      </ul>
    </section>
  );
}

function FrameRow({
  frame,
  place,
  path,
  selection,
  onChoose,
}: FrameListProps & { frame: DrawingFrame; place: number }) {
  const pointer: Pointer = { kind: "cards", path, ids: [frame.id] };
  const isSelected = selection.includes(frame.id);
  return (
    <li
      className={clsx("flex items-center rounded-md pr-1 hover:bg-hover", isSelected && "bg-hover")}
      {...useLighting([pointer])}
    >
      <button
        type="button"
        aria-pressed={isSelected}
        className="min-w-0 flex-1 rounded-md px-1.5 py-1 text-left"
        onClick={() => onChoose(frame)}
      >
        <span className="block truncate">{frame.name || `Frame ${place}`}</span>
        <span className="block text-faint text-xs">{count(frame.count, "element")}</span>
      </button>
      {Object.values(POINTER_ACTIONS).map(({ label, icon, act }) => (
        <IconButton key={label} size="sm" label={label} icon={icon} onClick={() => act([pointer])} />
      ))}
    </li>
  );
}
