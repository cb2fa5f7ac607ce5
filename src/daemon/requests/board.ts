import { isEngineReady, prepareEngine } from "../../model/board/engine.ts";
import type { BOARD_REQUESTS, Saved } from "../../model/wire/documents.ts";
import { personAct } from "../../workspace/log/act.ts";
import { respellFiles } from "../../workspace/media/card-sources.ts";
import { gatedPath } from "./documents.ts";
import type { Handlers, Tab } from "./handler.ts";

/** The last of a tab's edits that is waiting for the engine to load. Its later edits must not overtake it. */
const waiting = new WeakMap<Tab, Promise<unknown>>();

export const boardRequests: Handlers<typeof BOARD_REQUESTS> = {
  "board.edit": ({ path, ops, callId }, { workspace, tab }) => {
    const edit = (): Saved => {
      const board = gatedPath(workspace, path);
      const { version, receipt } = workspace.documents.editBoard(
        personAct("edit", callId),
        board,
        respellFiles(workspace, board, ops),
      );
      return { version, receipt };
    };
    if (!waiting.has(tab) && isEngineReady(ops)) return edit();
    const saved = Promise.allSettled([waiting.get(tab), prepareEngine(ops)]).then(() => {
      if (waiting.get(tab) === saved) waiting.delete(tab);
      return edit();
    });
    waiting.set(tab, saved);
    return saved;
  },
  "board.default": (_, { workspace }) => ({ path: workspace.boards.defaultPath() }),
  "viewport.get": ({ path }, { workspace }) => workspace.boards.viewport(gatedPath(workspace, path)),
  "viewport.set": ({ path, viewport }, { workspace }) =>
    workspace.boards.setViewport(gatedPath(workspace, path), viewport),
};
