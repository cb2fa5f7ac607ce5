import { Folder, RotateCcw, Trash2 } from "lucide-react";
import { tell, useAnswer } from "../../connection/transport.ts";
import { lookOf } from "../../kinds.ts";
import { Button } from "../../ui/Button.tsx";
import { ConfirmButton, Dialog } from "../../ui/Dialog.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { FailureText } from "../../ui/form.tsx";
import { showFailure } from "../../ui/toast.ts";
import { count, printTime } from "../../ui/wording.ts";
import { restoreEntry } from "./commands.ts";

export default function TrashDialog({ onClose }: { onClose(): void }) {
  const { value: entries, failure } = useAnswer("trash.list", {}, ["trash.changed"]);
  return (
    <Dialog
      wide
      title="Trash"
      description="What you delete stays here until you empty it. No agent can."
      onClose={onClose}
      actions={
        <ConfirmButton
          label="Empty the trash"
          question={`Delete ${count(entries?.length ?? 0, "item")} for good?`}
          consequence="They can no longer be restored from the trash."
          disabled={!entries?.length}
          onConfirm={() => tell("trash.empty", {})}
        />
      }
    >
      <FailureText failure={failure} />
      {entries?.length === 0 && <EmptyState icon={Trash2} title="The trash is empty" />}
      <ul className="divide-y">
        {entries?.map((entry) => {
          const Icon = entry.isFolder ? Folder : lookOf(entry.path).icon;
          return (
            <li key={entry.id} className="flex h-9 items-center gap-2">
              <Icon size={14} className="text-faint" />
              <span title={entry.path} className="flex-1 truncate">
                {entry.path}
              </span>
              <span className="text-faint text-xs">{printTime(entry.deletedAt)}</span>
              <Button size="sm" icon={RotateCcw} onClick={() => restoreEntry(entry).catch(showFailure)}>
                Restore
              </Button>
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}
