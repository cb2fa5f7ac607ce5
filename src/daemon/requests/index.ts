import { unlessRefused } from "../../model/errors.ts";
import type { REQUESTS } from "../../model/wire/index.ts";
import type { LightRagSettings } from "../../model/wire/search.ts";
import { isInTrash } from "../../workspace/disk/trash.ts";
import { createEntry, moveEntry, restoreEntry, trashEntry } from "../../workspace/entries.ts";
import { carryOut, undoOf } from "../../workspace/history/carry-out.ts";
import { detailing } from "../../workspace/history/details.ts";
import { personAct } from "../../workspace/log/act.ts";
import { readLightRagServer, saveLightRagServer } from "../../workspace/search/lightrag-settings.ts";
import { inSlices } from "../../workspace/slices.ts";
import { COMMAND, thisBuild } from "../installation.ts";
import { attentionRequests } from "./attention.ts";
import { changesRequests } from "./changes.ts";
import { boardRequests, documentRequests, gatedPath } from "./documents.ts";
import { drawerRequests } from "./drawer.ts";
import type { Handlers } from "./handler.ts";
import { mediaRequests } from "./media.ts";
import { remarkRequests } from "./remarks.ts";
import { reviewRequests } from "./reviews.ts";
import { findStraysInTurn } from "./strays.ts";

/** Every request that a signed-in view can make. Those that only pass a call on to the workspace are written here. */
export const requests: Handlers<typeof REQUESTS> = {
  ...attentionRequests,
  ...remarkRequests,
  ...reviewRequests,
  ...boardRequests,
  ...changesRequests,
  ...documentRequests,
  ...drawerRequests,
  ...mediaRequests,

  "project.info": (_, { workspace, daemon }) => ({
    ...workspace.info(),
    version: thisBuild.version,
    command: COMMAND,
    drawer: daemon.hasDrawer,
  }),
  "roots.allow": ({ folder, writable }, { workspace }) => workspace.access.allow(folder, writable),
  "roots.remove": ({ folder }, { workspace }) => workspace.access.disallow(folder),
  "notice.dismiss": ({ id }, { workspace }) => workspace.notices.dismiss(id),

  "history.list": ({ path, ...filter }, { workspace }) =>
    workspace.log.receipts.list({ ...filter, path: path === undefined ? undefined : gatedPath(workspace, path) }),
  "history.net": ({ receipts }, { workspace }) => findStraysInTurn(workspace, receipts),
  "history.detail": ({ receipt }, { workspace }) => inSlices(detailing(workspace, receipt)),
  "history.undo": async ({ target, restore, callId }, { workspace }) => {
    if ("conversation" in target) await workspace.credit.settled();
    return carryOut(workspace, undoOf(workspace, personAct("undo", callId), target, restore));
  },
  "history.unseen": ({ path }, { workspace }) => inSlices(workspace.review.findingUnseen(gatedPath(workspace, path))),
  "history.keep": ({ path, receipt, hunk }, { workspace }) =>
    receipt === undefined || hunk === undefined
      ? workspace.review.keep(gatedPath(workspace, path), receipt, hunk)
      : inSlices(workspace.review.keepingMark(gatedPath(workspace, path), receipt, hunk)),
  "history.moves": ({ after }, { workspace: { log } }) => ({
    moves:
      after === undefined
        ? []
        : log.steps.movesAfter(after).filter(({ from, to }) => !isInTrash(from) && !isInTrash(to)),
    through: log.steps.latestId(),
  }),
  // In turn, since a clearing frees its room only after it has told the tabs.
  "history.usage": (_, { workspace }) => workspace.documents.inTurn(() => workspace.retention.usage()),
  "history.clear": (_, { workspace }) => {
    workspace.locator.removed.forget();
    return workspace.retention.clear();
  },

  "tree.list": ({ folder }, { workspace }) => workspace.tree.list(gatedPath(workspace, folder)),
  "tree.find": ({ query, ...options }, { workspace }) => workspace.tree.find(query, options),
  "tree.folders": ({ query, limit }, { workspace }) => workspace.tree.findFolders(query, limit),
  "tree.recheck": (_, { workspace }) => void workspace.tree.recheck(),
  "file.create": ({ path, kind, callId }, { workspace }) => ({ path: createEntry(workspace, path, kind, callId) }),
  "file.move": ({ from, to, callId }, { workspace }) => moveEntry(workspace, from, to, callId),
  "file.trash": ({ path, callId }, { workspace }) => trashEntry(workspace, path, callId),
  "trash.list": (_, { workspace }) => workspace.trash.list(),
  "trash.restore": async ({ id, callId }, { workspace }) => ({ path: await restoreEntry(workspace, id, callId) }),
  "trash.empty": (_, { workspace }) => {
    const removed = workspace.trash.empty();
    workspace.events.emit("trash.changed", {});
    return removed;
  },

  "search.query": ({ query, path, limit, typing }, { workspace }) =>
    workspace.search.query({ query, limit, typing, path: path && gatedPath(workspace, path) }),
  "search.backlinks": ({ path }, { workspace }) => workspace.search.backlinks(gatedPath(workspace, path)),
  "search.progress": (_, { workspace }) => workspace.search.progress(),
  "lightrag.get": (_, { workspace }) => lightRagSettings(workspace.home),
  "lightrag.set"({ url, key }, { workspace: { home } }) {
    const old = unlessRefused(() => readLightRagServer(home));
    const keptKey = old && URL.parse(old.url)?.origin === URL.parse(url)?.origin ? old.key : undefined;
    saveLightRagServer(home, url.trim() ? { url, key: key?.trim() ?? keptKey } : undefined);
    return lightRagSettings(home);
  },
};

function lightRagSettings(home: string): LightRagSettings {
  const server = readLightRagServer(home);
  return { url: server?.url ?? "", hasKey: Boolean(server?.key) };
}
