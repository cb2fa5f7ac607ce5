import { clsx } from "clsx";
import { Ban, Eye, MousePointer2, Pencil, Redo2, SquareTerminal, StickyNote, Undo2 } from "lucide-react";
import type { Receipt, ReceiptId } from "../../model/receipt.ts";
import { useLighting } from "../pointing/store.ts";
import { IconButton } from "../ui/Button.tsx";
import { printTime } from "../ui/wording.ts";
import { ReceiptDetails } from "./ReceiptDetails.tsx";
import { commandOf, describeReceipt, isUndo } from "./timeline.ts";
import { undo } from "./undo.ts";

const KIND_ICONS = { read: Eye, change: Pencil, refusal: Ban, note: StickyNote, action: MousePointer2 };

export interface ReceiptRowProps {
  receipt: Receipt;
  known: ReadonlyMap<ReceiptId, Receipt>;
  /** The one row of its list that shows its details. */
  opened: ReceiptId | undefined;
  onOpen(receipt: ReceiptId | undefined): void;
}

export function ReceiptRow({ receipt, known, opened, onOpen }: ReceiptRowProps) {
  const { id, kind, at, undoneBy, outsideFence, pointers } = receipt;
  const [what, how] = describeReceipt(receipt, known);
  const isOpen = id === opened;
  const isCommand = kind !== "refusal" && commandOf(receipt) !== undefined;
  const Icon = isCommand ? SquareTerminal : KIND_ICONS[kind];
  const isUndone = undoneBy !== undefined;
  const isRedo = isUndone !== isUndo(receipt, known);
  const canUndo = receipt.changeCount > receipt.changes.length || receipt.changes.some(({ undoable }) => undoable);
  // A change points at its whole page, and lighting all of that would overstate it.
  const lighting = useLighting(pointers.filter((pointer) => kind === "read" || pointer.kind === "cards"));
  return (
    <li data-receipt={id} className={clsx("rounded-md", isOpen ? "bg-hover/60" : "hover:bg-hover/60")}>
      <div {...lighting} className="flex items-start pr-0.5">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => onOpen(isOpen ? undefined : id)}
          className="flex min-w-0 flex-1 gap-2 rounded-md py-1 pr-1 pl-2 text-left"
        >
          <Icon
            size={13}
            role="img"
            aria-label={kind}
            className={clsx("mt-1", kind === "refusal" ? "text-danger" : "text-faint")}
          />
          <span className="min-w-0 flex-1">
            <span className="flex items-baseline gap-2">
              <span
                className={clsx(
                  "truncate",
                  isCommand && kind === "action" && "font-mono text-xs",
                  isUndone && "text-faint line-through",
                )}
              >
                {what}
              </span>
              {outsideFence && <span className="shrink-0 font-medium text-danger text-xs">outside the fence</span>}
              <time dateTime={new Date(at).toISOString()} className="ml-auto shrink-0 text-faint text-xs tabular-nums">
                {printTime(at)}
              </time>
            </span>
            <span className="block truncate text-faint text-xs">
              {[how, isUndone && "undone", receipt.isPartlyUndone && "partly undone"].filter(Boolean).join(" · ")}
            </span>
          </span>
        </button>
        <span className="mt-0.5 w-6 shrink-0">
          {canUndo && (
            <IconButton
              size="sm"
              side="left"
              label={isRedo ? "Redo" : "Undo"}
              icon={isRedo ? Redo2 : Undo2}
              onClick={() => undo(isUndone ? { redo: id } : { receipt: id }, { isRedo })}
            />
          )}
        </span>
      </div>
      {isOpen && <ReceiptDetails id={id} />}
    </li>
  );
}
