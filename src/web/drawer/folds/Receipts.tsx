import { useState } from "react";
import type { ReceiptId } from "../../../model/receipt.ts";
import { ReceiptRow } from "../../history/ReceiptRow.tsx";
import { RECEIPTS_SHOWN, useDrawer } from "../store.ts";

export function Receipts() {
  const receipts = useDrawer((state) => state.receipts);
  const [opened, setOpened] = useState<ReceiptId>();
  const known = new Map(receipts.map((receipt) => [receipt.id, receipt]));
  if (receipts.length === 0)
    return <p className="text-faint">Each read, change and refusal in this chat appears here.</p>;
  return (
    <>
      <ul className="-m-1.5">
        {receipts.map((receipt) => (
          <ReceiptRow
            key={receipt.id}
            receipt={receipt}
            known={known}
            isOpen={receipt.id === opened}
            onToggle={() => setOpened(receipt.id === opened ? undefined : receipt.id)}
          />
        ))}
      </ul>
      {receipts.length === RECEIPTS_SHOWN && <p className="mt-2 text-faint text-xs">Older ones are in the history.</p>}
    </>
  );
}
