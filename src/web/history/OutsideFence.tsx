import { useEffect, useState } from "react";
import type { Receipt } from "../../model/receipt.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { useProject } from "../connection/project.ts";
import { coalesce, stopAll, transport, whenOnline } from "../connection/transport.ts";
import { Boundary } from "../ui/EmptyState.tsx";
import { showFailure } from "../ui/toast.ts";

const OutsideFenceBanner = onDemand(() => import("./OutsideFenceBanner.tsx"), { early: true });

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

/** An agent's own shell is beyond the fence's reach, so what it writes outside is flagged here (P8). */
export function OutsideFence({ onReview }: { onReview(): void }) {
  const storageKey = useProject(({ id }) => `onlythis.flagsSeen.${id}`);
  const [seenUntil, setSeenUntil] = useState(() => Number(localStorage.getItem(storageKey)));
  const flagged = useFlaggedReceipts().filter(({ at }) => at > seenUntil);
  if (flagged.length === 0) return null;

  const dismiss = () => {
    const newest = Math.max(...flagged.map(({ at }) => at));
    localStorage.setItem(storageKey, `${newest}`);
    setSeenUntil(newest);
  };
  return (
    <Boundary>
      <OutsideFenceBanner flagged={flagged} onReview={onReview} onDismiss={dismiss} />
    </Boundary>
  );
}
