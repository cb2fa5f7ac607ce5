import { isEngineReady, prepareEngine } from "../../model/board/engine.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, toFailure, unlessRefused } from "../../model/errors.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import type { BOARD_REQUESTS, DOCUMENT_REQUESTS, OpenedDocument, Saved } from "../../model/wire/documents.ts";
import { finish, type Work } from "../../model/work.ts";
import { isLongEdit, planAndWrite, retryIfOvertaken } from "../../workspace/documents/planning.ts";
import { Overtaken } from "../../workspace/documents/writer.ts";
import { HANDLERS } from "../../workspace/kinds/handlers.ts";
import { checkEditable, NotText } from "../../workspace/kinds/snapshot.ts";
import { personAct, TYPING } from "../../workspace/log/act.ts";
import { respellFiles } from "../../workspace/media/card-sources.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Handlers } from "./handler.ts";

export const gatedPath = ({ access }: Workspace, given: string): DocumentPath =>
  access.locate(given, { agent: false }).path;

function contentOf({ access, documents, log }: Workspace, path: DocumentPath, since?: string): OpenedDocument {
  try {
    const snapshot = documents.find(path);
    if (!snapshot) return { path, kind: "missing" };
    const { kind, version, text } = snapshot;
    const writable =
      unlessRefused(() => {
        checkEditable(snapshot);
        return access.locate(path, { agent: false, write: true });
      }) !== undefined;
    if (kind !== "board")
      return {
        path,
        kind: kind === "html" ? "text" : kind,
        version,
        text,
        writable,
        changeSince: since ? log.past(snapshot, since)?.change : undefined,
        missed: since ? documents.conflicts.missedSince(snapshot, since) : undefined,
      };
    const { board, problems } = snapshot.boardFile;
    return { path, kind, version, writable, problems, board: board.toData() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const text = error instanceof NotText ? error.bestReading : unlessRefused(() => documents.find(path))?.text;
    return { path, kind: "unreadable", failure: toFailure(error), text };
  }
}

export const documentRequests: Handlers<typeof DOCUMENT_REQUESTS> = {
  "document.open": ({ path: given, since }, { workspace, tab }) => {
    const path = gatedPath(workspace, given);
    const open = () => {
      // Read first: a change that the read comes upon is in the answer, and must not also reach this view as an event.
      const content = contentOf(workspace, path, since);
      tab.openDocument(path);
      return content;
    };
    return workspace.documents.fetch(path)?.then(open) ?? open();
  },

  "document.close": ({ path }, { tab }) => tab.closeDocument(path),

  "page.save": ({ path: given, base, change, callId }, { workspace }) => {
    const { documents } = workspace;
    const path = gatedPath(workspace, given);
    const earlier = documents.savedBy(callId);
    if (earlier) return earlier;
    const kind = kindOfPath(path);
    if (!KINDS[kind].editable || HANDLERS[kind].editing?.by !== "text")
      throw new Refusal("READ_ONLY", `${path} is not a page.`);
    const before = documents.find(path);
    if (before?.version !== base) return "stale";
    checkEditable(before);
    try {
      const { receipt, versions } = documents.write(personAct(TYPING, callId), [{ path, base, text: change }]);
      return { receipt, version: versions.get(path) ?? base };
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
      // Reading tells the view what overtook it, before it hears that it is stale.
      documents.find(path);
      return "stale";
    }
  },

  "conflict.keep": (conflict, { workspace }) =>
    workspace.documents.conflicts.keep({ ...conflict, path: gatedPath(workspace, conflict.path) }),
  "conflict.list": ({ path }, { workspace }) => workspace.documents.conflicts.list(gatedPath(workspace, path)),
  "conflict.drop": ({ id }, { workspace }) => workspace.documents.conflicts.drop(id),
};

export const boardRequests: Handlers<typeof BOARD_REQUESTS> = {
  "board.edit": ({ path, ops, callId }, { workspace, tab }) => {
    function* editing(): Work<Saved> {
      const board = gatedPath(workspace, path);
      const act = personAct("edit", callId);
      const { version, receipt } = yield* workspace.documents.editingBoard(
        act,
        board,
        respellFiles(workspace, board, ops),
      );
      void workspace.cardFiles.keepLines(
        board,
        ops.filter((op) => op.op === "add" || op.op === "update"),
      );
      return { version, receipt };
    }
    const isLong = isLongEdit(ops);
    const { editOrder } = workspace;
    if (!editOrder.isWaiting(tab.id) && isEngineReady(ops) && !isLong) return retryIfOvertaken(() => finish(editing()));
    return editOrder.inTurn(tab.id, () => prepareEngine(ops).then(() => planAndWrite(editing, isLong)));
  },
  "board.default": (_, { workspace }) => ({ path: workspace.boards.defaultPath() }),
  "viewport.get": ({ path }, { workspace }) => workspace.boards.viewport(gatedPath(workspace, path)),
  "viewport.set": ({ path, viewport }, { workspace }) =>
    workspace.boards.setViewport(gatedPath(workspace, path), viewport),
};
