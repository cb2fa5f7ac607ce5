import { Bot, FileCog, History, Pi, SquareTerminal, Undo2, User } from "lucide-react";
import { useState } from "react";
import { isAgent, type ReceiptId } from "../../model/receipt.ts";
import type { HistoryFilter } from "../../model/wire/history.ts";
import { useAnswer } from "../connection/transport.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { printTime } from "../ui/wording.ts";
import { HistoryFilters } from "./HistoryFilters.tsx";
import { ReceiptRow, type ReceiptRowProps } from "./ReceiptRow.tsx";
import { authorName, type Group, groupByConversation } from "./timeline.ts";
import { undo } from "./undo.ts";

const PAGE = 100;
const ROWS_AT_FIRST = 8;
const AUTHOR_ICONS = { mcp: Bot, drawer: Pi, shell: SquareTerminal, person: User, outside: FileCog };

export default function HistoryPanel() {
  const [filter, setFilter] = useState<HistoryFilter>({});
  const [opened, setOpened] = useState<ReceiptId>();
  const { before, ...narrowing } = filter;
  const events = ["history.receipt", "history.cleared"] as const;
  const { value: receipts, failure } = useAnswer("history.list", { ...filter, limit: PAGE }, [...events]);
  const known = new Map(receipts?.map((receipt) => [receipt.id, receipt]));
  const isNarrowed = Object.values(narrowing).some((value) => value !== undefined);

  return (
    <div className="flex h-full flex-col">
      <HistoryFilters filter={narrowing} receipts={receipts ?? []} onChange={setFilter} />
      {failure && <EmptyState title="The history cannot be read">{failure.message}</EmptyState>}
      {receipts?.length === 0 && !isNarrowed && !before && (
        <EmptyState icon={History} title="Nothing has happened yet">
          What agents read and what anyone changes is listed here, and each change can be undone by itself.
        </EmptyState>
      )}
      {receipts?.length === 0 && (isNarrowed || before) && (
        <EmptyState title="Nothing matches" actions={<Button onClick={() => setFilter({})}>Show everything</Button>} />
      )}
      {!!receipts?.length && (
        <div key={before} className="min-h-0 flex-1 overflow-y-auto pb-2">
          {groupByConversation(receipts).map((group) => (
            <ConversationGroup
              key={group.conversation.id}
              {...group}
              known={known}
              opened={opened}
              onOpen={setOpened}
            />
          ))}
          <div className="flex justify-center gap-2 pt-2">
            {before !== undefined && (
              <Button size="sm" onClick={() => setFilter(narrowing)}>
                Back to the newest
              </Button>
            )}
            {receipts.length === PAGE && (
              <Button size="sm" onClick={() => setFilter({ ...narrowing, before: receipts.at(-1)?.id })}>
                Older
              </Button>
            )}
          </div>
        </div>
      )}
    </div>
  );
}

type ConversationGroupProps = Group & Omit<ReceiptRowProps, "receipt">;

function ConversationGroup({ conversation, receipts, known, opened, onOpen }: ConversationGroupProps) {
  const [isWhole, setWhole] = useState(false);
  // New receipts must not push away the one that the person is reading.
  const shown = receipts.filter(({ id }, place) => isWhole || place < ROWS_AT_FIRST || id === opened);
  const Icon = AUTHOR_ICONS[conversation.kind];
  const name = authorName(conversation);
  const hasChanges = receipts.some(({ kind, undoneBy }) => kind === "change" && undoneBy === undefined);
  return (
    <section aria-label={name} className="border-t px-1.5 pb-1.5">
      <div className="sticky top-0 z-10 flex h-9 items-center gap-2 bg-panel pr-0.5 pl-2">
        <Icon size={14} className="text-muted" />
        <h2 className="truncate font-semibold">{name}</h2>
        {["mcp", "drawer"].includes(conversation.kind) && (
          <span className="shrink-0 text-faint text-xs">since {printTime(conversation.startedAt)}</span>
        )}
        {isAgent(conversation) && hasChanges && (
          <Button
            hint="Undo all that this conversation changed, and keep everyone else's work"
            size="sm"
            variant="ghost"
            icon={Undo2}
            className="ml-auto"
            onClick={() => undo({ conversation: conversation.id })}
          >
            Undo all
          </Button>
        )}
      </div>
      <ul>
        {shown.map((receipt) => (
          <ReceiptRow key={receipt.id} receipt={receipt} known={known} opened={opened} onOpen={onOpen} />
        ))}
      </ul>
      {shown.length < receipts.length && (
        <Button size="sm" variant="ghost" className="ml-5.5" onClick={() => setWhole(true)}>
          Show {receipts.length - shown.length} more
        </Button>
      )}
    </section>
  );
}
