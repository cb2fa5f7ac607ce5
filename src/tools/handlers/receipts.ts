import { Refusal } from "../../model/errors.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import type { Desk } from "../../workspace/desk/desk.ts";
import type { receiptTools } from "../definitions/receipts.ts";
import type { Handlers } from "../handler.ts";

function receiptId(given: string | number): ReceiptId | undefined {
  const digits = /^(?:receipt=)?(\d{1,15})$/.exec(String(given).trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function startOf(desk: Desk, since: string | number): ReceiptId {
  const id = receiptId(since);
  if (id !== undefined) return id;
  const time = /^\d{4}-\d\d-\d\d/.test(String(since)) ? Date.parse(String(since)) : Number.NaN;
  if (Number.isNaN(time)) throw new Refusal("INVALID", "`since` must be a receipt id or an ISO time.");
  return desk.history.receiptAt(time);
}

export const receiptHandlers: Handlers<typeof receiptTools> = {
  receipt_list: async ({ since, path }, { desk, resume }) => {
    const [from, until] = resume?.split("-").map(Number) ?? [since === undefined ? undefined : startOf(desk, since)];
    const news = await desk.inSlices(() => desk.history.news({ since: from, until, path }));
    const none = since === undefined ? "Nothing has changed since you last looked." : "Nothing has changed since then.";
    const cut = news.isCut ? ["Older changes are left out; give `path` to see fewer documents."] : [];
    const lines = news.lines.length > 0 ? [...cut, ...news.lines] : [none];
    return { parts: [...lines, { whenServed: news.markRead }], resume: `${news.since}-${news.until}` };
  },

  receipt_write: ({ note, link }, { desk }) =>
    `Noted. receipt=${desk.history.note(note, link ? desk.placeAt(link) : undefined)}`,

  receipt_undo: async ({ receipt, outside_only: outsideOnly, nothing_moved: nothingMoved }, { desk }) => {
    const id = receiptId(receipt);
    if (id === undefined)
      throw new Refusal("INVALID", "`receipt` must be the number after receipt= in a change's result.");
    const { paths, line } = await desk.history.undo(id, { outsideOnly, nothingMoved });
    return `Undid receipt ${id} in ${paths.join(", ")}.${outsideOnly ? " What it changed inside stays." : ""}\n${line}`;
  },
};
