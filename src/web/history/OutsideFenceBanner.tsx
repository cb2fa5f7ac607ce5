import { ShieldAlert, Undo2, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "preact/compat";
import type { DocumentPath } from "../../model/document.ts";
import { isAgent, type Receipt, type ReceiptId } from "../../model/receipt.ts";
import type { Cuts } from "../../model/wire/history.ts";
import type { Result } from "../../model/wire/index.ts";
import { coalesce, transport } from "../connection/transport.ts";
import { Banner } from "../ui/Banner.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { conversationName, count } from "../ui/wording.ts";
import { CutsDialog } from "./CutsDialog.tsx";
import { groupByConversation } from "./timeline.ts";
import { undo } from "./undo.ts";
import { useHistoryView } from "./view.ts";

/** What one Undo takes back. */
interface Net extends Result<"history.net"> {
  asked: ReceiptId[];
  /** How many more files others have changed outside. Theirs come next. */
  others?: number;
}

const pathsIn = (flagged: Receipt[]) => [...new Set(flagged.flatMap(({ changes }) => changes.map(({ path }) => path)))];

/** Names a conversation only if all of it is that one's, and no more surely than its receipts do (W10). */
function blame(flagged: Receipt[]): string {
  const [only, ...others] = groupByConversation(flagged);
  if (!only || others.length > 0 || !isAgent(only.conversation)) return "by a shell, an editor or another program";
  const name = conversationName(only.conversation);
  return flagged.some(({ duringCommand }) => duringCommand) ? `while a tool ran for ${name}` : `by ${name}`;
}

/** If the daemon cannot say what the receipts leave changed outside, it is all that they list. */
async function netOf(flagged: Receipt[]): Promise<Net> {
  const receipts = flagged.map(({ id }) => id);
  const listed = () => ({ paths: pathsIn(flagged), mixed: [], receipts });
  return { ...(await transport.request("history.net", { receipts }).catch(listed)), asked: receipts };
}

/** One author at a time, and agents first: the undo of an agent's stray must not take the person's checkout with it. */
async function firstNet(flagged: Receipt[]): Promise<Net> {
  const all = await netOf(flagged);
  const authors = groupByConversation(flagged.filter(({ id }) => all.receipts.includes(id)));
  const first = authors.find(({ conversation }) => isAgent(conversation));
  if (!first || authors.length === 1) return all;
  const own = await netOf(first.receipts);
  // What one took away and another put back is a stray of neither.
  const isApart = own.paths.length > 0 && new Set(own.paths).isSubsetOf(new Set(all.paths));
  return isApart ? { ...own, others: all.paths.length - own.paths.length } : all;
}

function useNet(flagged: Receipt[]): Net | undefined {
  const [net, setNet] = useState<Net>();
  const named = useRef(new Set<DocumentPath>());
  const ask = useEffectEvent(async () => {
    const paths = pathsIn(flagged);
    for (const path of paths) named.current.add(path);
    const answer = await firstNet(flagged);
    named.current = new Set([...paths, ...answer.paths]);
    setNet(answer);
  });
  // One question at a time, and each answer is shown: while thousands of files are recorded, the last is long in coming.
  const [refresh] = useState(() => coalesce(ask));
  useEffect(() => {
    if (flagged.length > 0) refresh();
    // What puts a file back may have no flag, as when the person types it, or renames its folder.
    return transport.on("history.receipt", ({ outsideFence, changes, changeCount }) => {
      if (outsideFence) return;
      if (changeCount > changes.length || changes.some(({ path, move }) => move || named.current.has(path))) refresh();
    });
  }, [flagged, refresh]);
  return net;
}

const nameOf = ([first, ...others]: DocumentPath[]) =>
  others.length > 0 ? `${first} and ${count(others.length, "other document")}` : first;

interface BannerProps {
  flagged: Receipt[];
  onReview(): void;
  onDismiss(): void;
}

export default function OutsideFenceBanner({ flagged, onReview, onDismiss }: BannerProps) {
  const net = useNet(flagged);
  const [question, setQuestion] = useState<{ strays: ReceiptId[]; cuts: Cuts }>();
  if (!net || net.paths.length === 0) return null;
  const strays = flagged.filter(({ id }) => net.receipts.includes(id));
  function review() {
    useHistoryView.setState({ filter: { outsideFence: true }, opened: strays[0]?.id });
    onReview();
  }
  function undoStrays(strays: ReceiptId[], despite?: number) {
    void undo({ strays, despite }, { onCuts: (cuts) => setQuestion({ strays, cuts }) });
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
          {net.mixed.length < net.paths.length && (
            <Button
              size="sm"
              icon={Undo2}
              hint="Undo what was changed outside the fence, and keep what was changed inside"
              onClick={() => undoStrays(net.asked)}
            >
              Undo
            </Button>
          )}
          <IconButton size="sm" label="Dismiss" icon={X} onClick={onDismiss} />
        </>
      }
    >
      <b className="font-medium">Changed outside the fence:</b> {nameOf(net.paths)}, {blame(strays)}.
      {net.mixed.length > 0 &&
        ` In ${nameOf(net.mixed)}, that cannot be told from the work inside the fence. Review it to choose what to undo.`}
      {!!net.others && ` Others have changed ${count(net.others, "more document")} outside, which Undo leaves.`}
      {question && (
        <CutsDialog
          cuts={question.cuts}
          onOutside={() => undoStrays(question.strays, question.cuts.last)}
          onWhole={(receipts) => undo({ receipts })}
          onClose={() => setQuestion(undefined)}
        />
      )}
    </Banner>
  );
}
