import { ArrowUpRight, X } from "lucide-react";
import { memo, useEffect, useState } from "preact/compat";
import { joinPictures } from "../../model/remark.ts";
import type { QueueItem } from "../../model/wire/attention.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { shortPath, useProject } from "../connection/project.ts";
import { tell } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { IconButton } from "../ui/Button.tsx";
import { Boundary } from "../ui/EmptyState.tsx";
import { FailureText } from "../ui/form.tsx";
import { ContextMenu } from "../ui/Menu.tsx";
import { POINTER_ACTIONS, removeFromQueue } from "./actions.ts";
import { LossNote } from "./LossNote.tsx";
import { NoteField } from "./NoteField.tsx";
import { POINTER_ICONS } from "./pointer-look.ts";
import { pastingPictures, RemarkCrop, RemarkPictures } from "./RemarkPictures.tsx";
import { showsChange } from "./shows-change.ts";
import { useLighting } from "./store.ts";
import { useShown } from "./use-shown.ts";

const Preview = onDemand(() => import("./Preview.tsx"));

const Messages = onDemand(() => import("./Messages.tsx"));

export const QueuedItem = memo(Item);

function Item({ item }: { item: QueueItem }) {
  const { id, pointer, label, excerpt, failure, loss } = item;
  const [isOpen, setOpen] = useState(false);
  const roots = useProject((project) => project.roots);
  // What an agent has answered or asked is not rewritten.
  const isEditable = item.replies.length === 0 && !item.agent;
  const hasMessages = !isEditable || item.replacement !== undefined;
  const isQuoted = !(hasMessages && showsChange(item));
  const isPreviewed = isOpen && !failure;
  const Icon = POINTER_ICONS[pointer.kind];
  const menu = [POINTER_ACTIONS.link, POINTER_ACTIONS.fence].map(({ label, icon, act }) => ({
    label,
    icon,
    run: () => act([pointer]),
  }));
  const remove = { label: "Remove from the queue", icon: X, run: () => removeFromQueue([id]) };
  return (
    <ContextMenu items={failure ? [remove] : menu}>
      <li
        {...useShown(id)}
        {...useLighting(failure ? [] : [pointer])}
        className="relative rounded-lg border bg-raised hover:border-accent/60 aria-[current=true]:border-accent"
      >
        <button
          type="button"
          aria-expanded={isOpen}
          title={isOpen ? undefined : "Show exactly what the agent will get"}
          onClick={() => setOpen(!isOpen)}
          className="block w-full rounded-lg px-2.5 py-2 text-left"
        >
          <span className="flex items-center gap-1.5 pr-12">
            <Icon size={14} className={failure ? "text-faint" : "text-accent"} />
            <span className="truncate font-medium">{label}</span>
          </span>
          <span className="block truncate text-faint text-xs">
            {shortPath(pointer.path, roots)}
            {!item.byPerson && " · queued by an agent"}
          </span>
          {!isOpen && isQuoted && excerpt && (
            <span className="wrap-anywhere mt-1 line-clamp-2 text-muted text-xs">{excerpt}</span>
          )}
        </button>
        <div className="absolute top-1.5 right-1.5 flex">
          <IconButton
            size="sm"
            label="Show it in its document"
            icon={ArrowUpRight}
            onClick={() => openPointer(pointer)}
          />
          <IconButton size="sm" label={remove.label} icon={remove.icon} onClick={remove.run} />
        </div>
        <div className="px-2.5 pb-2 empty:hidden">
          {loss ? <LossNote loss={isQuoted ? loss : { ...loss, words: "" }} /> : <FailureText failure={failure} />}
          {isPreviewed && (
            <Boundary>
              <Preview pointer={pointer} remark={id} />
            </Boundary>
          )}
        </div>
        <RemarkCrop remark={item} />
        {isEditable && (
          <RemarkPictures
            className="px-2.5 pb-2"
            pictures={item.pictures}
            onChange={(pictures) => tell("queue.pictures", { id, pictures })}
          />
        )}
        <Boundary>
          {hasMessages && <Messages thread={item} withNote={!isEditable} withChange={!isPreviewed} />}
        </Boundary>
        {isEditable && <Note item={item} />}
      </li>
    </ContextMenu>
  );
}

/** Each keystroke is saved, since the agent may pull the queue at any moment. */
function Note({ item: { id, note: saved, pictures } }: { item: QueueItem }) {
  const [draft, setDraft] = useState<string>();
  const [isFocused, setFocused] = useState(false);
  useEffect(() => {
    if (!isFocused && draft?.trim() === saved.trim()) setDraft(undefined);
  }, [isFocused, draft, saved]);
  return (
    <NoteField
      aria-label="Note for the agent"
      placeholder="Add a note…"
      value={draft ?? saved}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
      onChange={({ currentTarget: { value: note } }) => {
        setDraft(note);
        tell("queue.note", { id, note });
      }}
      onPaste={pastingPictures((pasted) => tell("queue.pictures", { id, pictures: joinPictures(pictures, pasted) }))}
      onEnter={(field) => field.blur()}
      className="rounded-b-lg border-t focus:bg-panel"
    />
  );
}
