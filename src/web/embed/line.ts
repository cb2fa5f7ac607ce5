import type { App } from "@modelcontextprotocol/ext-apps";
import { textOf } from "../../model/tool.ts";
import { batchLength, VIEW_TOOL } from "../../model/wire/view.ts";
import type { ViewCall } from "../../model/wire/view-requests.ts";
import type { LineEvents } from "../connection/channel.ts";

class WrongKey extends Error {}

/** Stands in for the socket, since a host lets its views reach nothing but tools. Resolves once the line has closed. */
export async function dialThroughHost(app: App, key: string, events: LineEvents, leaving: AbortSignal): Promise<void> {
  async function ask<Answer>(call: ViewCall): Promise<Answer> {
    const result = await app.callServerTool({ name: VIEW_TOOL, arguments: { key, call } });
    if (!result.isError) return JSON.parse(textOf(result));
    throw textOf(result).startsWith("READ_ONLY") ? new WrongKey() : new Error(textOf(result));
  }

  let isOpen = true;
  let session = "";
  const leave = () => session && ask({ action: "close", session }).catch(() => {});
  function close(error: unknown): void {
    if (!isOpen) return;
    isOpen = false;
    leaving.removeEventListener("abort", leave);
    if (leaving.aborted) return;
    void leave();
    events.closed(error instanceof WrongKey ? "signed-out" : "offline");
  }

  // A host may reorder calls, so one is under way at a time.
  const unsent: string[] = [];
  let sending = Promise.resolve();
  async function flush(): Promise<void> {
    while (isOpen && unsent.length > 0)
      await ask({ action: "send", session, messages: unsent.splice(0, batchLength(unsent)) });
  }
  function send(message: string): void {
    unsent.push(message);
    sending = sending.then(flush).catch(close);
  }

  try {
    ({ session } = await ask<{ session: string }>({ action: "open" }));
    leaving.addEventListener("abort", leave);
    events.opened({ send });
    for (let seen = 0; isOpen; ) {
      const { messages } = await ask<{ messages: string[] }>({ action: "poll", session, seen });
      seen += messages.length;
      if (isOpen) for (const message of messages) events.received(message);
    }
  } catch (error) {
    close(error);
  }
}
