import { Check } from "lucide-react";
import { useEffect, useState } from "preact/compat";
import { toFailure } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Reply } from "../../model/remark.ts";
import type { QueueItem } from "../../model/wire/attention.ts";
import { requestOnce, transport } from "../connection/transport.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { Button } from "../ui/Button.tsx";
import { useAttempt } from "../ui/form.tsx";
import { Quoted } from "../ui/LongText.tsx";
import { WordDiff } from "../ui/WordDiff.tsx";
import { printTime } from "../ui/wording.ts";
import { RemarkPictures } from "./RemarkPictures.tsx";
import { showsChange } from "./shows-change.ts";

interface MessagesProps {
  thread: QueueItem;
  /** False where the note is still being edited. */
  withNote?: boolean;
  /** False while a preview shows the place's words. */
  withChange?: boolean;
}

/** What has been said and done in a thread. */
export default function Messages({ thread, withNote = true, withChange = true }: MessagesProps) {
  const { note, agent, replacement, replies, hasChanged, pointer } = thread;
  const change = useChange(thread);
  const isMade = typeof change === "object" && change.after === replacement;
  return (
    <div className="space-y-2 px-2.5 pb-2 empty:hidden">
      {withNote && note.trim() && <Message from={pointer.path} text={note} agent={agent} />}
      {withNote && <RemarkPictures pictures={thread.pictures} />}
      {replacement !== undefined && <Replacement thread={thread} isMade={isMade} />}
      {replies.map((reply, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: replies keep their order
        <Message key={index} from={pointer.path} {...reply} />
      ))}
      {withChange && showsChange(thread) && <Change thread={thread} change={change} />}
      {!hasChanged && replies.some(({ done }) => done) && <NoChange path={pointer.path} />}
    </div>
  );
}

/** A remark on a mock-up is often about its looks, which a style sheet or a script changes from elsewhere. */
function NoChange({ path }: { path: string }) {
  return kindOfPath(path) === "html" ? (
    <p className="text-faint text-xs">Its markup has not changed. Styles and scripts are not compared.</p>
  ) : (
    <p className="text-warning text-xs">Nothing has changed here.</p>
  );
}

function Message({ from, text, agent, at, done, pictures }: Partial<Reply> & { from: string; text: string }) {
  return (
    <div>
      <p className="flex items-center gap-1.5 text-faint text-xs">
        <span className="truncate font-medium text-muted">{agent ?? "You"}</span>
        {at && printTime(at)}
        {done && (
          <span className="flex items-center gap-0.5 text-added">
            <Check size={12} /> Says done
          </span>
        )}
      </p>
      <div className="wrap-anywhere max-h-96 overflow-y-auto">
        <Markdown text={text} from={from} />
      </div>
      <RemarkPictures pictures={pictures} />
    </div>
  );
}

/** `isMade` says that the passage reads so by now, whoever wrote it. The change then shows those words. */
function Replacement({ thread, isMade }: { thread: QueueItem; isMade: boolean }) {
  const { id, replacement, isApplied, hasChanged, state } = thread;
  const { attempt, line } = useAttempt();
  const isIn = hasChanged && (isApplied || isMade);
  return (
    <div>
      <p className="flex h-6 items-center justify-between text-faint text-xs">
        {isIn ? "Replacement, applied" : "Replace with"}
        {!hasChanged && state !== "closed" && (
          <Button
            size="sm"
            variant="ghost"
            hint="Put this in yourself"
            onClick={() => attempt("Applying…", () => requestOnce("remark.apply", { id }))}
          >
            Apply
          </Button>
        )}
      </p>
      {!isIn && <Quoted label="Replacement">{replacement || <i className="text-faint">Nothing</i>}</Quoted>}
      {line}
    </div>
  );
}

/** A place's words then and now, or why they cannot be compared. */
type Comparison = { before: string; after: string } | string;

/** A thread is sent again whenever its place changes. */
function useChange(thread: QueueItem): Comparison | undefined {
  const [change, setChange] = useState<Comparison>();
  useEffect(() => {
    if (!showsChange(thread)) return setChange(undefined);
    let isWanted = true;
    void transport
      .request("remark.change", { id: thread.id })
      .then((found) => found ?? "It is too long to compare here. Its history shows how.")
      .catch((error) => toFailure(error).message)
      .then((answer) => isWanted && setChange(answer));
    return () => {
      isWanted = false;
    };
  }, [thread]);
  return change;
}

/** So that a claim of "done" can be checked. It stands in for the quote, which it gives if it has no words to mark. */
function Change({ thread: { excerpt, loss }, change }: { thread: QueueItem; change?: Comparison }) {
  const isAlike = typeof change === "object" && change.before === change.after;
  return (
    <div>
      <p className="pb-1 text-faint text-xs">
        Changed since it was written. {isAlike ? "The words are the same." : typeof change === "string" && change}
      </p>
      {typeof change === "object" && !isAlike ? (
        <WordDiff label="What changed here" {...change} />
      ) : (
        <p className="wrap-anywhere line-clamp-2 text-muted text-xs">{excerpt || loss?.words}</p>
      )}
    </div>
  );
}
