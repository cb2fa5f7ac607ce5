import { clsx } from "clsx";
import { Ban, Check, ChevronRight, CircleAlert, Info, LoaderCircle, Square, TriangleAlert, Undo2 } from "lucide-react";
import type { Pointer } from "../../../model/pointer.ts";
import { describeRegion } from "../../../model/region.ts";
import type {
  ChangesEntry,
  Entry,
  MessageEntry,
  NoticeEntry,
  StreamEntry,
  ToolEntry,
} from "../../../model/wire/drawer.ts";
import { undo } from "../../history/undo.ts";
import { Markdown } from "../../markdown/Markdown.tsx";
import { openDocument, openPointer } from "../../navigation.ts";
import { Button } from "../../ui/Button.tsx";
import { Quoted } from "../../ui/LongText.tsx";
import { count } from "../../ui/wording.ts";
import { focusComposer, sendAgain } from "../actions.ts";
import { ChipView } from "../composer/Chips.tsx";
import { chipKey, takeBack, useDrawer } from "../store.ts";
import { piecesOf } from "./pieces.ts";

const DELIVERY = {
  waiting: "Goes to the agent after this step",
  unsent: "Not sent",
  unanswered: "Not answered",
  unfinished: "Not finished",
};

/** The messages that did not get through, back to the last that did. Their answers will still follow them. */
function retriable(entries: Entry[] = []): number[] {
  const ids: number[] = [];
  for (let id = entries.length - 1; id >= 0; id--) {
    const entry = entries[id];
    if (entry?.kind !== "message" || entry.state === "waiting") continue;
    if (entry.state === "sent" || entry.page === undefined) break;
    ids.unshift(id);
    if (entry.state === "unfinished") break;
  }
  return ids;
}

const ACTION = "rounded text-muted hover:text-ink hover:underline";

function WaysOut({ id, entry: { text, chips, state } }: { id: number; entry: MessageEntry }) {
  const canRetry = useDrawer(({ entries }) => retriable(entries).includes(id));
  function edit() {
    takeBack({ chat: useDrawer.getState().chat, text, chips });
    focusComposer();
  }
  return (
    <>
      {canRetry && (
        <button type="button" className={ACTION} onClick={() => sendAgain([id])}>
          {state === "unfinished" ? "Go on" : "Send this"}
        </button>
      )}
      {state !== "unfinished" && (
        <button type="button" className={ACTION} onClick={edit}>
          Edit
        </button>
      )}
    </>
  );
}

export function Message({ id, entry }: { id: number; entry: MessageEntry }) {
  const { text, chips, state, waitsForRun } = entry;
  const isHeld = state === "waiting" && waitsForRun;
  return (
    <article aria-label="You" className="my-1.5 ml-8 flex flex-col items-end gap-1 first:mt-0">
      <p
        className={clsx(
          "wrap-anywhere whitespace-pre-wrap rounded-lg bg-hover px-2.5 py-1.5",
          state !== "sent" && state !== "unfinished" && "max-h-40 overflow-y-auto text-faint",
        )}
      >
        {text}
      </p>
      {chips.length > 0 && (
        <div className="flex max-w-full flex-wrap justify-end gap-1">
          {chips.map((chip) => (
            <ChipView key={chipKey(chip)} chip={chip} />
          ))}
        </div>
      )}
      {state !== "sent" && (
        <p className="flex gap-2 text-faint text-xs">
          {isHeld ? "Goes to the agent when it has finished" : DELIVERY[state]}
          {state !== "waiting" && <WaysOut id={id} entry={entry} />}
        </p>
      )}
    </article>
  );
}

export function Thinking({ entry: { text, state } }: { entry: StreamEntry }) {
  return (
    <details className="group text-faint text-xs">
      <summary className="flex h-5 w-fit cursor-default list-none items-center gap-1.5 rounded hover:text-ink">
        <ChevronRight size={13} className="group-open:rotate-90" />
        {state === "streaming" ? "Thinking…" : "Thinking"}
      </summary>
      <p className="wrap-anywhere mt-1 ml-1.5 whitespace-pre-wrap border-l pl-3">{text}</p>
    </details>
  );
}

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

/** Only on the notice that ends the chat: an earlier failure has been dealt with. */
function RetryButtons({ id, retry, aboutModel }: { id: number; retry: number[]; aboutModel?: boolean }) {
  const isOpen = useDrawer(
    ({ entries = [] }) =>
      entries.slice(id + 1).every(({ kind }) => kind === "changes") &&
      retriable(entries).some((each) => retry.includes(each)),
  );
  if (!isOpen) return null;
  return (
    <div className="mt-2 flex gap-1.5">
      <Button size="sm" onClick={() => sendAgain(retry)}>
        Send again
      </Button>
      {aboutModel && (
        <Button size="sm" onClick={() => useDrawer.setState({ section: "Settings" })}>
          Open Models
        </Button>
      )}
    </div>
  );
}

