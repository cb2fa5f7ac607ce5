import { ShieldAlert, Undo2, X } from "lucide-react";
import { useEffect, useState } from "preact/compat";
import { isAgent, type Receipt } from "../../model/receipt.ts";
import type { Result } from "../../model/wire/index.ts";
import { coalesce, stopAll, transport } from "../connection/transport.ts";
import { Banner } from "../ui/Banner.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { conversationName, count } from "../ui/wording.ts";
import { groupByConversation } from "./timeline.ts";
import { undo } from "./undo.ts";
import { useHistoryView } from "./view.ts";

/** Names a conversation only if all of it is that one's, and no more surely than its receipts do (W10). */
function blame(flagged: Receipt[]): string {
  const [only, ...others] = groupByConversation(flagged);
  if (!only || others.length > 0 || !isAgent(only.conversation)) return "by a shell, an editor or another program";
  const name = conversationName(only.conversation);
  return flagged.some(({ duringCommand }) => duringCommand) ? `while a tool ran for ${name}` : `by ${name}`;
}

/** What the receipts leave changed outside. If the daemon cannot say, it is all that they list. */
function useNet(flagged: Receipt[]): Result<"history.net"> | undefined {
  const [net, setNet] = useState<Result<"history.net">>();
  useEffect(() => {
    let isWanted = true;
    const receipts = flagged.map(({ id }) => id);
    const paths = [...new Set(flagged.flatMap(({ changes }) => changes.map(({ path }) => path)))];
    let named = new Set(paths);
    const refresh = coalesce(async () => {
      const answer = await transport.request("history.net", { receipts }).catch(() => ({ paths, receipts }));
      named = new Set([...paths, ...answer.paths]);
      if (isWanted) setNet(answer);
    });
    refresh();
    return stopAll(
      () => {
        isWanted = false;
      },
      // What puts a file back may have no flag, as after the fence is lifted.
      transport.on("history.receipt", ({ conversation, outsideFence, changes, changeCount }) => {
        if (outsideFence || conversation.kind === "person") return;
        if (changeCount > changes.length || changes.some(({ path }) => named.has(path))) refresh();
      }),
    );
  }, [flagged]);
  return net;
}

interface BannerProps {
  flagged: Receipt[];
  onReview(): void;
  onDismiss(): void;
}

export default function OutsideFenceBanner({ flagged, onReview, onDismiss }: BannerProps) {
  const net = useNet(flagged);
  const [first, ...others] = net?.paths ?? [];
  if (first === undefined) return null;
  const rest = others.length > 0 ? ` and ${count(others.length, "other document")}` : "";
  const strays = flagged.filter(({ id }) => net?.receipts.includes(id));
  function review() {
    useHistoryView.setState({ filter: { outsideFence: true }, opened: strays[0]?.id });
    onReview();
  }
  return (
    <Banner
      label="Changed outside the fence"
      icon={ShieldAlert}
      tone="danger"
      actions={
        <>
          <Button size="sm" onClick={review}>
            Review
          </Button>
          <Button
            size="sm"
            icon={Undo2}
            hint="Undo it, with whatever the same command or save changed inside the fence"
            onClick={() => undo({ receipts: flagged.map(({ id }) => id) })}
          >
            Undo
          </Button>
          <IconButton size="sm" label="Dismiss" icon={X} onClick={onDismiss} />
        </>
      }
    >
      <b className="font-medium">Changed outside the fence:</b> {first}
      {rest}, {blame(strays)}.
    </Banner>
  );
}
