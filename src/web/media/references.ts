import { useCallback, useSyncExternalStore } from "react";
import type { DocumentPath } from "../../model/document.ts";
import { toFailure } from "../../model/errors.ts";
import type { Reference, Spelling } from "../../model/wire/files.ts";
import { transport } from "../connection/transport.ts";

interface Entry {
  from: DocumentPath;
  target: string;
  as: Spelling;
  reference?: Reference;
  listeners: Set<(reference: Reference) => void>;
}

const REFRESH_DELAY_MS = 50;
/** A signed URL lasts a day at the least. */
const RENEW_AFTER_MS = 60 * 60_000;
const CLOCK_CHECK_MS = 60_000;

const entries = new Map<string, Entry>();
const wanted = new Set<Entry>();
let following = false;
let refreshDue = false;
let refreshedAt = Date.now();

const keyOf = (from: DocumentPath, target: string, as: Spelling) => `${as}\0${from}\0${target}`;

/** A new URL would start a video again, so one that is playing keeps its old signature until a later refresh. */
function wouldInterrupt(old: Reference | undefined, next: Reference): boolean {
  if (old?.state !== "ready" || next.state !== "ready") return false;
  const unsigned = (url: string) => url.replace(/&signature=.*/, "");
  const players = [...document.querySelectorAll<HTMLMediaElement>("video, audio")];
  return (
    unsigned(old.url) === unsigned(next.url) && players.some(({ src, paused }) => !paused && src.endsWith(old.url))
  );
}

async function resolveBatch(batch: Entry[]): Promise<void> {
  const [first] = batch;
  if (!first) return;
  const references = await transport
    .request("media.resolve", { from: first.from, as: first.as, targets: batch.map((entry) => entry.target) })
    .catch((error) => batch.map((): Reference => ({ state: "refused", message: toFailure(error).message })));
  for (const [index, entry] of batch.entries()) {
    const reference = references[index];
    if (!reference || JSON.stringify(reference) === JSON.stringify(entry.reference)) continue;
    if (wouldInterrupt(entry.reference, reference)) continue;
    entry.reference = reference;
    for (const listener of [...entry.listeners]) listener(reference);
  }
}

/** All that one render asks for goes out together, in one request per document. */
function want(entry: Entry): void {
  if (wanted.size === 0)
    queueMicrotask(() => {
      const batches = Map.groupBy(wanted, ({ from, as }) => keyOf(from, "", as));
      wanted.clear();
      for (const batch of batches.values()) resolveBatch(batch);
    });
  wanted.add(entry);
}

/** Resolves again all that is on show, and forgets the rest. */
function refresh(): void {
  if (refreshDue) return;
  refreshDue = true;
  refreshedAt = Date.now();
  setTimeout(() => {
    refreshDue = false;
    for (const [key, entry] of entries) {
      if (entry.listeners.size > 0) want(entry);
      else entries.delete(key);
    }
  }, REFRESH_DELAY_MS);
}

/** By the clock, since timers stand still while a computer sleeps. */
function renewIfOld(): void {
  if (Date.now() - refreshedAt > RENEW_AFTER_MS) refresh();
}

function follow(): void {
  if (following) return;
  following = true;
  transport.on("media.changed", refresh);
  // A new file anywhere may be what a wikilink means.
  transport.on("tree.changed", refresh);
  transport.onStatus((status) => status === "online" && refresh());
  setInterval(renewIfOld, CLOCK_CHECK_MS);
}

/** Tells `listener` what a target leads to, at once if that is known, and again whenever it changes. */
export function watchReference(
  from: DocumentPath,
  target: string,
  as: Spelling,
  listener: (reference: Reference) => void,
): () => void {
  follow();
  renewIfOld();
  const key = keyOf(from, target, as);
  const known = entries.get(key);
  const entry: Entry = known ?? { from, target, as, listeners: new Set() };
  entries.set(key, entry);
  entry.listeners.add(listener);
  if (!known) want(entry);
  if (entry.reference) listener(entry.reference);
  return () => entry.listeners.delete(listener);
}

export function useReference(from: DocumentPath, target: string, as: Spelling): Reference | undefined {
  const subscribe = useCallback((notify: () => void) => watchReference(from, target, as, notify), [from, target, as]);
  return useSyncExternalStore(subscribe, () => entries.get(keyOf(from, target, as))?.reference);
}

/** The person allows showing one file from outside the roots (A3). */
export async function grantFile(path: string): Promise<void> {
  await transport.request("media.grant", { path });
  refresh();
}
