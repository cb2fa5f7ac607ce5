import { fileName } from "../../model/document.ts";
import { type Conversation, describeChange, type Receipt, type ReceiptId } from "../../model/receipt.ts";
import { count } from "../ui/wording.ts";

export interface Group {
  conversation: Conversation;
  receipts: Receipt[];
}

/** One group for each conversation, the one last active first. `receipts` are newest first, and stay so. */
export function groupByConversation(receipts: Receipt[]): Group[] {
  const groups = Map.groupBy(receipts, ({ conversation }) => conversation.id).values();
  return [...groups].flatMap((own) => (own[0] ? { conversation: own[0].conversation, receipts: own } : []));
}

export function authorName({ kind, client }: Conversation): string {
  if (kind === "person") return "You";
  return kind === "outside" ? "Other programs" : client;
}

const takesBack = ({ tool, undoes }: Receipt): boolean => tool === "undo" || !!undoes?.length;

/** Whether a receipt took work away, as against making it or bringing it back: an undo of an undo is a redo. */
export function isUndo(receipt: Receipt | undefined, known: ReadonlyMap<ReceiptId, Receipt>): boolean {
  if (!receipt || !takesBack(receipt) || receipt.redoes) return false;
  const undone = receipt.undoes?.[0];
  return undone === undefined || !isUndo(known.get(undone), known);
}

function documentsOf({ changes, changeCount, pointers }: Receipt): string {
  const paths = [...new Set((changes.length > 0 ? changes : pointers).map(({ path }) => path))];
  const total = changeCount > changes.length ? changeCount : paths.length;
  return total > 1 ? count(total, "document") : fileName(paths[0] ?? "");
}

const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");

/** The two lines of a row: what happened, then how. */
export function describeReceipt(receipt: Receipt, known: ReadonlyMap<ReceiptId, Receipt>): [string, string] {
  const { kind, tool, changes, servedSize } = receipt;
  const documents = documentsOf(receipt);
  switch (kind) {
    case "change": {
      const verb = !takesBack(receipt) ? tool : isUndo(receipt, known) ? "undo" : "redo";
      return [
        documents,
        joined(verb !== "outside" && verb, changes.length === 1 && changes.map(describeChange).join()),
      ];
    }
    case "read":
      return [documents || tool, joined(documents && tool, count(servedSize ?? 0, "character"))];
    case "refusal":
      return [`Refused: ${documents || tool}`, joined(documents && tool, receipt.refusal?.code)];
    case "note":
      return [receipt.note ?? "", documents ? `note on ${documents}` : "note"];
    case "action":
      return [documents || tool, documents && tool];
  }
}
