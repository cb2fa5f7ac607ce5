import type { REQUESTS } from "../../model/wire/index.ts";
import { attentionRequests } from "./attention.ts";
import { boardRequests } from "./board.ts";
import { documentRequests } from "./documents.ts";
import { drawerRequests } from "./drawer.ts";
import { fileRequests } from "./files.ts";
import type { Handlers } from "./handler.ts";
import { historyRequests } from "./history.ts";
import { mediaRequests } from "./media.ts";
import { projectRequests } from "./project.ts";
import { searchRequests } from "./search.ts";

/** Every request that a signed-in view can make. */
export const requests: Handlers<typeof REQUESTS> = {
  ...attentionRequests,
  ...boardRequests,
  ...documentRequests,
  ...drawerRequests,
  ...fileRequests,
  ...historyRequests,
  ...mediaRequests,
  ...projectRequests,
  ...searchRequests,
};
