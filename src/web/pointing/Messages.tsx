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

/** What has been said and done in a thread. `withNote` is false where the note is still being edited. */
export default function Messages({ thread, withNote = true }: { thread: QueueItem; withNote?: boolean }) {
  const { note, agent, replacement, replies, hasChanged, pointer } = thread;
  return (
    <div className="space-y-2 px-2.5 pb-2 empty:hidden">
      {withNote && note.trim() && <Message from={pointer.path} text={note} agent={agent} />}
      {withNote && <RemarkPictures pictures={thread.pictures} />}
      {replacement !== undefined && <Replacement thread={thread} />}
      {replies.map((reply, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: replies keep their order
        <Message key={index} from={pointer.path} {...reply} />
      ))}
      {hasChanged
        ? !thread.replacedBy && <Change thread={thread} />
        : replies.some(({ done }) => done) && <NoChange path={pointer.path} />}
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

function Replacement({ thread: { id, replacement, isApplied, hasChanged, state } }: { thread: QueueItem }) {
  const { attempt, line } = useAttempt();
  return (
    <div>
      <p className="flex h-6 items-center justify-between text-faint text-xs">
        {isApplied && hasChanged ? "Replacement, applied" : "Replace with"}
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
      {!(isApplied && hasChanged) && (
        <Quoted label="Replacement">{replacement || <i className="text-faint">Nothing</i>}</Quoted>
      )}
      {line}
    </div>
  );
}

/** So that a claim of "done" can be checked. A thread is sent again whenever its place changes. */
function Change({ thread }: { thread: QueueItem }) {
  const [change, setChange] = useState<{ before: string; after: string } | string>();
  useEffect(() => {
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
  const isAlike = typeof change === "object" && change.before === change.after;
  return (
    <div>
      <p className="pb-1 text-faint text-xs">
        Changed since it was written. {isAlike ? "The words are the same." : typeof change === "string" && change}
      </p>
      {typeof change === "object" && !isAlike && <WordDiff label="What changed here" {...change} />}
    </div>
  );
}
