import { clsx } from "clsx";
import { useState } from "react";
import type { Receipt } from "../../../model/receipt.ts";
import { transport } from "../../transport.ts";
import { showFailure } from "../../ui/toast.ts";
import { Excerpt } from "../Excerpt.tsx";
import { RECEIPTS_SHOWN, useDrawer } from "../store.ts";

function Row({ receipt: { id, tool, kind, pointers, changes, refusal, undoneBy } }: { receipt: Receipt }) {
  const [served, setServed] = useState<string>();
  const load = () =>
    transport
      .request("history.detail", { receipt: id })
      .then((detail) => setServed(detail.served?.text ?? refusal?.message ?? "Nothing is kept."), showFailure);
  return (
    <details className="text-xs" onToggle={() => served === undefined && load()}>
      <summary className="-mx-1 flex h-6 cursor-default list-none items-center gap-1.5 rounded px-1 hover:bg-hover">
        <span className="text-faint tabular-nums">#{id}</span>
        <span className="font-medium text-muted">{tool}</span>
        <span className="flex-1 truncate text-faint">{(changes[0] ?? pointers[0])?.path}</span>
        <span className={clsx("truncate", refusal ? "text-danger" : "text-faint")}>
          {refusal?.code ?? (undoneBy ? "undone" : (changes[0]?.summary ?? kind))}
        </span>
      </summary>
      <div className="mb-2">{served !== undefined && <Excerpt label="What the agent was given" text={served} />}</div>
    </details>
  );
}

export function Receipts() {
  const receipts = useDrawer((state) => state.receipts);
  if (receipts.length === 0)
    return <p className="text-faint">Each read, change and refusal in this chat appears here.</p>;
  return (
    <>
      {receipts.map((receipt) => (
        <Row key={receipt.id} receipt={receipt} />
      ))}
      {receipts.length === RECEIPTS_SHOWN && <p className="mt-1 text-faint text-xs">Older ones are in the history.</p>}
    </>
  );
}
