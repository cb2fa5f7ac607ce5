import { X } from "lucide-react";
import type { Chip } from "../../model/wire/drawer.ts";
import { useLighting } from "../pointing/lighting.ts";
import { openPointer } from "../shell/navigation.ts";

/** In the accent colour, because the agent gets it. */
export function ChipView({ chip: { pointer, label, queued }, onRemove }: { chip: Chip; onRemove?(): void }) {
  return (
    <span className="inline-flex h-5.5 min-w-0 max-w-full items-center rounded-md bg-accent-soft text-accent text-xs">
      <button
        type="button"
        title={queued?.note || pointer.path}
        onClick={() => openPointer(pointer, { focus: false })}
        className="h-full truncate rounded-md px-1.5"
        {...useLighting([pointer])}
      >
        {label}
      </button>
      {onRemove && (
        <button
          type="button"
          aria-label={`Remove ${label}`}
          onClick={onRemove}
          className="-ml-1 h-full rounded-md px-1"
        >
          <X size={12} />
        </button>
      )}
    </span>
  );
}
