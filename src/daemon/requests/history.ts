import type { HISTORY_REQUESTS } from "../../model/wire/history.ts";
import { personAct } from "../../workspace/documents/act.ts";
import { gatedPath } from "./documents.ts";
import type { Handlers } from "./handler.ts";

export const historyRequests: Handlers<typeof HISTORY_REQUESTS> = {
  "history.list": ({ path, ...filter }, { workspace }) =>
    workspace.history.receipts.list({ ...filter, path: path === undefined ? undefined : gatedPath(workspace, path) }),
  "history.detail": ({ receipt }, { workspace }) => workspace.history.review.detail(receipt),
  "history.undo": ({ target, restore, callId }, { workspace }) =>
    workspace.history.undo(personAct("undo", callId), target, restore),
  "history.unseen": ({ path }, { workspace }) => workspace.history.review.unseen(gatedPath(workspace, path)),
  "history.keep": ({ path, receipt, hunk }, { workspace }) =>
    workspace.history.review.keep(gatedPath(workspace, path), receipt, hunk),
  "history.usage": (_, { workspace }) => workspace.history.retention.usage(),
  "history.clear": (_, { workspace }) => workspace.history.retention.clear(),
};
