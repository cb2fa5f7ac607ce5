import { ArrowUpRight, X } from "lucide-react";
import { memo, useEffect, useState } from "react";
import type { Pointer } from "../../model/pointer.ts";
import type { QueueItem } from "../../model/wire/attention.ts";
import { useAnswer } from "../connection/answer.ts";
import { openPointer } from "../shell/navigation.ts";
import { shortPath } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { transport } from "../transport.ts";
import { ContextMenu } from "../ui/ContextMenu.tsx";
import { FailureText } from "../ui/FailureText.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { LongText } from "../ui/LongText.tsx";
import { showFailure } from "../ui/toast.ts";
import { count } from "../ui/wording.ts";
import { POINTER_ACTIONS } from "./commands.ts";
import { useLighting } from "./lighting.ts";
import { POINTER_ICONS } from "./pointer-look.ts";
import { removeFromQueue } from "./queue-commands.ts";

/** The whole queue arrives anew with each keystroke in a note, so items are compared by value. */
export const QueuedItem = memo(Item, (a, b) => JSON.stringify(a.item) === JSON.stringify(b.item));

function Item({ item }: { item: QueueItem }) {
  const { id, pointer, label, excerpt, failure } = item;
  const [isOpen, setOpen] = useState(false);
  const roots = useProject((project) => project.roots);
  const Icon = POINTER_ICONS[pointer.kind];
  const menu = [POINTER_ACTIONS.link, POINTER_ACTIONS.fence].map(({ label, icon, act }) => ({
    label,
    icon,
    run: () => act([pointer]),
  }));
  return (
    <ContextMenu items={menu}>
      <li {...useLighting([pointer])} className="relative rounded-lg border bg-raised hover:border-accent/60">
        <button
          type="button"
          aria-expanded={isOpen}
          title={isOpen ? undefined : "Show exactly what the agent will get"}
          onClick={() => setOpen(!isOpen)}
          className="block w-full rounded-lg px-2.5 py-2 text-left"
        >
          <span className="flex items-center gap-1.5 pr-12">
            <Icon size={14} className="text-accent" />
            <span className="truncate font-medium">{label}</span>
          </span>
          <span className="block truncate text-faint text-xs">
            {shortPath(pointer.path, roots)}
            {!item.byPerson && " · queued by an agent"}
          </span>
          {!isOpen && excerpt && <span className="wrap-anywhere mt-1 line-clamp-2 text-muted text-xs">{excerpt}</span>}
        </button>
        <div className="absolute top-1.5 right-1.5 flex">
          <IconButton
            size="sm"
            label="Show it in its document"
            icon={ArrowUpRight}
            onClick={() => openPointer(pointer)}
          />
          <IconButton size="sm" label="Remove from the queue" icon={X} onClick={() => removeFromQueue([id])} />
        </div>
        <div className="px-2.5 pb-2 empty:hidden">
          {failure ? <FailureText failure={failure} /> : isOpen && <Preview pointer={pointer} />}
        </div>
        <Note id={id} saved={item.note} />
      </li>
    </ContextMenu>
  );
}

function Preview({ pointer }: { pointer: Pointer }) {
  const { value, failure } = useAnswer("pointer.preview", { pointer }, ["queue.changed", "history.receipt"]);
  if (!value) return <FailureText failure={failure} />;
  return (
    <>
      <LongText label="What the agent will get" text={value.text} />
      <p className="pt-1 text-faint text-xs">
        The agent gets exactly this: {count(value.size, "character")}
        {value.images > 0 && ` and ${count(value.images, "image")}`}.
      </p>
    </>
  );
}

/** Each keystroke is saved, since the agent may pull the queue at any moment. */
function Note({ id, saved }: { id: number; saved: string }) {
  const [draft, setDraft] = useState<string>();
  const [isFocused, setFocused] = useState(false);
  useEffect(() => {
    if (!isFocused && draft?.trim() === saved.trim()) setDraft(undefined);
  }, [isFocused, draft, saved]);
  return (
    <textarea
      rows={1}
      aria-label="Note for the agent"
      placeholder="Add a note…"
      value={draft ?? saved}
      onFocus={() => setFocused(true)}
      onBlur={() => setFocused(false)}
      onChange={({ target: { value: note } }) => {
        setDraft(note);
        transport.request("queue.note", { id, note }).catch(showFailure);
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
        event.preventDefault();
        event.currentTarget.blur();
      }}
      className="field-sizing-content block max-h-32 w-full resize-none rounded-b-lg border-t px-2.5 py-1.5 outline-none placeholder:text-faint focus:bg-panel"
    />
  );
}
