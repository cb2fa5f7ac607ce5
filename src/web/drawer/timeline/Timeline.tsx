import { ArrowDown } from "lucide-react";
import { memo, useEffect, useRef, useState } from "preact/compat";
import type { Answer, Entry, Question, QuestionEntry } from "../../../model/wire/drawer.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { answering, Input } from "../../ui/form.tsx";
import { answer, COMPOSER_ID, focusComposer } from "../actions.ts";
import { useDrawer } from "../store.ts";
import { Changes, Message, Notice, Reply, Thinking, ToolRow } from "./entries.tsx";

/** A key that is meant for the page, or for a message that is being written, must not go into a card. */
function focusIfFree(input: HTMLInputElement | null): void {
  const holder = document.activeElement;
  const isWriting = holder?.id === COMPOSER_ID && useDrawer.getState().draft !== "";
  const isOurs = holder?.closest("[aria-label='Agent drawer']") && !(holder instanceof HTMLInputElement);
  if ((holder === document.body || isOurs) && !isWriting) input?.focus();
}

function Choices({ question, give }: { question: Question; give(answer: Answer): void }) {
  const cancel = (
    <Button variant="ghost" onClick={() => give(undefined)}>
      Cancel
    </Button>
  );
  if (question.type === "confirm") {
    return (
      <div className="mt-2 flex gap-1.5">
        <Button variant="primary" onClick={() => give(true)}>
          Yes
        </Button>
        <Button onClick={() => give(false)}>No</Button>
      </div>
    );
  }
  if (question.type === "select") {
    return (
      <div className="mt-2 flex flex-col items-start gap-1">
        {[...new Set(question.options)].map((option) => (
          <button
            key={option}
            type="button"
            onClick={() => give(option)}
            className="wrap-anywhere w-full rounded-md border px-2 py-1 text-left hover:bg-hover"
          >
            {option}
          </button>
        ))}
        {cancel}
      </div>
    );
  }
  return (
    <form
      className="mt-2 flex gap-1.5"
      onSubmit={answering((answer) => {
        give(answer);
        focusComposer();
      })}
    >
      <Input
        ref={focusIfFree}
        aria-label={question.title}
        placeholder={question.placeholder}
        name="answer"
        className="flex-1"
      />
      <Button type="submit" variant="primary">
        OK
      </Button>
      {cancel}
    </form>
  );
}

function outcomeOf({ state, answer: given }: QuestionEntry): string {
  if (state === "cancelled") return "Cancelled";
  return `Answered: ${given === true ? "Yes" : given === false ? "No" : given}`;
}

/** Its buttons never take the focus, so that a stray key cannot answer it. */
function QuestionCard({ id, entry }: { id: number; entry: QuestionEntry }) {
  const { question, source, state } = entry;
  return (
    <fieldset aria-label={question.title} className="min-w-0 rounded-lg border bg-raised p-2.5">
      <p className="wrap-anywhere font-medium">{question.title}</p>
      {question.type === "confirm" && (
        <p className="wrap-anywhere whitespace-pre-wrap text-muted">{question.message}</p>
      )}
      {state === "open" ? (
        <Choices question={question} give={(given) => answer(id, given)} />
      ) : (
        <p className="wrap-anywhere text-muted">{outcomeOf(entry)}</p>
      )}
      {source && <p className="mt-1.5 truncate text-faint text-xs">{source}</p>}
    </fieldset>
  );
}

const PAGE = 150;
const NEAR_END = 32;

const EntryView = memo(function EntryView({ id, entry }: { id: number; entry: Entry }) {
  if ("state" in entry && entry.state === "discarded") return null;
  switch (entry.kind) {
    case "message":
      return <Message id={id} entry={entry} />;
    case "answer":
      return <Reply entry={entry} />;
    case "thinking":
      return <Thinking entry={entry} />;
    case "tool":
      return <ToolRow entry={entry} />;
    case "question":
      return <QuestionCard id={id} entry={entry} />;
    case "notice":
      return <Notice id={id} entry={entry} />;
    case "changes":
      return <Changes entry={entry} />;
  }
});

/** Keeps to the end as it grows, unless the person has scrolled up. */
export function Timeline({ entries }: { entries: Entry[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [isFollowing, setFollowing] = useState(true);
  const [first, setFirst] = useState<number>();
  if (first === undefined && entries.length > 0) setFirst(Math.max(0, entries.length - PAGE));
  const lastMessage = entries.findLastIndex(({ kind }) => kind === "message" || kind === "question");

  useEffect(() => {
    if (lastMessage >= 0) setFollowing(true);
  }, [lastMessage]);

  useEffect(() => {
    if (!isFollowing) return;
    const observer = new ResizeObserver(() => scroller.current?.scrollTo({ top: scroller.current.scrollHeight }));
    for (const element of [scroller.current, content.current]) if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [isFollowing]);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        // What the person unfolds must not be pushed out of sight.
        onClickCapture={({ target }) => target instanceof Element && target.closest("summary") && setFollowing(false)}
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
        className="relative h-full overflow-y-auto"
      >
        <div ref={content} className="flex flex-col gap-1.5 p-3">
          {first ? (
            <Button size="sm" variant="ghost" onClick={() => setFirst(Math.max(0, first - PAGE))}>
              Show earlier messages
            </Button>
          ) : null}
          {[...entries.entries()].slice(first).map(([id, entry]) => (
            <EntryView key={id} id={id} entry={entry} />
          ))}
        </div>
      </div>
      {!isFollowing && (
        <IconButton
          label="Go to the end"
          icon={ArrowDown}
          onClick={() => setFollowing(true)}
          className="floating absolute right-4 bottom-2"
        />
      )}
    </div>
  );
}
