import { History } from "lucide-react";
import { useEffect } from "preact/compat";
import type { ReceiptId } from "../../model/receipt.ts";
import type { HistoryFilter } from "../../model/wire/history.ts";
import { Waiting } from "../connection/on-demand.tsx";
import { useAnswer } from "../connection/transport.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { ConversationGroup } from "./ConversationGroup.tsx";
import { HistoryFilters } from "./HistoryFilters.tsx";
import { groupByConversation } from "./timeline.ts";
import { useHistoryView } from "./view.ts";

const PAGE = 100;

const setFilter = (filter: HistoryFilter) => useHistoryView.setState({ filter });
const setOpened = (opened: ReceiptId | undefined) => useHistoryView.setState({ opened });

export default function HistoryPanel() {
  const { filter, opened } = useHistoryView();
  // A filter that outlasted the panel would hide what happens next.
  useEffect(() => () => useHistoryView.setState({ filter: {}, opened: undefined }), []);
  const { before, ...narrowing } = filter;
  const events = ["history.receipt", "history.cleared", "conversation.changed"] as const;
  const { value: receipts, failure } = useAnswer("history.list", { ...filter, limit: PAGE }, [...events]);
  const known = new Map(receipts?.map((receipt) => [receipt.id, receipt]));
  const isNarrowed = Object.values(narrowing).some((value) => value !== undefined);

  return (
    <div className="flex h-full flex-col">
      <HistoryFilters filter={narrowing} receipts={receipts ?? []} onChange={setFilter} />
      {!receipts && !failure && <Waiting />}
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
              showsReads={filter.kind === "read"}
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
