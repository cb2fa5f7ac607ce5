import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import type { DocumentPath } from "../../model/document.ts";
import { checked, Refusal, toFailure } from "../../model/errors.ts";
import { VIEW_REQUESTS, viewCall } from "../../model/wire/conversation.ts";
import type { EventName, Method } from "../../model/wire/index.ts";
import { VIEW_MESSAGE_BYTES } from "../../model/wire/view.ts";
import { parseObject } from "../body.ts";
import { pathInMediaUrl } from "../project/tokens.ts";
import { type Handlers, handle } from "../requests/handler.ts";
import type { Uses } from "../services.ts";
import { Mailbox } from "./mailbox.ts";
import { MAX_EVENT_BACKLOG, type TabServices, TabSession } from "./session.ts";

export type ViewServices = TabServices & Uses<"host">;

/** Well inside the time that hosts allow a tool call. */
const POLL_MS = 20_000;
/** A host may drop a view without a word. */
const ABANDONED_MS = 2 * POLL_MS;
const UNSCALED_IMAGE_BYTES = 1024 * 1024;

/** A view's key passes through the host, so it opens only what one board needs: no settings, no other file's edits. */
const METHODS = new Set<string>([
  "project.info",
  "document.open",
  "document.close",
  "board.edit",
  "media.resolve",
  "card.code",
  "hosts.list",
  "tree.find",
  "wikilink.names",
  "pane.report",
  "pointer.locate",
  "pointer.offer",
  "pointer.parse",
  "queue.get",
  "queue.add",
  "fence.get",
  "fence.set",
] satisfies Method[]);

const EVENTS = new Set<EventName>([
  "document.changed",
  "document.reset",
  "media.changed",
  "project.changed",
  "queue.changed",
  "fence.changed",
  "reference.open",
]);

const requestMessage = z.object({ id: z.number(), method: z.string(), params: z.unknown().optional() });
const viewBody = z.object({ board: z.string(), call: viewCall });

const needsBrowser = (code: "READ_ONLY" | "TOO_LARGE", cause: string) =>
  new Refusal(code, cause, "Use Open in browser.");

function viewRequests(daemon: ViewServices, board: DocumentPath): Handlers<typeof VIEW_REQUESTS> {
  return {
    async "view.image"({ url }) {
      const { real, mime } = daemon.workspace.media.fileToServe(pathInMediaUrl(daemon.tokens, url));
      if (!mime.startsWith("image/")) throw needsBrowser("READ_ONLY", "Only images are shown in the chat.");
      if (statSync(real).size <= UNSCALED_IMAGE_BYTES) return `data:${mime};base64,${readFileSync(real, "base64")}`;
      const { scaleImage } = await import("../../workspace/pictures/pictures.ts");
      const { mimeType, data } = await scaleImage(real);
      return `data:${mimeType};base64,${data}`;
    },
    "view.upload": ({ base64, name }) =>
      daemon.workspace.media.saveAttachment(board, Buffer.from(base64, "base64"), name),
    // A ticket earns the person's token, which could lift the fence (P8).
    "view.browse": ({ path }) => daemon.host.openTab(path, { mayCarryTicket: !daemon.workspace.fence.isUp }),
  };
}

/** A board inside a chat: a tab whose messages travel in tool calls. */
class EmbeddedView {
  readonly board: DocumentPath;
  readonly session: TabSession;
  private readonly daemon: ViewServices;
  private readonly mailbox = new Mailbox();
  private readonly abandoned = setTimeout(() => this.session.close(), ABANDONED_MS);

  constructor(daemon: ViewServices, board: DocumentPath) {
    this.daemon = daemon;
    this.board = board;
    this.session = new TabSession(daemon, (json, { event }) => {
      if (!EVENTS.has(event)) return;
      // A view whose session closes opens a new one and reloads, so it misses nothing.
      if (Buffer.byteLength(json) > VIEW_MESSAGE_BYTES || this.mailbox.backlog > MAX_EVENT_BACKLOG)
        this.session.close();
      else this.mailbox.put(json);
    });
    this.session.onClose(() => {
      clearTimeout(this.abandoned);
      this.mailbox.wake();
    });
  }

  poll(seen: number): Promise<string[]> {
    this.abandoned.refresh();
    return this.mailbox.take(seen, POLL_MS);
  }

  receive(message: string): void {
    const { id, method, params } = checked("A view's message", requestMessage, parseObject(message));
    this.session.answer(
      id,
      () => this.run(method, params),
      (answer) => {
        const json = JSON.stringify(answer);
        if (Buffer.byteLength(json) <= VIEW_MESSAGE_BYTES) return this.mailbox.put(json);
        this.mailbox.put(
          JSON.stringify({ id, error: toFailure(needsBrowser("TOO_LARGE", "This is too large to show in the chat.")) }),
        );
      },
    );
  }

  private run(method: string, params: unknown): unknown {
    const { daemon, board, session } = this;
    if (Object.hasOwn(VIEW_REQUESTS, method))
      return handle(VIEW_REQUESTS, viewRequests(daemon, board), { method, params }, session.context);

    if (!METHODS.has(method)) throw needsBrowser("READ_ONLY", "That cannot be done from the chat.");
    if (method === "board.edit" && Object(params).path !== board) {
      throw needsBrowser("READ_ONLY", `This view edits only ${board}.`);
    }
    // No tool call may widen a fence, whatever key it carries (P8).
    const { fence } = daemon.workspace;
    if (method === "fence.set" && (fence.isUp || fence.isRising))
      throw needsBrowser("READ_ONLY", "A fence is already up.");
    return session.run(method, params);
  }
}

const views = new Map<string, EmbeddedView>();

/** `board` is the one that the view's key names. The MCP process has checked that key. */
export async function serveView(daemon: ViewServices, body: unknown): Promise<object> {
  const { board, call } = checked("A view's call", viewBody, body);
  if (call.action === "open") {
    const view = new EmbeddedView(daemon, board);
    const { id } = view.session;
    views.set(id, view);
    view.session.onClose(() => views.delete(id));
    return { session: id };
  }

  const view = views.get(call.session);
  if (view?.board !== board) throw new Refusal("NOT_FOUND", "This view's session has ended.", "Open another.");
  if (call.action === "poll") return { messages: await view.poll(call.seen) };
  if (call.action === "send") for (const message of call.messages) view.receive(message);
  else view.session.close();
  return {};
}
