import type { DocumentPath } from "../../model/document.ts";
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
  /** Saves a file under `attachments/` in the root of the document that it is for, under a name not yet taken. */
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
