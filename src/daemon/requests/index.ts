import type { Requests } from "../../model/wire/index.ts";
import type { Handlers } from "./handler.ts";
import { boardRequests } from "./board.ts";
import { drawerRequests } from "./drawer.ts";
import { mediaRequests } from "./media.ts";
import { searchRequests } from "./search.ts";

/** Every request that a signed-in view can make. */
export const requests: Handlers<Requests> = {
  ...boardRequests,
  ...drawerRequests,
  ...mediaRequests,
  ...searchRequests,
};
