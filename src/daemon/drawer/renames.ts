import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import type { Entry, MessageEntry, OutgoingMessage } from "../../model/wire/drawer.ts";
import { isInTrash } from "../../workspace/disk/trash.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export type Log = Workspace["log"];

/** What a file that had this name at a receipt is called now. Undefined if it was thrown away or replaced. */
export function liveName({ mentions }: Log, path: DocumentPath, receipt?: ReceiptId): DocumentPath | undefined {
  const today = receipt === undefined ? mentions.todaysPath(path) : mentions.pathSince(path, receipt);
  return today === undefined || isInTrash(today) ? undefined : today;
}

/** For showing: a file that is gone keeps the name that it had. */
export const nameToday = (log: Log, path: DocumentPath, receipt?: ReceiptId): DocumentPath =>
  liveName(log, path, receipt) ?? path;

/** "This page" of a message. It is never another file that has taken the name. */
export function paneToday(
  log: Log,
  { page, selection, receipt }: Pick<MessageEntry, "page" | "selection" | "receipt">,
) {
  const path = page ? liveName(log, page, receipt) : undefined;
  return { page: path ?? null, selection: path && selection ? { ...selection, path } : null };
}

/** The entry with today's names for its files, or the same object if it names none. */
export function withTodaysNames<E extends Entry>(log: Log, entry: E): E;
export function withTodaysNames(log: Log, entry: Entry): Entry {
  if (entry.kind === "changes")
    return { ...entry, files: entry.files.map((file) => ({ ...file, path: nameToday(log, file.path, file.receipt) })) };
  if (entry.kind !== "message" && entry.kind !== "tool") return entry;
  const follow = (pointer: Pointer) => ({ ...pointer, path: nameToday(log, pointer.path, entry.receipt) });
  if (entry.kind === "tool")
    return entry.citations.length === 0 ? entry : { ...entry, citations: entry.citations.map(follow) };
  if (entry.chips.length === 0) return entry;
  return { ...entry, chips: entry.chips.map((chip) => ({ ...chip, pointer: follow(chip.pointer) })) };
}

/** A message that was on its way while a file was renamed names it as its view last heard. */
export function withMissedRenames<Message extends Pick<OutgoingMessage, "page" | "selection" | "chips">>(
  { documents, log }: Pick<Workspace, "documents" | "log">,
  message: Message,
): Message {
  const name = (path: DocumentPath) => {
    const today = nameToday(log, path);
    return today === path || unlessRefused(() => documents.exists(path)) ? path : today;
  };
  const follow = <Each extends Pointer>(pointer: Each): Each => ({ ...pointer, path: name(pointer.path) });
  const { page, selection, chips } = message;
  return {
    ...message,
    page: page && name(page),
    selection: selection && follow(selection),
    chips: chips.map((chip) => ({ ...chip, pointer: follow(chip.pointer) })),
  };
}
