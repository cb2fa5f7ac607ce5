import { ShieldAlert, Undo2, X } from "lucide-react";
import { useEffect, useState } from "react";
import { isAgent, type Receipt } from "../../model/receipt.ts";
import { useProject } from "../connection/project.ts";
import { coalesce, stopAll, transport, whenOnline } from "../connection/transport.ts";
import { Banner } from "../ui/Banner.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { showFailure } from "../ui/toast.ts";
import { conversationName, count } from "../ui/wording.ts";
import { groupByConversation } from "./timeline.ts";
import { undo } from "./undo.ts";

/** The changes beyond the fence that still stand, including those made while no tab was open. */
function useFlaggedReceipts(): Receipt[] {
  const [flagged, setFlagged] = useState<Receipt[]>([]);
  useEffect(() => {
    const refresh = coalesce(() =>
      transport.request("history.list", { outsideFence: true }).then(setFlagged, showFailure),
    );
    return stopAll(
      whenOnline(refresh),
      transport.on("history.receipt", ({ outsideFence }) => outsideFence && refresh()),
      transport.on("history.cleared", refresh),
    );
  }, []);
  return flagged.filter(({ undoneBy }) => undoneBy === undefined);
}

/** Names a conversation only if all of it is that one's, and no more surely than its receipts do (W10). */
function blame(flagged: Receipt[]): string {
  const [only, ...others] = groupByConversation(flagged);
  if (!only || others.length > 0 || !isAgent(only.conversation)) return "by a shell, an editor or another program";
  const name = conversationName(only.conversation);
  return flagged.some(({ duringCommand }) => duringCommand) ? `while a tool ran for ${name}` : `by ${name}`;
}

/** An agent's own shell is beyond the fence's reach, so what it writes outside is flagged here (P8). */
export function OutsideFenceBanner({ onReview }: { onReview(): void }) {
  const storageKey = useProject(({ id }) => `onlythis.flagsSeen.${id}`);
  const [seenUntil, setSeenUntil] = useState(() => Number(localStorage.getItem(storageKey)));
  const flagged = useFlaggedReceipts().filter(({ at }) => at > seenUntil);
  if (flagged.length === 0) return null;

  const dismiss = () => {
    const newest = Math.max(...flagged.map(({ at }) => at));
    localStorage.setItem(storageKey, `${newest}`);
    setSeenUntil(newest);
  };
  const [first, ...others] = new Set(flagged.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const isListedInFull = flagged.every(({ changes, changeCount }) => changes.length === changeCount);
  const rest = !isListedInFull
    ? " and more"
    : others.length > 0
      ? ` and ${count(others.length, "other document")}`
      : "";
  return (
    <Banner
      label="Changed outside the fence"
      icon={ShieldAlert}
      tone="danger"
      actions={
        <>
          <Button size="sm" onClick={onReview}>
            Review
          </Button>
          <Button size="sm" icon={Undo2} onClick={() => undo({ receipts: flagged.map(({ id }) => id) })}>
            Undo
          </Button>
          <IconButton size="sm" label="Dismiss" icon={X} onClick={dismiss} />
        </>
      }
    >
      <b className="font-medium">Changed outside the fence:</b> {first}
      {rest}, {blame(flagged)}.
    </Banner>
  );
}
