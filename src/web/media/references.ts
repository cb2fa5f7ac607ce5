import { useCallback, useSyncExternalStore } from "preact/compat";
import type { DocumentPath } from "../../model/document.ts";
import { toFailure } from "../../model/errors.ts";
import type { Reference, Spelling } from "../../model/wire/files.ts";
import { transport } from "../connection/transport.ts";
import { playerToRenew, resumeAt } from "./players.ts";

interface Entry {
  from: DocumentPath;
  target: string;
  as: Spelling;
  reference?: Reference;
  /** When the daemon last gave this very reference. */
  signedAt?: number;
  listeners: Set<(reference: Reference) => void>;
}

const REFRESH_DELAY_MS = 50;
/** A signed URL lasts a day at the least. */
const RENEW_AFTER_MS = 60 * 60_000;
/** A new URL makes a player stutter, so it waits for a pause, though not until the old one expires. */
const KEEP_WHILE_PLAYING_MS = 12 * 60 * 60_000;
const CLOCK_CHECK_MS = 60_000;

const entries = new Map<string, Entry>();
const wanted = new Set<Entry>();
let following = false;
let refreshDue = false;
let refreshedAt = Date.now();

const keyOf = (from: DocumentPath, target: string, as: Spelling) => `${as}\0${from}\0${target}`;

async function resolveBatch(batch: Entry[]): Promise<void> {
  const [first] = batch;
  if (!first) return;
  const references = await transport
    .request("media.resolve", { from: first.from, as: first.as, targets: batch.map((entry) => entry.target) })
    .catch((error) => batch.map((): Reference => ({ state: "refused", message: toFailure(error).message })));
  for (const [index, entry] of batch.entries()) {
    const reference = references[index];
    if (!reference) continue;
    const isSame = JSON.stringify(reference) === JSON.stringify(entry.reference);
    const player = isSame ? undefined : playerToRenew(entry.reference, reference);
    if (player && !player.paused && Date.now() - (entry.signedAt ?? 0) < KEEP_WHILE_PLAYING_MS) continue;
    entry.signedAt = Date.now();
    if (isSame) continue;
    if (player && reference.state === "ready") resumeAt(reference.url, player);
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
