import { useEffect, useState, useSyncExternalStore } from "react";
import type { DocumentPath } from "../../model/document.ts";
import { type Failure, toFailure } from "../../model/errors.ts";
import type { OpenedDocument } from "../../model/wire/documents.ts";
import type { Reference, Spelling } from "../../model/wire/files.ts";
import type { EventName, Method, Params, Result } from "../../model/wire/index.ts";
import { type ConnectionStatus, stopAll, transport, whenOnline } from "./transport.ts";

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

export interface Answer<T> {
  value?: T;
  failure?: Failure;
  /** False while `value` still answers earlier parameters. */
  isCurrent: boolean;
}

/** The answer to a request that changes nothing, asked again after each of `events` and each reconnection. */
export function useAnswer<M extends Method>(method: M, params: Params<M>, events: EventName[] = []): Answer<Result<M>> {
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
  return { value: answer.value, failure: answer.failure, isCurrent: answer.question === question };
}

/** A document as it is now, without following it. */
export async function readDocument(path: string): Promise<OpenedDocument> {
  const opened = await transport.request("document.open", { path });
  await transport.request("document.close", { path: opened.path });
  return opened;
}

/** What one link, embed or card in `from` leads to now. */
export const resolveTarget = async (from: DocumentPath, target: string, as: Spelling): Promise<Reference | undefined> =>
  (await transport.request("media.resolve", { from, targets: [target], as }))[0];
