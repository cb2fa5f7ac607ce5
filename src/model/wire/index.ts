import type { Failure } from "../errors.ts";
import { ATTENTION_REQUESTS, type AttentionEvents, REMARK_REQUESTS } from "./attention.ts";
import { CHANGES_REQUESTS, type ChangesEvents } from "./changes.ts";
import { BOARD_REQUESTS, DOCUMENT_REQUESTS, type DocumentEvents } from "./documents.ts";
import { DRAWER_REQUESTS, type DrawerEvents } from "./drawer.ts";
import {
  FILE_REQUESTS,
  type FileEvents,
  MEDIA_REQUESTS,
  type MediaEvents,
  PROJECT_REQUESTS,
  type ProjectEvents,
} from "./files.ts";
import { HISTORY_REQUESTS, type HistoryEvents } from "./history.ts";
import type { ParamsOf, ResultOf } from "./request.ts";
import { REVIEW_REQUESTS, type ReviewEvents } from "./reviews.ts";
import { SEARCH_REQUESTS, type SearchEvents } from "./search.ts";

/** All that a signed-in view can ask. The app imports only types from the wire, and so bundles no schema. */
export const REQUESTS = {
  ...ATTENTION_REQUESTS,
  ...BOARD_REQUESTS,
  ...CHANGES_REQUESTS,
  ...DOCUMENT_REQUESTS,
  ...DRAWER_REQUESTS,
  ...FILE_REQUESTS,
  ...HISTORY_REQUESTS,
  ...MEDIA_REQUESTS,
  ...PROJECT_REQUESTS,
  ...REMARK_REQUESTS,
  ...REVIEW_REQUESTS,
  ...SEARCH_REQUESTS,
};

/** All that a view is told unasked. */
export interface Events
  extends AttentionEvents,
    ChangesEvents,
    DocumentEvents,
    DrawerEvents,
    FileEvents,
    HistoryEvents,
    MediaEvents,
    ProjectEvents,
    ReviewEvents,
    SearchEvents {}

export type Method = keyof typeof REQUESTS;
export type Params<M extends Method> = ParamsOf<(typeof REQUESTS)[M]>;
export type Result<M extends Method> = ResultOf<(typeof REQUESTS)[M]>;
export type EventName = keyof Events;

export interface RequestMessage<M extends Method = Method> {
  id: number;
  method: M;
  params: Params<M>;
}

export type EventMessage = { [E in EventName]: { event: E; data: Events[E] } }[EventName];

/** Messages keep their order: the events that a request causes come before its answer. */
export type ServerMessage = { id: number; result?: unknown } | { id: number; error: Failure } | EventMessage;
