import type { Failure } from "../errors.ts";
import type { AttentionEvents, AttentionRequests } from "./attention.ts";
import type { BoardRequests } from "./board.ts";
import type { DocumentEvents, DocumentRequests } from "./documents.ts";
import type { DrawerEvents, DrawerRequests } from "./drawer.ts";
import type { FileEvents, FileRequests } from "./files.ts";
import type { HistoryEvents, HistoryRequests } from "./history.ts";
import type { MediaEvents, MediaRequests } from "./media.ts";
import type { ProjectEvents, ProjectRequests } from "./project.ts";
import type { SearchEvents, SearchRequests } from "./search.ts";

/** All that a signed-in view can ask, each written as a function from its parameters to its result. */
export interface Requests
  extends AttentionRequests,
    BoardRequests,
    DocumentRequests,
    DrawerRequests,
    FileRequests,
    HistoryRequests,
    MediaRequests,
    ProjectRequests,
    SearchRequests {}

/** All that a view is told unasked. */
export interface Events
  extends AttentionEvents,
    DocumentEvents,
    DrawerEvents,
    FileEvents,
    HistoryEvents,
    MediaEvents,
    ProjectEvents,
    SearchEvents {}

export type Method = keyof Requests;
export type Params<M extends Method> = Parameters<Requests[M]>[0];
export type Result<M extends Method> = ReturnType<Requests[M]>;
export type EventName = keyof Events;

export interface RequestMessage<M extends Method = Method> {
  id: number;
  method: M;
  params: Params<M>;
}

export type EventMessage = { [E in EventName]: { event: E; data: Events[E] } }[EventName];

/** Messages keep their order: the events that a request causes come before its answer. */
export type ServerMessage = { id: number; result?: unknown } | { id: number; error: Failure } | EventMessage;
