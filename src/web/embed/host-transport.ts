import type { App } from "@modelcontextprotocol/ext-apps";
import { Refusal, toFailure } from "../../model/errors.ts";
import { textOf } from "../../model/tool.ts";
import type { VIEW_REQUESTS, ViewCall } from "../../model/wire/conversation.ts";
import type { Reference } from "../../model/wire/files.ts";
import type { Method, Params, Result } from "../../model/wire/index.ts";
import type { ParamsOf, ResultOf } from "../../model/wire/request.ts";
import { batchLength, VIEW_MESSAGE_BYTES, VIEW_TOOL } from "../../model/wire/view.ts";
import { Channel, type LineEvents } from "../connection/channel.ts";
import type { Transport } from "../connection/transport.ts";

class WrongKey extends Error {}

/** Each poll renews the key. */
type Grant = { key: string };

/** Stands in for the socket, since a host lets its views reach nothing but tools. Resolves once the line has closed. */
async function dialThroughHost(app: App, grant: Grant, events: LineEvents, leaving: AbortSignal): Promise<void> {
  async function ask<Answer>(call: ViewCall): Promise<Answer> {
    const result = await app.callServerTool({ name: VIEW_TOOL, arguments: { key: grant.key, call } });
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
      const { messages, key } = await ask<Grant & { messages: string[] }>({ action: "poll", session, seen });
      grant.key = key;
      seen += messages.length;
      if (isOpen) for (const message of messages) events.received(message);
    }
  } catch (error) {
    close(error);
  }
}

/** Base64 makes four bytes of three. */
const UPLOAD_BYTES = (VIEW_MESSAGE_BYTES * 3) / 4;

export interface HostTransport extends Transport {
  /** Shows a document in the person's browser, signed in. */
  browse(path: string): Promise<void>;
  close(): void;
}

function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** The transport inside a chat, where a view can load no URL: images arrive as data, like everything else. */
export function connectThroughHost(app: App, key: string): HostTransport {
  const grant = { key };
  const leaving = new AbortController();
  const channel = new Channel(
    (events) => leaving.signal.aborted || dialThroughHost(app, grant, events, leaving.signal),
    () => {},
  );
  const ask = channel.request as unknown as <M extends keyof typeof VIEW_REQUESTS>(
    method: M,
    params: ParamsOf<(typeof VIEW_REQUESTS)[M]>,
  ) => Promise<ResultOf<(typeof VIEW_REQUESTS)[M]>>;

  /** By path. A signed URL changes with its file, so it tells whether the data is still good. */
  const images = new Map<string, { url: string; data: Promise<string> }>();
  async function withData(reference: Reference): Promise<Reference> {
    if (reference.state !== "ready" || !reference.mime.startsWith("image/")) return reference;
    const { path, url } = reference;
    const known = images.get(path);
    const image = known?.url === url ? known : { url, data: ask("view.image", { url }) };
    images.set(path, image);
    try {
      return { ...reference, url: await image.data };
    } catch (error) {
      return { state: "refused", message: toFailure(error).message };
    }
  }

  channel.connect();
  return {
    on: channel.on,
    status: channel.status,
    onStatus: channel.onStatus,
    async request<M extends Method>(method: M, params: Params<M>) {
      // The viewport that is kept is the browser's. This smaller view starts by fitting the board, and keeps none.
      if (method === "viewport.get" || method === "viewport.set") return null as Result<M>;
      const result = await channel.request(method, params);
      return method === "media.resolve"
        ? (Promise.all((result as Reference[]).map(withData)) as Promise<Result<M>>)
        : result;
    },
    async upload(file, name) {
      if (file.size > UPLOAD_BYTES)
        throw new Refusal("TOO_LARGE", `${name} is too large to add from the chat.`, "Use Open in browser.");
      return ask("view.upload", { base64: await base64Of(file), name });
    },
    async browse(path) {
      const { opened, url } = await ask("view.browse", { path });
      if (opened || !(await app.openLink({ url })).isError) return;
      throw new Refusal("NOTHING_OPEN", "No browser could be opened from here.", "Ask the agent to call canvas_open.");
    },
    close: () => leaving.abort(),
  };
}
