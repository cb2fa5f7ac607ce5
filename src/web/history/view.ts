import { create } from "zustand";
import type { ReceiptId } from "../../model/receipt.ts";
import type { HistoryFilter } from "../../model/wire/history.ts";

/** What the History panel lists, and the one row that shows its details. The fence's banner sets both. */
export const useHistoryView = create<{ filter: HistoryFilter; opened?: ReceiptId }>(() => ({ filter: {} }));