export function Notice({ id, entry }: { id: number; entry: NoticeEntry }) {
  const { level, text, source, aboutModel, retry } = entry;
  const Icon = ICONS[level];
  const isCard = level !== "info" || source !== undefined;
  return (
    <div
      role={level === "error" ? "alert" : "note"}
      className={clsx("flex gap-1.5", isCard ? "rounded-lg border bg-raised p-2.5" : "text-faint text-xs")}
    >
      <Icon
        size={13}
        className={clsx(isCard ? "mt-[3px]" : "mt-px", level === "error" ? "text-danger" : "text-faint")}
      />
      <div className="min-w-0">
        <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
        {source && <p className="mt-0.5 truncate text-faint text-xs">{source}</p>}
        {retry && <RetryButtons id={id} retry={retry} aboutModel={aboutModel} />}
      </div>
    </div>
  );
}

export function Reply({ entry: { text, state } }: { entry: StreamEntry }) {
  const isStreaming = state === "streaming";
  const pieces: [number, string][] = isStreaming ? piecesOf(text) : [[0, text]];
  return (
    <article aria-label="Assistant" aria-busy={isStreaming} className="my-0.5 flex min-w-0 flex-col gap-2">
      {pieces.map(([offset, piece]) => (
        <Markdown key={offset} text={piece} from="" />
      ))}
      {(state === "stopped" || state === "cut") && (
        <p className="w-fit rounded border px-1.5 text-faint text-xs">{state === "cut" ? "Cut off" : "Stopped"}</p>
      )}
    </article>
  );
}

/** Where room is short, a path loses its folders before its name. */
function Target({ text, className }: { text: string; className: string }) {
  const cut = text.lastIndexOf("/") + 1;
  return (
    <span title={text} className={clsx("flex min-w-0 flex-1", className)}>
      <span className="truncate">{text.slice(0, cut)}</span>
      <span className="max-w-full shrink-0 truncate">{text.slice(cut)}</span>
    </span>
  );
}

export function Changes({ entry: { files, receipts } }: { entry: ChangesEntry }) {
  const known = useDrawer((state) => state.receipts);
  const standing = receipts.filter((id) => !known.find((receipt) => receipt.id === id)?.undoneBy);
  return (
    <section aria-label="Changed files" className="my-0.5 rounded-lg border bg-raised p-1.5">
      <div className="flex h-6 items-center justify-between pl-1">
        <h3 className="font-medium text-xs">{count(files.length, "file")} changed</h3>
        {standing.length === 0 ? (
          <span className="pr-1 text-faint text-xs">Undone</span>
        ) : (
          <Button size="sm" variant="ghost" icon={Undo2} onClick={() => undo({ receipts: standing })}>
            Undo
          </Button>
        )}
      </div>
      {files.map(({ path, summary }) => (
        <button
          key={path}
          type="button"
          onClick={() => openDocument(path)}
          className="flex h-6 w-full items-center gap-2 rounded px-1 text-left text-xs hover:bg-hover"
        >
          <Target text={path} className="text-muted" />
          <span className="max-w-1/2 truncate text-faint">{summary}</span>
        </button>
      ))}
    </section>
  );
}

const TOOL_ICONS = { running: LoaderCircle, done: Check, refused: Ban, stopped: Square };

function placeOf(pointer: Pointer): string {
  switch (pointer.kind) {
    case "whole":
      return pointer.path;
    case "section":
      return `${pointer.path} › ${pointer.heading.at(-1)}`;
    case "passage":
      return `${pointer.path}:${pointer.from.line}`;
    case "region":
      return `${pointer.path} › ${describeRegion(pointer)}`;
    case "removed":
      return `${pointer.path} › removed lines`;
    case "cards":
      return `${pointer.path} › ${pointer.ids.join(", ")}`;
  }
}

export function ToolRow({ entry: { name, target, state, summary, input, output, citations } }: { entry: ToolEntry }) {
  const Icon = TOOL_ICONS[state];
  const isRefused = state === "refused";
  return (
    <details aria-label={`Tool ${name}`} className="group text-xs">
      <summary className="-mx-1 cursor-default list-none rounded px-1 py-0.5 hover:bg-hover">
        <span className="flex items-center gap-1.5">
          <Icon
            size={13}
            className={clsx(
              isRefused ? "text-danger" : "text-faint",
              state === "running" && "motion-safe:animate-spin",
            )}
          />
          <span className="max-w-1/2 shrink-0 truncate font-medium text-muted">{name}</span>
          <Target text={target} className="text-faint" />
          {!isRefused && (
            <span className="max-w-2/5 truncate text-faint">{state === "stopped" ? "Stopped" : summary}</span>
          )}
        </span>
        {isRefused && (
          <span className="wrap-anywhere ml-[19px] line-clamp-2 text-danger group-open:line-clamp-none">{summary}</span>
        )}
      </summary>
      <div className="mt-1 mb-1.5 ml-[19px] flex flex-col gap-1.5">
        {citations.length > 0 && (
          <ul aria-label="Citations">
            {citations.map((pointer) => (
              <li key={JSON.stringify(pointer)}>
                <button
                  type="button"
                  className="max-w-full truncate text-selected hover:underline"
                  onClick={() => openPointer(pointer)}
                >
                  {placeOf(pointer)}
                </button>
              </li>
            ))}
          </ul>
        )}
        {input !== "{}" && <Quoted label="Input">{input}</Quoted>}
        {output && <Quoted label="Result">{output}</Quoted>}
      </div>
    </details>
  );
}
