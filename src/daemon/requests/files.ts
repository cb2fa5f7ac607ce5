import type { FILE_REQUESTS } from "../../model/wire/files.ts";
import { createEntry, moveEntry, restoreEntry, trashEntry } from "../../workspace/documents/entries.ts";
import { gatedPath } from "./documents.ts";
import type { Handlers } from "./handler.ts";

export const fileRequests: Handlers<typeof FILE_REQUESTS> = {
  "tree.list": ({ folder }, { workspace }) => workspace.tree.list(gatedPath(workspace, folder)),
  "tree.find": ({ query, ...options }, { workspace }) => workspace.tree.find(query, options),
  "file.create": ({ path, kind, callId }, { workspace }) => ({ path: createEntry(workspace, path, kind, callId) }),
  "file.move": ({ from, to, callId }, { workspace }) => moveEntry(workspace, from, to, callId),
  "file.trash": ({ path, callId }, { workspace }) => trashEntry(workspace, path, callId),
  "trash.list": (_, { workspace }) => workspace.trash.list(),
  "trash.restore": ({ id, callId }, { workspace }) => ({ path: restoreEntry(workspace, id, callId) }),
  "trash.empty": (_, { workspace }) => {
    workspace.trash.empty();
    workspace.events.emit("trash.changed", {});
  },
};
