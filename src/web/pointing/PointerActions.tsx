import { PencilLine } from "lucide-react";
import { useEffect, useState } from "preact/compat";
import { Button, IconButton, keepFocus, Tooltip } from "../ui/Button.tsx";
import { showFailure } from "../ui/toast.ts";
import { actOn, POINTER_ACTIONS, type PointerSource, queueDraft, REMARK_SHORTCUT } from "./actions.ts";
import { dropDraft, editDraft, isBlank, useDrafts, useHeldDrafts } from "./drafts.ts";
import { illustrationOf } from "./illustrations.ts";
import { RemarkForm } from "./RemarkForm.tsx";

const { add, link, fence, fenceWrites } = POINTER_ACTIONS;

/** A bare row of buttons: the view that shows it supplies the border, and keeps it mounted while the note has focus. */
export function PointerActions({ pointers, onDone }: { pointers: PointerSource; onDone?(): void }) {
  const [draft, setDraft] = useState<string>();
  const take = async () => {
    const found = await pointers();
    onDone?.();
    return found;
  };
  if (draft) return <NewRemark draft={draft} pointers={pointers} take={take} onEnd={() => setDraft(undefined)} />;
  return (
    <div className="flex items-center gap-0.5 font-sans text-sm">
      <Tooltip side="top" label="Queue this for your agent" shortcut={add.shortcut}>
        <Button variant="accent" icon={add.icon} onMouseDown={keepFocus} onClick={() => actOn(take, add.act)}>
          {add.label}
        </Button>
      </Tooltip>
      <IconButton
        data-starts-remark
        side="top"
        label="Add a note"
        shortcut={REMARK_SHORTCUT}
        icon={PencilLine}
        onClick={() => setDraft(crypto.randomUUID())}
        onMouseDown={keepFocus}
      />
      {[link, fence, fenceWrites].map(({ act, ...look }) => (
        <IconButton key={look.label} side="top" {...look} onMouseDown={keepFocus} onClick={() => actOn(take, act)} />
      ))}
    </div>
  );
}

interface NewRemarkProps {
  draft: string;
  pointers: PointerSource;
  /** The same, for the last time. */
  take: PointerSource;
  onEnd(): void;
}

/** What is left unsent here goes on as a draft in the panel. */
function NewRemark({ draft, pointers, take, onEnd }: NewRemarkProps) {
  useEffect(() => {
    useHeldDrafts.setState((held) => [...held, draft], true);
    return () => {
      useHeldDrafts.setState((held) => held.filter((each) => each !== draft), true);
      if (isBlank(useDrafts.getState()[draft])) dropDraft(draft);
    };
  }, [draft]);

  /** It is about what is selected now, or else what was. */
  async function aim(source: PointerSource): Promise<void> {
    const selected = await source();
    const illustration = await illustrationOf(selected);
    if (selected.length > 0 && useDrafts.getState()[draft]) editDraft(draft, { pointers: selected, illustration });
  }

  function send(): void {
    // A blank draft is dropped as the form closes, so it is queued as a plain item.
    if (isBlank(useDrafts.getState()[draft])) void actOn(take, add.act);
    else void aim(take).then(() => queueDraft(draft), showFailure);
    onEnd();
  }

  return (
    <fieldset
      aria-label="New remark"
      className="w-80 min-w-0 max-w-full"
      onFocus={() => {
        editDraft(draft, { pointers: useDrafts.getState()[draft]?.pointers ?? [] });
        aim(pointers).catch(showFailure);
      }}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key === "Escape") onEnd();
      }}
    >
      <RemarkForm
        draft={draft}
        autoFocus
        onSend={send}
        onDiscard={() => {
          dropDraft(draft);
          onEnd();
        }}
      />
    </fieldset>
  );
}
