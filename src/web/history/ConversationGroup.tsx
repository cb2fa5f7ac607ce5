import { Bot, ChevronDown, ChevronRight, FileCog, Pi, SquareTerminal, Undo2, User } from "lucide-react";
import { useState } from "preact/compat";
import { isAgent, type Receipt } from "../../model/receipt.ts";
import { Protections } from "../pointing/Protections.tsx";
import { Button } from "../ui/Button.tsx";
import { conversationName, count, printTime } from "../ui/wording.ts";
import { ReceiptRow, type ReceiptRowProps } from "./ReceiptRow.tsx";
import { authorName, filesIn, type Group, groupByTurn } from "./timeline.ts";
import { undo } from "./undo.ts";

const ROWS_AT_FIRST = 8;
const TURNS_AT_FIRST = 3;
const AUTHOR_ICONS = { mcp: Bot, drawer: Pi, shell: SquareTerminal, person: User, outside: FileCog };

interface GroupProps extends Group, Omit<ReceiptRowProps, "receipt"> {
  /** The person has asked for reads, so none is folded. */
  showsReads: boolean;
}

const hasChanges = (receipts: Receipt[]) =>
  receipts.some(({ kind, undoneBy }) => kind === "change" && undoneBy === undefined);

/** What a command is credited with may be somebody else's (W10). */
const whatIsKept = (receipts: Receipt[]) =>
  receipts.some(({ duringCommand, undoneBy }) => duringCommand && undoneBy === undefined)
    ? "and whatever other programs saved while its commands ran"
    : "and keep all other work";

export function ConversationGroup(props: GroupProps) {
  const { conversation, receipts, opened } = props;
  const [isWhole, setWhole] = useState(false);
  const turns = groupByTurn(receipts);
  // New receipts must not push away the one that the person is reading.
  const shown = turns.filter((own, place) => isWhole || place < TURNS_AT_FIRST || own.some(({ id }) => id === opened));
  const { id, kind, title, client, startedAt } = conversation;
  const Icon = AUTHOR_ICONS[kind];
  return (
    <section
      aria-label={title ? conversationName(conversation) : authorName(conversation)}
      className="border-t px-1.5 pb-1.5"
    >
      <div className="sticky top-0 z-10 flex h-9 items-center gap-2 bg-panel pr-0.5 pl-2">
        <Icon size={14} className="text-muted" />
        <h2 title={title} className="truncate font-semibold">
          {title ?? authorName(conversation)}
        </h2>
        {isAgent(conversation) && hasChanges(receipts) && (
          <Button
            hint={`Undo all that this conversation changed, ${whatIsKept(receipts)}`}
            size="sm"
            variant="ghost"
            icon={Undo2}
            className="ml-auto"
            onClick={() => undo({ conversation: id })}
          >
            Undo all
          </Button>
        )}
      </div>
      {(kind === "mcp" || kind === "drawer") && (
        <div className="pl-7.5 text-faint text-xs">
          <span>
            {title && `${client} · `}since {printTime(startedAt)}
          </span>
          <Protections conversation={conversation} />
        </div>
      )}
      {shown.map((own) => (
        <TurnGroup key={own[0]?.turn?.number ?? 0} {...props} receipts={own} />
      ))}
      {shown.length < turns.length && (
        <Button size="sm" variant="ghost" className="ml-5.5" onClick={() => setWhole(true)}>
          Show {count(turns.length - shown.length, "earlier turn")}
        </Button>
      )}
    </section>
  );
}

function TurnGroup({ conversation, receipts, showsReads, known, opened, onOpen }: GroupProps) {
  const [isWhole, setWhole] = useState(false);
  const [isUnfolded, setUnfolded] = useState(false);
  const turn = receipts[0]?.turn;
  const reads = showsReads ? [] : receipts.filter(({ kind }) => kind === "read");
  const rows = isUnfolded ? receipts : receipts.filter((receipt) => !reads.includes(receipt));
  const shown = rows.filter(({ id }, place) => isWhole || isUnfolded || place < ROWS_AT_FIRST || id === opened);
  const Chevron = isUnfolded ? ChevronDown : ChevronRight;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for forms
    <div role="group" aria-label={turn && `Turn ${turn.number}`}>
      {turn && (
        <div className="mt-1 flex h-7 items-center gap-2 pr-0.5 pl-2 text-xs">
          <h3 title={turn.prompt} className="mr-auto truncate text-muted">
            <b className="mr-1 font-semibold">Turn {turn.number}</b> {turn.prompt}
          </h3>
          {hasChanges(receipts) && (
            <Button
              hint={`Undo what this turn changed, ${whatIsKept(receipts)}`}
              size="sm"
              variant="ghost"
              icon={Undo2}
              onClick={() => undo({ conversation: conversation.id, turn: turn.number })}
            >
              Undo turn
            </Button>
          )}
        </div>
      )}
      <ul>
        {shown.map((receipt) => (
          <ReceiptRow key={receipt.id} receipt={receipt} known={known} opened={opened} onOpen={onOpen} />
        ))}
      </ul>
      {shown.length < rows.length && (
        <Button size="sm" variant="ghost" className="ml-5.5" onClick={() => setWhole(true)}>
          Show {rows.length - shown.length} more
        </Button>
      )}
      {reads.length > 0 && (
        <button
          type="button"
          aria-expanded={isUnfolded}
          onClick={() => setUnfolded(!isUnfolded)}
          className="flex h-6 w-full items-center gap-2 rounded-md px-2 text-faint text-xs hover:bg-hover/60"
        >
          <Chevron size={13} />
          <span className="truncate">
            {count(reads.length, "read")} <span className="ml-1">{filesIn(reads).join(", ")}</span>
          </span>
        </button>
      )}
    </div>
  );
}
