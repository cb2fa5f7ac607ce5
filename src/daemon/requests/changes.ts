import type { CHANGES_REQUESTS } from "../../model/wire/changes.ts";
import { Changes } from "../../workspace/changes/changes.ts";
import { personAct } from "../../workspace/log/act.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Handlers } from "./handler.ts";

const started = new WeakMap<Workspace, Changes>();

/** Made when it is first asked for, so that a daemon whose changes nobody looks at tells no tab of them. */
function changesOf(workspace: Workspace): Changes {
  const changes = started.get(workspace) ?? new Changes(workspace);
  started.set(workspace, changes);
  return changes;
}

export const changesRequests: Handlers<typeof CHANGES_REQUESTS> = {
  "changes.bases": (_, { workspace }) => changesOf(workspace).bases(),
  "changes.list": ({ base, paths }, { workspace }) => changesOf(workspace).list(base, paths),
  "changes.keep": async ({ base, choices }, { workspace }) => ({
    stale: await changesOf(workspace).keep(base, choices),
  }),
  "changes.undo": ({ base, choices, restore, callId }, { workspace }) =>
    changesOf(workspace).undo(personAct("undo", callId), base, choices, restore),
  "changes.finish": ({ through }, { workspace }) => changesOf(workspace).finish(through),
};
