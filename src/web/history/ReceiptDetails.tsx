import { ArrowUpRight, Redo2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "preact/compat";
import type { Pointer } from "../../model/pointer.ts";
import { type Asked, describeChange, OBSTACLES, type Receipt, type ReceiptId } from "../../model/receipt.ts";
import type { ReceiptDetail } from "../../model/wire/history.ts";
import { useAnswer } from "../connection/transport.ts";
import { openDocument, openPointer } from "../navigation.ts";
import { useLit } from "../pointing/store.ts";
import { Button } from "../ui/Button.tsx";
import { FailureText } from "../ui/form.tsx";
import { LongText, Quoted } from "../ui/LongText.tsx";
import { WordDiff } from "../ui/WordDiff.tsx";
import { printNumber } from "../ui/wording.ts";
import { undo } from "./undo.ts";

type Change = ReceiptDetail["changes"][number];

/** The cards that a change touched and left on the board. */
function changedCards({ path, items = [] }: Change): Pointer[] {
  const ids = new Set(items.flatMap(({ cards }) => cards));
  return ids.size > 0 ? [{ kind: "cards", path, ids: [...ids] }] : [];
}

export function ReceiptDetails({ id }: { id: ReceiptId }) {
  const { value, failure } = useAnswer("history.detail", { receipt: id }, ["history.receipt"]);
  useLit(value?.changes.flatMap(changedCards) ?? []);
  return (
    <div className="space-y-1.5 px-2 pb-2 text-xs">
      <FailureText failure={failure} />
      {value?.receipt.asked && <AskedFor asked={value.receipt.asked} />}
      {value?.receipt.refusal && <p className="wrap-anywhere text-danger">{value.receipt.refusal.message}</p>}
      {value?.receipt.note && <p className="wrap-anywhere whitespace-pre-wrap text-sm">{value.receipt.note}</p>}
      {value?.receipt.duringCommand && (
        <p className="text-faint">This changed while the call ran. Another program may have made part of it.</p>
      )}
      {value?.changes.length === 0 && <Served {...value} />}
      {value && (
        <ShowMore items={value.changes.toSorted((a, b) => Number(!a.outsideFence) - Number(!b.outsideFence))}>
          {(change, key) => <ChangeDetails key={key} receipt={value.receipt} change={change} />}
        </ShowMore>
      )}
    </div>
  );
}

function AskedFor({ asked }: { asked: Asked }) {
  return (
    <>
      <p className="text-faint">Asked for</p>
      <Quoted label="What was asked for">
        {Object.entries(asked).map(([name, text]) => (
          <div key={name}>
            <span className="text-faint">{name}:</span> {text}
          </div>
        ))}
      </Quoted>
    </>
  );
}

const SHOWN_AT_FIRST = 20;

/** The start of a long list, with a button for more. */
function ShowMore<T>({ items, children }: { items: T[]; children(item: T, key: number): ReactNode }) {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <Button size="sm" variant="ghost" onClick={() => setShown(shown * 5)}>
          Show more of the {printNumber(items.length)}
        </Button>
      )}
    </>
  );
}

function Place({ children, onClick }: { children: ReactNode; onClick(): void }) {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex h-6 min-w-0 max-w-full items-center gap-0.5 text-muted hover:text-ink"
    >
      <span className="truncate">{children}</span>
      <ArrowUpRight size={12} />
    </button>
  );
}

function Served({ receipt, served }: ReceiptDetail) {
  return (
    <>
      <ShowMore items={receipt.pointers}>
        {(pointer, key) => (
          <Place key={key} onClick={() => openPointer(pointer)}>
            {pointer.path}
          </Place>
        )}
      </ShowMore>
      {receipt.kind === "read" && !served && (
        <p className="text-faint">
          {receipt.servedSize === undefined
            ? "The client read this with its own tool, so we kept no copy."
            : "What was served is no longer kept."}
        </p>
      )}
      {receipt.kind === "read" && served && <LongText label="What the agent saw" text={served.text} />}
      <ShowMore items={served?.pictures ?? []}>
        {(url, key) => <img key={key} src={url} alt="As served to the agent" className="rounded-md border" />}
      </ShowMore>
    </>
  );
}

function ChangeDetails({ receipt, change }: { receipt: Receipt; change: Change }) {
  const { path, hunks = [], items = [], undoable, obstacle } = change;
  const [cards] = changedCards(change);
  const canUndo = undoable && receipt.undoneBy === undefined;
  const undoButton = (label: string, undoneBy?: ReceiptId, hunk?: number) => (
    <Button
      size="sm"
      variant="ghost"
      icon={undoneBy ? Redo2 : Undo2}
      onClick={() =>
        undo(undoneBy ? { receipt: undoneBy } : { receipt: receipt.id, path, hunk }, { isRedo: !!undoneBy })
      }
    >
      {undoneBy ? "Redo" : "Undo"} {label}
    </Button>
  );
  return (
    <div className="space-y-1">
      <div className="flex items-center justify-between gap-2">
        <Place onClick={() => (cards ? openPointer(cards) : openDocument(path))}>
          {path} {receipt.changeCount > 1 && <span className="text-faint">{describeChange(change)}</span>}
        </Place>
        {canUndo && receipt.changeCount > 1 && undoButton("here", change.undoneBy)}
      </div>
      {change.outsideFence === "some" && <p className="text-danger">Some of this is outside the fence.</p>}
      {change.outsideFence === "all" && receipt.changeCount > 1 && (
        <p className="text-danger">This is outside the fence.</p>
      )}
      {obstacle && <p className="text-faint">This cannot be undone: {OBSTACLES[obstacle]}.</p>}
      <ShowMore items={items}>
        {({ label, before, after }, key) => (
          <div key={key} className="space-y-1">
            <p className="wrap-anywhere text-muted">{label}</p>
            {before !== after && <WordDiff {...{ label, before, after }} />}
          </div>
        )}
      </ShowMore>
      <ShowMore items={hunks}>
        {({ hunk, line, before, after, undoneBy }) => (
          <div key={hunk}>
            <div className={(undoneBy ?? change.undoneBy) ? "opacity-50" : undefined}>
              <WordDiff label={`Change at line ${line}`} before={before} after={after} />
            </div>
            <div className="flex h-6 items-center justify-between text-faint">
              Line {line}
              {(undoneBy ?? change.undoneBy) && " · undone"}
              {canUndo && !change.undoneBy && hunks.length > 1 && undoButton("this part", undoneBy, hunk)}
            </div>
          </div>
        )}
      </ShowMore>
    </div>
  );
}
