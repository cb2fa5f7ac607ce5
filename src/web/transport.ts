import type { DocumentPath } from "../model/document.ts";
import type { EventName, Events, Method, Params, Result } from "../model/wire/index.ts";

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
