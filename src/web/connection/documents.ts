import type { DocumentPath, Version } from "../../model/document.ts";
import { toFailure } from "../../model/errors.ts";
import type { DocumentChanged, OpenedDocument } from "../../model/wire/documents.ts";
import { stopAll, type Transport } from "./transport.ts";

interface Follower {
  /** Asked each time, since a document may be moved. */
  path(): DocumentPath;
  changed(event: DocumentChanged): void;
  /** Events were missed, or the file appeared or vanished: it must be opened again. */
  reopen(): void;
  /** Of any file or folder. */
  moved?(from: DocumentPath, to: DocumentPath): void;
  offline?(): void;
}

export interface FollowedDocument {
  /** Reads it as it is now, and subscribes to its changes. A refusal comes back as `unreadable`. */
  open(since?: Version): Promise<OpenedDocument>;
  close(): void;
}

/** How every view keeps up with its document, across reconnections. Nothing arrives before the first `open`. */
export function followDocument(transport: Transport, follower: Follower): FollowedDocument {
  let isClosed = false;
  /** The daemon counts each open as one more subscription, and forgets them all with the connection. We keep one. */
  let subscribed: DocumentPath | undefined;
  function keepOnly(next: DocumentPath | undefined): void {
    if (subscribed !== undefined) transport.request("document.close", { path: subscribed }).catch(console.warn);
    subscribed = next;
  }
  const stop = stopAll(
    transport.on("document.changed", (event) => event.path === follower.path() && follower.changed(event)),
    transport.on("document.reset", (event) => event.path === follower.path() && follower.reopen()),
    transport.on("document.moved", ({ from, to }) => follower.moved?.(from, to)),
    transport.onStatus((status) => {
      if (status === "online") return follower.reopen();
      subscribed = undefined;
      follower.offline?.();
    }),
  );
  return {
    async open(since) {
      const path = follower.path();
      try {
        const opened = await transport.request("document.open", { path, since });
        keepOnly(opened.path);
        if (isClosed) keepOnly(undefined);
        return opened;
      } catch (error) {
        return { kind: "unreadable", path, failure: toFailure(error) };
      }
    },
    close() {
      isClosed = true;
      stop();
      keepOnly(undefined);
    },
  };
}
