import type { DocumentPath } from "../../model/document.ts";
import type { Draft } from "../../model/page/draft.ts";
import { type Base, baseOf } from "../../model/page/rebase.ts";
import { PageSession, type SessionLink } from "../../model/page/session.ts";
import type { Method, Params } from "../../model/wire/index.ts";
import { transport } from "../transport.ts";

interface ConnectedSession {
  session: PageSession;
  disconnect(): void;
}

/** Starts a session on the transport, and feeds it the page's events until it is disconnected. */
export function connectSession(
  path: DocumentPath,
  { draft, storeDraft }: { draft?: Draft } & Pick<SessionLink, "storeDraft"> = {},
): ConnectedSession {
  let connected = true;
  /** Each open subscribes once more, and a lost connection forgets them all. This holds exactly one. */
  let subscribed: DocumentPath | undefined;
  function hold(next: DocumentPath | undefined): void {
    if (subscribed !== undefined) transport.request("document.close", { path: subscribed }).catch(console.warn);
    subscribed = next;
  }

  async function request<M extends Method>(method: M, params: Params<M>) {
    const result = await transport.request(method, params);
    if (method === "document.open") {
      hold((result as { path: DocumentPath }).path);
      if (!connected) hold(undefined);
    }
    return result;
  }

  const session = new PageSession(path, { request, newId: () => crypto.randomUUID(), storeDraft }, draft);
  const stops = [
    transport.on("document.changed", (event) => session.receive(event)),
    transport.on("document.reset", (event) => event.path === session.state.path && session.reopen()),
    transport.on("document.moved", ({ from, to }) => session.moved(from, to)),
    transport.onStatus((status) => {
      if (status === "online") session.reopen();
      else subscribed = undefined;
    }),
  ];

  return {
    session,
    disconnect() {
      connected = false;
      for (const stop of stops) stop();
      hold(undefined);
    },
  };
}

/** A page as it is now, without following it. */
export async function readPage(path: DocumentPath): Promise<Base | undefined> {
  const opened = await transport.request("document.open", { path });
  await transport.request("document.close", { path: opened.path });
  return opened.kind === "page" ? baseOf(opened.version, opened.text) : undefined;
}
