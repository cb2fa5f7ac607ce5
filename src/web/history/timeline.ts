import { fileName } from "../../model/document.ts";
import { describeLines } from "../../model/pointer.ts";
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

/** One conversation's receipts by turn, the last first. Those that are in no turn stay together. */
export const groupByTurn = (receipts: Receipt[]): Receipt[][] => [
  ...Map.groupBy(receipts, ({ turn }) => turn?.number).values(),
];

export const filesIn = (receipts: Receipt[]): string[] => [
  ...new Set(receipts.flatMap(({ pointers }) => pointers.map(({ path }) => fileName(path)))),
];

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

/** Receipts that no tool call stands behind. */
const CALLED: Record<string, string> = {
  prompt_context: "With the prompt",
  message: "With the message",
  plan: "Its plan, copied for review",
  plan_answer: "With the answer to its plan",
};

const SHELLS = ["Bash", "PowerShell", "Monitor"];

export const commandOf = ({ tool, asked }: Receipt): string | undefined =>
  SHELLS.includes(tool) ? asked?.command?.trim().replace(/\s+/g, " ") : undefined;

/** The two lines of a row: what happened, then how. */
export function describeReceipt(receipt: Receipt, known: ReadonlyMap<ReceiptId, Receipt>): [string, string] {
  const { kind, changes, servedSize, pointers, duringCommand } = receipt;
  const tool = CALLED[receipt.tool] ?? receipt.tool;
  const documents = documentsOf(receipt);
  const command = commandOf(receipt);
  switch (kind) {
    case "change": {
      const verb = !takesBack(receipt) ? tool : isUndo(receipt, known) ? "undo" : "redo";
      const tally = changes.length === 1 && changes.map(describeChange).join();
      if (duringCommand) return [documents, joined(`while ${command ? `“${command}”` : tool} ran`, tally)];
      return [documents, joined(verb === "busy" ? "keeps changing" : verb !== "outside" && verb, tally)];
    }
    case "read": {
      const [only] = pointers.length === 1 ? pointers : [];
      const lines = only?.kind === "passage" && describeLines(only).toLowerCase();
      // What a client's own tool read never passed through us, so it has no size.
      const size = servedSize !== undefined && count(servedSize, "character");
      return [documents || tool, joined(documents && tool, lines, size)];
    }
    case "refusal":
      return [
        `Refused: ${documents || command || tool}`,
        joined((documents || command) && tool, receipt.refusal?.code),
      ];
    case "note":
      return [receipt.note ?? "", documents ? `note on ${documents}` : "note"];
    case "action":
      return command ? [command, "shell command"] : [documents || tool, documents && tool];
  }
}
