import { useEffect, useState, useSyncExternalStore } from "preact/compat";
import type { DocumentPath } from "../../model/document.ts";
import { type Failure, toFailure } from "../../model/errors.ts";
import type { OpenedDocument } from "../../model/wire/documents.ts";
import type { Reference, Spelling } from "../../model/wire/files.ts";
import type { EventName, Events, Method, Params, Result } from "../../model/wire/index.ts";
import { showFailure } from "../ui/toast.ts";

export type ConnectionStatus = "connecting" | "online" | "offline" | "signed-out";

/** How a view reaches the daemon: a socket in the browser, tool calls inside a chat. */
export interface Transport {
  /**
   * Rejects with a `Refusal`. While the daemon is away a request waits, and one that was under way is sent again, in
   * order, so every write carries a `callId`.
   */
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
  on<E extends EventName>(event: E, listener: (data: Events[E]) => void): () => void;
  status(): ConnectionStatus;
  /** Events are missed while offline: on `online`, ask again for what you show. */
  onStatus(listener: (status: ConnectionStatus) => void): () => void;
  /** Saves a file among the attachments of the document that it is for, under a name not yet taken. */
  upload(file: Blob, name: string, forDocument: DocumentPath): Promise<{ path: DocumentPath; reference: string }>;
}

export let transport: Transport;

/** Called once, before anything renders. */
export function setTransport(chosen: Transport): void {
  transport = chosen;
}

/** Calls `refresh` now and after every reconnection, since events are missed while the daemon is away. */
export function whenOnline(refresh: () => void): () => void {
  if (transport.status() === "online") refresh();
  return transport.onStatus((status) => {
    if (status === "online") refresh();
  });
}

export async function untilOnline(): Promise<void> {
  if (transport.status() === "online") return;
  const online = Promise.withResolvers<void>();
  const stopWaiting = whenOnline(online.resolve);
  await online.promise;
  stopWaiting();
}

const unsentKeys = new Set<string>();

const warn = (event: BeforeUnloadEvent) => event.preventDefault();

/** While any key has edits that the daemon lacks, the browser asks before the tab closes. */
export function trackUnsent(key: string, unsent: boolean): void {
  if (unsent) unsentKeys.add(key);
  else unsentKeys.delete(key);
  if (unsentKeys.size > 0) window.addEventListener("beforeunload", warn);
  else window.removeEventListener("beforeunload", warn);
}

/** Inside a chat, where a view can fetch, upload and download nothing by itself. */
export const IS_EMBEDDED = import.meta.env.MODE === "embed";

/** For a request whose answer nobody needs. A refusal is shown to the person. */
export const tell = <M extends Method>(method: M, params: Params<M>): Promise<void> =>
  transport.request(method, params).then(() => {}, showFailure);

/** One function that ends all of these subscriptions. */
export const stopAll =
  (...stops: (() => unknown)[]) =>
  (): void => {
    for (const stop of stops) stop();
  };

/** A write that the daemon does only once, however often a reconnection sends it again. */
export const requestOnce = <M extends Method>(method: M, params: Omit<Params<M>, "callId">): Promise<Result<M>> =>
  transport.request(method, { ...params, callId: crypto.randomUUID() } as Params<M>);

export const useConnectionStatus = (): ConnectionStatus => useSyncExternalStore(transport.onStatus, transport.status);

const REST_MS = 100;

/** Wraps `task` so that a burst of calls runs it once at the start and once more after each rest. */
export function coalesce(task: () => Promise<unknown>): () => void {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await task().catch(reportError);
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    isRunning = false;
  };
}

/** The answer to a request that changes nothing, asked again after each of `events` and each reconnection. */
export function useAnswer<M extends Method>(method: M, params: Params<M>, events: EventName[] = []) {
  const question = JSON.stringify([params, events]);
  const [answer, setAnswer] = useState<{ question?: string; value?: Result<M>; failure?: Failure }>({});
  useEffect(() => {
    const [params, events]: [Params<M>, EventName[]] = JSON.parse(question);
    let isWanted = true;
    const ask = coalesce(async () => {
      if (!isWanted) return;
      const outcome = await transport.request(method, params).then(
        (value) => ({ value }),
        (error) => ({ failure: toFailure(error) }),
      );
      if (isWanted) setAnswer({ question, ...outcome });
    });
    return stopAll(whenOnline(ask), ...events.map((event) => transport.on(event, ask)), () => {
      isWanted = false;
    });
  }, [method, question]);
  // It is not current while `value` still answers earlier parameters.
  return { value: answer.value, failure: answer.failure, isCurrent: answer.question === question };
}

/** A document as it is now, without following it. */
export async function readDocument(path: string): Promise<OpenedDocument> {
  const opened = await transport.request("document.open", { path });
  await transport.request("document.close", { path: opened.path });
  return opened;
}

/** Imports code that the daemon serves once that is there, since older browsers never retry an import that has failed. */
export async function whenServed<Module>(load: () => Promise<Module>): Promise<Module> {
  if (IS_EMBEDDED || !transport) return load();
  await untilOnline();
  let wasCutOff = false;
  const stopListening = transport.onStatus(() => {
    wasCutOff = true;
  });
  try {
    return await load();
  } catch (error) {
    // The socket may hear of the daemon's end later than the import did.
    await transport.request("project.info", {}).catch(() => {});
    if (wasCutOff) return whenServed(load);
    throw error;
  } finally {
    stopListening();
  }
}

/** The same for code that is of use with no daemon: once it has been loaded, it waits no more. */
export function onceServed<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loaded: Promise<Module> | undefined;
  return () => {
    loaded ??= whenServed(load);
    return loaded;
  };
}

/** What one link, embed or card in `from` leads to now. */
export const resolveTarget = async (from: DocumentPath, target: string, as: Spelling): Promise<Reference | undefined> =>
  (await transport.request("media.resolve", { from, targets: [target], as }))[0];
