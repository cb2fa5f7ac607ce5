import { clsx } from "clsx";
import { ChevronRight, CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { MessageEntry, NoticeEntry, StreamEntry } from "../../../model/wire/drawer.ts";
import { Button } from "../../ui/Button.tsx";
import { chipKey, sendMessage } from "../actions.ts";
import { ChipView } from "../ChipView.tsx";
import { useDrawer } from "../store.ts";

const DELIVERY = { waiting: "Goes to the agent after this step", unsent: "Not sent", sent: undefined };

export function Message({ entry: { text, chips, state } }: { entry: MessageEntry }) {
  return (
    <article aria-label="You" className="my-1.5 ml-8 flex flex-col items-end gap-1 first:mt-0">
      <p
        className={clsx(
          "wrap-anywhere whitespace-pre-wrap rounded-lg bg-hover px-2.5 py-1.5",
          state !== "sent" && "text-faint",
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
      {DELIVERY[state] && <p className="text-faint text-xs">{DELIVERY[state]}</p>}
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

function WaysOut({ id }: { id: number }) {
  const last = useDrawer(({ entries = [] }) =>
    entries.findLastIndex(({ kind }) => kind === "message") < id
      ? entries.findLast((entry) => entry.kind === "message")
      : undefined,
  );
  if (!last) return null;
  return (
    <div className="mt-2 flex gap-1.5">
      <Button size="sm" onClick={() => sendMessage(last.text, last.chips)}>
        Send again
      </Button>
      <Button size="sm" onClick={() => useDrawer.setState({ fold: "Settings" })}>
        Open Models
      </Button>
    </div>
  );
}

export function Notice({ id, entry: { level, text, source, aboutModel } }: { id: number; entry: NoticeEntry }) {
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
        {aboutModel && <WaysOut id={id} />}
      </div>
    </div>
  );
}
