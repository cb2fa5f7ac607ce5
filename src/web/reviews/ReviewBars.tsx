import { Bell, Check, Clock, Eye, MessageSquareReply, X } from "lucide-react";
import { useEffect, useState } from "preact/compat";
import { CHANGES } from "../../model/document.ts";
import type { Decision, OpenReview } from "../../model/wire/reviews.ts";
import { isSameBase } from "../changes/bases.ts";
import { chooseBase, useChanges } from "../changes/store.ts";
import { saveAll } from "../connection/saving.ts";
import { requestOnce } from "../connection/transport.ts";
import { paneShowing } from "../layout/layout.ts";
import { useLayout } from "../layout/store.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { openDocument } from "../navigation.ts";
import { dropDraft, editDraft, useDrafts } from "../pointing/drafts.ts";
import { usePointing } from "../pointing/store.ts";
import { Banner } from "../ui/Banner.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { useCommands } from "../ui/commands.ts";
import { Input } from "../ui/form.tsx";
import { showFailure } from "../ui/toast.ts";
import { count } from "../ui/wording.ts";
import { agentName, subjectName, useReviews } from "./store.ts";

/** The reviews whose base this tab has put in the Changes view. After that, the person's choice of base stays. */
const introduced = new Set<string>();

// A round's base would outlast its review, and hide all that the agent goes on to change in other files.
useReviews.subscribe(({ reviews }) => {
  const shown = useChanges.getState().base;
  if (shown.kind === "round" && !reviews.some(({ base }) => base && isSameBase(base, shown)))
    chooseBase({ kind: "unseen" });
});

const PLAN_MESSAGES = {
  here: "Approving ends plan mode, and it still asks before each edit. You can answer in its terminal instead.",
  late: "It no longer waits here, so answer in its terminal. Your remarks and edits go with that answer.",
  terminal: "Your remarks and edits go back from here. The yes to a plan is given in its terminal.",
};

const useIsInView = (path?: string) => useLayout((layout) => path !== undefined && !!paneShowing(layout, path));

/** The note is a draft, so that it outlasts a reload. */
const draftKey = (id: OpenReview["id"]) => `review.${id}`;

async function decide({ id, version }: OpenReview, decision: Decision, note?: string): Promise<void> {
  // Taken at the press: what arrives while the person's edits are being saved has not been seen (R2).
  const { through } = useChanges.getState();
  if (decision !== "dismissed") await saveAll();
  await requestOnce("review.decide", { id, decision, note, version, through });
  dropDraft(draftKey(id));
}

