import { clsx } from "clsx";
import { Check, ChevronRight, Copy, RotateCcw, Undo2 } from "lucide-react";
import { memo, useState } from "preact/compat";
import type { QueueItem } from "../../model/wire/attention.ts";
import { shortPath, useProject } from "../connection/project.ts";
import { tell, transport } from "../connection/transport.ts";
import { openPointer } from "../navigation.ts";
import { IconButton } from "../ui/Button.tsx";
import { FailureText } from "../ui/form.tsx";
import { ContextMenu } from "../ui/Menu.tsx";
import { showFailure } from "../ui/toast.ts";
import { printTime } from "../ui/wording.ts";
import { addToDraft, editDraft, sendDraft, useDrafts } from "./drafts.ts";
import { LongList } from "./LongList.tsx";
import Messages from "./Messages.tsx";
import { NoteField } from "./NoteField.tsx";
import { pastingPictures, RemarkCrop, RemarkPictures } from "./RemarkPictures.tsx";
import { copyThreads, inReadingOrder } from "./remark-commands.ts";
import { showsChange } from "./shows-change.ts";
import { useLighting } from "./store.ts";
import { standingOf, toneOf } from "./threads.ts";
import { useShown } from "./use-shown.ts";

const draw = (thread: QueueItem) => <ThreadItem key={thread.id} thread={thread} />;

/** The threads that have nothing to send. They keep their order while answers come in. */
export default function Threads({ threads }: { threads: QueueItem[] }) {
  const [showsClosed, setShowsClosed] = useState(false);
  const closed = threads.filter(({ state }) => state === "closed");
  const open = inReadingOrder(threads.filter(({ state }) => state !== "closed"));
  return (
    <div className="px-2 pb-2">
      <LongList label="Threads" items={open} draw={draw} />
      {closed.length > 0 && (
        <button
          type="button"
          aria-expanded={showsClosed}
          onClick={() => setShowsClosed(!showsClosed)}
          className="flex h-8 items-center gap-1 px-1 font-medium text-faint text-xs hover:text-ink"
        >
          <ChevronRight size={13} className={clsx(showsClosed && "rotate-90")} /> {closed.length} closed
        </button>
      )}
      {showsClosed && <LongList label="Closed" items={closed} draw={draw} />}
    </div>
  );
}

const ThreadItem = memo(function ThreadItem({ thread }: { thread: QueueItem }) {
  const { id, pointer, label, excerpt, failure, loss, state, isUntouched, handedTo, pulledAt } = thread;
  const roots = useProject((project) => project.roots);
  const menu = [{ label: "Copy as text", icon: Copy, run: () => copyThreads([thread]).catch(showFailure) }];
  return (
    <ContextMenu items={menu}>
      <li
        {...useShown(id)}
        {...useLighting(failure ? [] : [pointer])}
        className={clsx(
          "rounded-lg border bg-raised aria-[current=true]:border-selected",
          isUntouched && "border-warning/70",
        )}
      >
        <div className="flex h-8 items-center gap-1.5 pr-1.5 pl-2.5 text-xs">
          <span className={clsx("shrink-0 font-medium", toneOf(thread))}>{standingOf(thread)}</span>
          <span
            className="mr-auto truncate text-faint"
            title={pulledAt ? `Delivered ${printTime(pulledAt)}` : undefined}
          >
            {state === "waiting" && handedTo && `with ${handedTo}`}
          </span>
          {state === "waiting" && (
            <IconButton size="sm" label="Send again" icon={RotateCcw} onClick={() => tell("queue.resend", { id })} />
          )}
          {state === "closed" ? (
            <IconButton size="sm" label="Reopen" icon={Undo2} onClick={() => tell("remark.reopen", { id })} />
          ) : (
            <IconButton
              size="sm"
              label="Close this thread"
              icon={Check}
              onClick={() => tell("remark.close", { ids: [id] })}
            />
          )}
        </div>
        <button
          type="button"
          title="Show it in its document"
          onClick={() => openPointer(failure ? { kind: "whole", path: pointer.path } : pointer)}
          className="mx-2.5 mb-2 block w-[calc(100%-1.25rem)] border-l-2 pl-2 text-left text-xs hover:border-selected"
        >
          <span className="block truncate text-faint">
            {shortPath(pointer.path, roots)}
            {!loss && ` · ${label}`}
          </span>
          {loss && <span className="block text-faint">{loss.what}</span>}
          {!showsChange(thread) && (
            <span className="wrap-anywhere line-clamp-2 text-muted">{excerpt || loss?.words}</span>
          )}
        </button>
        <div className="px-2.5">{!loss && <FailureText failure={failure} />}</div>
        <RemarkCrop remark={thread} />
        <Messages thread={thread} />
        {state !== "closed" && <ReplyField id={id} rewording={thread.rewording} />}
      </li>
    </ContextMenu>
  );
});

function ReplyField({ id, rewording }: { id: number; rewording?: string }) {
  const key = String(id);
  const { note: text = "", pictures } = useDrafts((drafts) => drafts[key]) ?? {};
  const send = () =>
    sendDraft(key, ({ note, callId }) =>
      transport.request("remark.reply", {
        id,
        text: note.trim() ? note : "See the picture.",
        pictures,
        rewording,
        callId,
      }),
    );
  return (
    <>
      <RemarkPictures
        className="px-2.5 pb-2"
        pictures={pictures}
        onChange={(left) => editDraft(key, { pictures: left })}
      />
      <NoteField
        aria-label="Reply"
        placeholder="Reply…"
        className="rounded-b-lg border-t focus:bg-panel"
        value={text}
        onChange={({ currentTarget }) => editDraft(key, { note: currentTarget.value })}
        onPaste={pastingPictures((pasted) => addToDraft(key, pasted))}
        onEnter={() => (text.trim() || pictures?.length) && send().catch(showFailure)}
      />
    </>
  );
}
