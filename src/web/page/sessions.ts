import { useEffect, useState, useSyncExternalStore } from "preact/compat";
import { mapOffset } from "../../model/change/map.ts";
import { type DocumentPath, fileName } from "../../model/document.ts";
import type { Draft } from "../../model/page/draft.ts";
import type { PageSession, SessionState } from "../../model/page/session.ts";
import { isWritten } from "../../model/page/session.ts";
import { connectSession } from "../connection/page-session.ts";
import { useProject } from "../connection/project.ts";
import { offerSaver } from "../connection/saving.ts";
import { stopAll, trackUnsent, transport } from "../connection/transport.ts";
import { openDocument } from "../navigation.ts";
import { showFailure, toast } from "../ui/toast.ts";
import { claimLeftDrafts, claimNewSlot, type DraftSlot } from "./drafts.ts";
import type { KeptPlace } from "./editor/later.ts";

const PAUSE_MS = 250;
const LONGEST_WAIT_MS = 1500;
const RETRY_MS = 3000;

/** Saves after a pause in the typing, now and then during it, when the tab is left, and again after a failure. */
function autosave(session: PageSession): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let deadline: number | undefined;

  function save(): void {
    clearTimeout(timer);
    timer = deadline = undefined;
    if (session.state.unsaved) void session.save();
  }

  const stop = session.listen(({ origin }) => {
    if (origin) {
      deadline ??= performance.now() + LONGEST_WAIT_MS;
      clearTimeout(timer);
      timer = setTimeout(save, Math.min(PAUSE_MS, deadline - performance.now()));
    } else if (session.state.failure && timer === undefined) timer = setTimeout(save, RETRY_MS);
  });
  const listening = new AbortController();
  for (const name of ["blur", "pagehide", "visibilitychange"])
    window.addEventListener(name, save, { signal: listening.signal });

  return stopAll(
    stop,
    offerSaver(async () => {
      if (session.state.unsaved) await session.save();
      return session.state.unsaved ? session.state.failure : undefined;
    }),
    () => listening.abort(),
    () => clearTimeout(timer),
  );
}

/** Panes that show one page share its session. It outlives them for as long as it holds unsaved typing. */
interface SharedSession {
  session: PageSession;
  views: number;
  review(): void;
}

const sessions = new Set<SharedSession>();

const isStuck = ({ unsaved, failure, phase }: SessionState) =>
  unsaved && (failure !== undefined || (!isWritten(phase) && phase !== "opening"));

function start(path: DocumentPath, slot: DraftSlot | undefined): SharedSession {
  const key = crypto.randomUUID();
  let isStored = true;
  let hasWarned = false;
  const storeDraft = (draft: Draft | undefined) => {
    isStored = slot?.store(draft) ?? false;
  };
  const { session, disconnect } = connectSession(path, { draft: slot?.draft, storeDraft });

  function review(): void {
    const { state } = session;
    // Typing that is on its way, with a draft behind it, is no reason to stop a tab from closing.
    trackUnsent(key, state.unsaved && (!isStored || isStuck(state) || transport.status() !== "online"));
    if (entry.views > 0) return;
    if (!state.unsaved && sessions.delete(entry)) stop();
    else if (isStuck(state) && !hasWarned) {
      hasWarned = true;
      const action = { label: "Show it", run: () => openDocument(session.state.path) };
      toast(`Your typing in ${fileName(state.path)} is not saved yet.`, { action, isFailure: true });
    }
  }

  const entry: SharedSession = { session, views: 0, review };
  const stop = stopAll(disconnect, autosave(session), session.listen(review), transport.onStatus(review), () =>
    slot?.release(),
  );
  sessions.add(entry);
  return entry;
}

const sharedFor = (path: DocumentPath) => [...sessions].find(({ session }) => session.state.path === path);

let recovery = Promise.resolve();

/** Finishes the saves that closed tabs left undone. Calls take turns, so when one ends every such draft has a session. */
export function recoverDrafts(project: string): Promise<void> {
  const recover = async () => {
    for (const slot of await claimLeftDrafts(project)) if (slot.draft) start(slot.draft.path, slot);
  };
  recovery = recovery.then(recover, recover);
  return recovery;
}

async function obtain(path: DocumentPath, project: string): Promise<SharedSession> {
  const [fresh] = await Promise.all([claimNewSlot(project), recoverDrafts(project)]);
  const shared = sharedFor(path);
  if (shared) fresh?.release();
  return shared ?? start(path, fresh);
}

async function retain(path: DocumentPath, project: string): Promise<SharedSession> {
  const shared = sharedFor(path);
  if (shared) recoverDrafts(project).catch(showFailure);
  const entry = shared ?? (await obtain(path, project));
  entry.views++;
  return entry;
}

function release(entry: SharedSession): void {
  void entry.session.save();
  // A view that is mounted again at once, as after a move, finds the session still there.
  setTimeout(() => {
    entry.views--;
    entry.review();
  }, 500);
}

/** Follows a place in a page, and keeps its session alive, whether or not a pane still shows it. */
export function keepPlaceIn(session: PageSession, start: number): KeptPlace {
  const entry = [...sessions].find((each) => each.session === session);
  if (entry) entry.views++;
  let at = start;
  const stop = session.listen(({ change = [] }) => {
    at = mapOffset(at, change);
  });
  const place: KeptPlace = {
    forget: stopAll(stop, () => entry && release(entry)),
    insert(insert) {
      session.type([{ at, remove: "", insert }], place);
      place.forget();
    },
  };
  return place;
}

/** The tab's session for a page. Opening any page also recovers the drafts of tabs that have closed since. */
export function useSession(path: DocumentPath): PageSession | undefined {
  const project = useProject((state) => state.id);
  // After a move the session is there already, and the editor must be too, or keys would fall in the gap.
  const [session, setSession] = useState(() => sharedFor(path)?.session);
  useEffect(() => {
    if (!project) return;
    const retained = retain(path, project);
    retained.then((entry) => setSession(entry.session), showFailure);
    return () => void retained.then(release, console.warn);
  }, [path, project]);
  return session;
}

export const useSessionState = (session: PageSession): SessionState =>
  useSyncExternalStore(
    (notify) => session.listen(notify),
    () => session.state,
  );
