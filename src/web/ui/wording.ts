import type { Conversation } from "../../model/receipt.ts";

/** A whole number. `toLocaleString` takes milliseconds at its first call. */
export const printNumber = (amount: number): string => `${amount}`.replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (amount: number, noun: string): string =>
  `${printNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export function printBytes(bytes: number): string {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toLocaleString("en", { maximumFractionDigits: 1 })} ${units[power]}`;
}

/** Made when first needed: the first of them loads the browser's time zones, which takes tens of milliseconds. */
let clock: Intl.DateTimeFormat | undefined;
let calendar: Intl.DateTimeFormat | undefined;

/** The time of day, with the date unless it is today's. */
export function printTime(at: number): string {
  clock ??= new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
  calendar ??= new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return isToday ? clock.format(at) : `${calendar.format(at)}, ${clock.format(at)}`;
}

/** Tells two chats of one client apart. */
export const conversationName = ({ client, startedAt, title }: Conversation): string =>
  title ? `“${title}” (${client}, ${printTime(startedAt)})` : `${client} (${printTime(startedAt)})`;
