import type { App } from "@modelcontextprotocol/ext-apps";
import { Refusal, toFailure } from "../../model/errors.ts";
import type { Reference } from "../../model/wire/files.ts";
import type { Method, Params, Result } from "../../model/wire/index.ts";
import type { ParamsOf, ResultOf } from "../../model/wire/request.ts";
import { VIEW_MESSAGE_BYTES } from "../../model/wire/view.ts";
import type { VIEW_REQUESTS } from "../../model/wire/view-requests.ts";
import { Channel } from "../connection/channel.ts";
import type { Transport } from "../connection/transport.ts";
import { dialThroughHost } from "./line.ts";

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
  const leaving = new AbortController();
  const channel = new Channel(
    (events) => leaving.signal.aborted || dialThroughHost(app, key, events, leaving.signal),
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
