import type { PROJECT_REQUESTS } from "../../model/wire/project.ts";
import { thisBuild } from "../installation.ts";
import type { Handlers } from "./handler.ts";

export const projectRequests: Handlers<typeof PROJECT_REQUESTS> = {
  "project.info": (_, { workspace, daemon }) => ({
    ...workspace.info(),
    version: thisBuild.version,
    drawer: daemon.hasDrawer,
  }),
  "roots.allow": ({ folder, writable }, { workspace }) => workspace.access.allow(folder, writable),
  "roots.remove": ({ folder }, { workspace }) => workspace.access.disallow(folder),
  "notice.dismiss": ({ id }, { workspace }) => workspace.notices.dismiss(id),
};
