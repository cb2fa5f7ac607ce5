import { randomUUID } from "node:crypto";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { forPerson } from "../../model/pointer.ts";
import { type EventMessage, REQUESTS, type ServerMessage } from "../../model/wire/index.ts";
import { describeFault } from "../lifecycle/log.ts";
import { handle, type RequestContext, type Tab } from "../requests/handler.ts";
import { requests } from "../requests/index.ts";
import type { Uses } from "../services.ts";
import { addOpenTab, openTabs } from "./open-tabs.ts";

export type TabServices = RequestContext["daemon"] & Uses<"workspace" | "idle" | "log" | "isServing">;

type Answer = Exclude<ServerMessage, EventMessage>;

/** A view that falls this many characters of events behind is dropped. */
export const MAX_EVENT_BACKLOG = 32 * 1024 * 1024;

/** The document that an event is about, if only tabs that opened it should hear of it. */
function subjectOf({ event, data }: EventMessage): DocumentPath | undefined {
  return event === "document.changed" || event === "document.reset" || event === "conflict.changed"
    ? data.path
    : undefined;
}

/** One signed-in view, whatever carries its messages: it runs requests, and hears the events that concern it. */
export class TabSession implements Tab {
  readonly id = randomUUID();
  readonly context: RequestContext;
  private readonly daemon: TabServices;
  readonly onEvent: (json: string, message: EventMessage) => void;
  isInBrowser = false;
  private readonly opened: DocumentPath[] = [];
  private readonly closers: (() => void)[];

  constructor(daemon: TabServices, onEvent: TabSession["onEvent"]) {
    this.context = { workspace: daemon.workspace, tab: this, daemon };
    this.daemon = daemon;
    this.onEvent = onEvent;
    this.closers = [daemon.idle.hold(), () => daemon.workspace.attention.dropTab(this.id)];
    addOpenTab(this, daemon.workspace.events);
  }

  openDocument(path: DocumentPath): void {
    if (!openTabs.has(this)) return;
    this.opened.push(path);
    this.daemon.workspace.documents.open(path);
  }

  closeDocument(path: DocumentPath): void {
    if (!this.opened.includes(path)) return;
    this.opened.splice(this.opened.indexOf(path), 1);
    this.daemon.workspace.documents.close(path);
  }

  onClose(listener: () => void): void {
    if (openTabs.has(this)) this.closers.push(listener);
    else listener();
  }

  close(): void {
    if (!openTabs.delete(this) || !this.daemon.isServing()) return;
    for (const closer of this.closers) closer();
    for (const path of this.opened.splice(0)) this.daemon.workspace.documents.close(path);
  }

  hears(message: EventMessage): boolean {
    const subject = subjectOf(message);
    return subject === undefined || this.opened.includes(subject);
  }

  /** The result, or a promise of it if the handler is not synchronous. Throws what the handler throws. */
  run(method: unknown, params: unknown): unknown {
    return handle(REQUESTS, requests, { method, params }, this.context);
  }

  /** Replies at once to a synchronous handler, so that no later event can overtake the answer. */
  answer(id: number, attempt: () => unknown, reply: (answer: Answer) => void): void {
    const succeed = (result: unknown) => reply({ id, result });
    const fail = (error: unknown) => {
      if (!(error instanceof Refusal)) this.daemon.log(describeFault(error));
      reply({ id, error: forPerson(toFailure(error)) });
    };
    try {
      const result = attempt();
      if (result instanceof Promise) result.then(succeed).catch(fail);
      else succeed(result);
    } catch (error) {
      fail(error);
    }
  }
}

/** For a caller with no connection to keep. */
export async function requestOnce(daemon: TabServices, method: string, params: unknown): Promise<unknown> {
  const session = new TabSession(daemon, () => {});
  try {
    return await session.run(method, params);
  } finally {
    session.close();
  }
}
