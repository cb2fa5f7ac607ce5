import { useEffect, useEffectEvent, useState } from "preact/compat";
import type { Receipt, ReceiptId } from "../../model/receipt.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { useProject } from "../connection/project.ts";
import { coalesce, stopAll, transport, whenOnline } from "../connection/transport.ts";
import { liftedHere } from "../pointing/store.ts";
import { Boundary } from "../ui/EmptyState.tsx";
import { showFailure } from "../ui/toast.ts";

const OutsideFenceBanner = onDemand(() => import("./OutsideFenceBanner.tsx"), { early: true });

const PAGE = 100;

/** All of them, since the latest may only take each other back. */
async function flaggedAfter(time: number): Promise<Receipt[]> {
  const all: Receipt[] = [];
  for (;;) {
    const page = await transport.request("history.list", { outsideFence: true, before: all.at(-1)?.id, limit: PAGE });
    all.push(...page);
    if (page.length < PAGE || page.every(({ at }) => at <= time)) return all;
  }
}

/** The changes beyond the fence that still stand, including those made while no tab was open. */
function useFlaggedReceipts(seenUntil: number): Receipt[] {
  const [flagged, setFlagged] = useState<Receipt[]>([]);
  useEffect(() => {
    let isWanted = true;
    // A receipt loses its flag if the rest of a half-written save shows that it stayed inside.
    const everFlagged = new Set<ReceiptId>();
    const show = (all: Receipt[]) => {
      for (const { id } of all) everFlagged.add(id);
      if (isWanted) setFlagged(all);
    };
    const refresh = coalesce(() => flaggedAfter(seenUntil).then(show, showFailure));
    return stopAll(
      () => {
        isWanted = false;
      },
      whenOnline(refresh),
      transport.on("history.receipt", ({ id, outsideFence }) => {
        if (outsideFence) everFlagged.add(id);
        if (everFlagged.has(id)) refresh();
      }),
      transport.on("history.cleared", refresh),
    );
  }, [seenUntil]);
  return flagged.filter(({ at, undoneBy }) => at > seenUntil && undoneBy === undefined);
}

/** An agent's own shell is beyond the fence's reach, so what it writes outside is flagged here (P8). */
export function OutsideFence({ onReview }: { onReview(): void }) {
  const storageKey = useProject(({ id }) => `onlythis.flagsSeen.${id}`);
  const [seenUntil, setSeenUntil] = useState(() => Number(localStorage.getItem(storageKey)));
  const flagged = useFlaggedReceipts(seenUntil);
  const dismiss = useEffectEvent(() => {
    const newest = Math.max(seenUntil, ...flagged.map(({ at }) => at));
    localStorage.setItem(storageKey, `${newest}`);
    setSeenUntil(newest);
  });
  useEffect(() => {
    const followOtherTabs = ({ key, newValue }: StorageEvent) => key === storageKey && setSeenUntil(Number(newValue));
    addEventListener("storage", followOtherTabs);
    // Not on every lift: an agent's shell can lift the fence too, and must not hide its strays by that.
    return stopAll(liftedHere.on(dismiss), () => removeEventListener("storage", followOtherTabs));
  }, [storageKey]);
  if (flagged.length === 0) return null;

  return (
    <Boundary>
      <OutsideFenceBanner flagged={flagged} onReview={onReview} onDismiss={dismiss} />
    </Boundary>
  );
}