/** The first press takes its bar away, so the second of a double click would land on the next review's button (R2). */
function ignoreRepeat(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

export default function ReviewBars() {
  const reviews = useReviews((state) => state.reviews);
  const showsChanges = useIsInView(CHANGES);
  useEffect(() => {
    const fresh = reviews.filter(({ id, base, decision }) => showsChanges && base && !decision && !introduced.has(id));
    for (const { id } of fresh) introduced.add(id);
    const base = fresh.at(-1)?.base;
    if (base) chooseBase(base);
  }, [reviews, showsChanges]);
  return (
    <div className="max-h-[40vh] shrink-0 overflow-y-auto" onClickCapture={ignoreRepeat}>
      {reviews.map((review) =>
        review.decision ? <Undelivered key={review.id} {...review} /> : <ReviewBar key={review.id} {...review} />,
      )}
    </div>
  );
}

function ReviewBar(review: OpenReview) {
  const { id, conversation, path, base, message, round, isAwaited, plan } = review;
  const note = useDrafts((drafts) => drafts[draftKey(id)]?.note ?? "");
  const [isDeciding, setDeciding] = useState(false);
  const queued = usePointing(({ queue }) => queue.items.length);
  const isQueueElsewhere = usePointing(({ queue }) => (queue.recipient ?? conversation.id) !== conversation.id);
  const showsDocument = useIsInView(path);
  const hasBase = useChanges((state) => !!base && isSameBase(state.base, base) && state.files !== undefined);
  const showsChanges = useIsInView(CHANGES) && hasBase;
  const isShown = showsDocument || showsChanges;

  function showChanges() {
    if (base && !hasBase) chooseBase(base);
    openDocument(CHANGES);
  }
  function give(decision: Decision) {
    setDeciding(true);
    decide(review, decision, note)
      .catch(showFailure)
      .finally(() => setDeciding(false));
  }
  const subject = subjectName(review);
  const isInTerminal = plan?.isApprovedHere === false;
  const planMessage = PLAN_MESSAGES[isInTerminal ? "terminal" : isAwaited ? "here" : "late"];
  const whose = `${subject} (${agentName(conversation)})`;
  useCommands(
    [
      { id: `review.approve.${id}`, title: `Approve ${whose}`, run: () => give("approved") },
      { id: `review.changes.${id}`, title: `Request changes to ${whose}`, run: () => give("changes") },
    ],
    isShown,
  );
  const about = [
    round > 1 && `round ${round}`,
    !isShown && "show it to give a verdict",
    conversation.title,
    !isAwaited && !plan && "not waiting now",
  ].filter(Boolean);
  const withQueue =
    queued > 0 && !isQueueElsewhere ? `, your edits and the queue's ${count(queued, "item")}` : " and your edits";

  return (
    <section
      aria-label={`Review of ${subject}`}
      className="flex flex-wrap items-start gap-x-4 gap-y-1.5 border-b bg-panel py-2 pr-2 pl-3.5"
    >
      <div className="flex min-w-0 flex-1 basis-80 gap-2 pt-1">
        <Eye size={15} className="mt-0.5 shrink-0 text-faint" />
        <div className="min-w-0 flex-1">
          <p role="status" className="truncate">
            <b className="font-medium">
              {agentName(conversation)} asks you to review {subject}
            </b>
            <span className="text-faint">{about.map((each) => ` · ${each}`)}</span>
          </p>
          <div className="wrap-anywhere max-h-28 overflow-y-auto text-muted">
            <Markdown text={plan ? planMessage : message} from={path ?? ""} />
          </div>
          {queued > 0 && isQueueElsewhere && (
            <p className="text-warning text-xs">
              The queue is for another conversation, so it will not go with your verdict. The Queue panel changes that.
            </p>
          )}
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        {path !== undefined && !showsDocument && (
          <Button variant="ghost" onClick={() => openDocument(path)}>
            Show the document
          </Button>
        )}
        {base && !showsChanges && (
          <Button variant="ghost" onClick={showChanges}>
            Show what changed
          </Button>
        )}
        <Input
          aria-label="A word with your verdict"
          placeholder="Add a word…"
          maxLength={2000}
          value={note}
          onChange={({ currentTarget }) => editDraft(draftKey(id), { note: currentTarget.value })}
          className="w-44"
        />
        <Button
          icon={MessageSquareReply}
          hint={`Ask for another round. It gets this${withQueue}`}
          disabled={!isShown || isDeciding}
          onClick={() => give("changes")}
        >
          Request changes
        </Button>
        <Button
          variant="accent"
          icon={Check}
          hint={`${isInTerminal ? "Leave the yes to its terminal" : "Approve it as it is now"}. The agent gets this${withQueue}`}
          disabled={!isShown || isDeciding}
          onClick={() => give("approved")}
        >
          {isInTerminal ? "Go on in the terminal" : "Approve"}
        </Button>
        <AllowNotifications />
        <IconButton label="Dismiss, with no verdict" icon={X} onClick={() => give("dismissed")} />
      </div>
    </section>
  );
}

function Undelivered(review: OpenReview) {
  const takeBack = () => decide(review, "dismissed").catch(showFailure);
  const approved = review.plan?.isApprovedHere === false ? "have read" : "approved";
  const { id, kind } = review.conversation;
  const isGone = usePointing(({ queue }) => kind === "mcp" && !queue.conversations.some((each) => each.id === id));
  const when = isGone
    ? "is no longer in that conversation, and gets it if you resume it."
    : `gets it with your next message${review.plan ? " or answer in its terminal." : ", or when it asks again."}`;
  return (
    <Banner
      label="Verdict"
      icon={Clock}
      actions={<IconButton label="Take the verdict back" icon={X} onClick={takeBack} />}
    >
      <b className="font-medium">
        You {review.decision === "approved" ? approved : "requested changes to"} {subjectName(review)}. Not delivered
        yet.
      </b>{" "}
      {agentName(review.conversation)} {when}
    </Banner>
  );
}

function AllowNotifications() {
  const [permission, setPermission] = useState(globalThis.Notification?.permission);
  if (permission !== "default") return null;
  const ask = () => Notification.requestPermission().then(setPermission);
  return <IconButton label="Notify me when an agent waits" icon={Bell} onClick={ask} />;
}
