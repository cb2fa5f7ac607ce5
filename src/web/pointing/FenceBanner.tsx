import { clsx } from "clsx";
import { Focus, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { fileName } from "../../model/document.ts";
import type { DescribedPointer } from "../../model/wire/attention.ts";
import { openPointer } from "../navigation.ts";
import { Banner } from "../ui/Banner.tsx";
import { Button, Tooltip } from "../ui/Button.tsx";
import { liftFence } from "./actions.ts";
import { LossNote } from "./LossNote.tsx";
import { hintOf, POINTER_ICONS } from "./QueuedItem.tsx";
import { useLighting, usePointing } from "./store.ts";

const SHOWN_AT_FIRST = 4;

export function FenceBanner() {
  const { pointers, lost } = usePointing((pointing) => pointing.fence);
  const [isWhole, setWhole] = useState(false);
  const lift = (
    <Button hint="Let agents use the whole project again" size="sm" onClick={liftFence}>
      Lift the fence
    </Button>
  );
  if (lost) {
    return (
      <Banner label="Fence" icon={TriangleAlert} tone="danger" actions={lift}>
        <b className="font-medium">Agents are waiting for you.</b> The record of the fence was lost, and one may have
        been up. Set it again with Only this, or lift it.
      </Banner>
    );
  }
  if (pointers.length === 0) return null;
  const shown = isWhole ? pointers : pointers.slice(0, SHOWN_AT_FIRST);
  return (
    <Banner label="Fence" icon={Focus} tone="accent" actions={lift}>
      <div className="flex max-h-32 flex-wrap items-center gap-x-1.5 gap-y-1 overflow-y-auto">
        <b className="font-medium text-accent">Only this.</b>
        <span className="text-muted">Agents are fenced to</span>
        {shown.map((described) => (
          <FencedPlace key={described.link} {...described} />
        ))}
        {shown.length < pointers.length && (
          <Button size="sm" variant="ghost" onClick={() => setWhole(true)}>
            and {pointers.length - shown.length} more
          </Button>
        )}
        {pointers.map(
          ({ link, pointer, loss }) => loss && <LossNote key={link} loss={loss} file={fileName(pointer.path)} />,
        )}
      </div>
    </Banner>
  );
}

function FencedPlace(described: DescribedPointer) {
  const { pointer, label, failure, loss } = described;
  const Icon = POINTER_ICONS[pointer.kind];
  return (
    <Tooltip label={loss?.what ?? failure?.message ?? `Show it in ${pointer.path}`}>
      <button
        type="button"
        onClick={() => openPointer(pointer)}
        {...useLighting(failure ? [] : [pointer])}
        className="flex h-6 max-w-64 items-center gap-1.5 rounded-md border border-accent/25 bg-surface px-1.5 text-xs hover:border-accent"
      >
        <Icon size={12} className="text-accent" />
        <span className={clsx("max-w-40 shrink-0 truncate font-medium", failure && "line-through")}>{label}</span>
        <span className="truncate text-faint">{failure ? "gone" : hintOf(described)}</span>
      </button>
    </Tooltip>
  );
}
