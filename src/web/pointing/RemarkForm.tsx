import { Replace, X } from "lucide-react";
import { transport } from "../connection/transport.ts";
import { Button, IconButton, keepFocus } from "../ui/Button.tsx";
import { FIELD_CLASS } from "../ui/form.tsx";
import { showFailure } from "../ui/toast.ts";
import { POINTER_ACTIONS } from "./actions.ts";
import { addToDraft, editDraft, useDrafts } from "./drafts.ts";
import { NoteField } from "./NoteField.tsx";
import { pastingPictures, RemarkPictures } from "./RemarkPictures.tsx";

interface RemarkFormProps {
  draft: string;
  autoFocus?: boolean;
  onSend(): void;
  onDiscard(): void;
}

/** Where a new remark is written. */
export function RemarkForm({ draft: key, autoFocus, onSend, onDiscard }: RemarkFormProps) {
  const { note = "", pointers = [], replacement, pictures } = useDrafts((drafts) => drafts[key]) ?? {};
  const [pointer] = pointers.length === 1 && pointers[0]?.kind === "passage" ? pointers : [];
  const { label, icon } = POINTER_ACTIONS.add;

  async function toggleReplacement(): Promise<void> {
    if (!pointer || replacement !== undefined) return editDraft(key, { replacement: undefined });
    editDraft(key, { replacement: await transport.request("pointer.words", { pointer }) });
  }

  return (
    <div className="space-y-1 font-sans text-sm">
      <NoteField
        autoFocus={autoFocus}
        aria-label="Note for the agent"
        placeholder="A note, such as “shorten this”"
        className={FIELD_CLASS}
        value={note}
        onChange={({ currentTarget }) => editDraft(key, { note: currentTarget.value })}
        onPaste={pastingPictures((pasted) => addToDraft(key, pasted))}
        onEnter={onSend}
      />
      <RemarkPictures pictures={pictures} onChange={(left) => editDraft(key, { pictures: left })} />
      {replacement !== undefined && (
        <NoteField
          autoFocus={autoFocus}
          aria-label="Replacement"
          placeholder="Nothing: the passage is to be deleted"
          className={`${FIELD_CLASS} font-mono text-xs/5`}
          value={replacement}
          onChange={({ currentTarget }) => editDraft(key, { replacement: currentTarget.value })}
          onEnter={onSend}
        />
      )}
      <div className="flex items-center gap-0.5">
        <Button
          variant="accent"
          icon={icon}
          hint="Queue this for your agent"
          shortcut="Enter"
          className="mr-auto"
          onMouseDown={keepFocus}
          onClick={onSend}
        >
          {label}
        </Button>
        {pointer && (
          <IconButton
            label="Suggest a replacement"
            icon={Replace}
            pressed={replacement !== undefined}
            onMouseDown={keepFocus}
            onClick={() => toggleReplacement().catch(showFailure)}
          />
        )}
        <IconButton label="Discard this draft" icon={X} onMouseDown={keepFocus} onClick={onDiscard} />
      </div>
    </div>
  );
}
