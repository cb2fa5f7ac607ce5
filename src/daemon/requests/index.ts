import type { Requests } from "../../model/wire/index.ts";
import { drawerRequests } from "./drawer.ts";
import type { Handlers } from "./handler.ts";
import { searchRequests } from "./search.ts";

/** Every request that a signed-in view can make. */
export const requests: Handlers<Requests> = {
  ...drawerRequests,
  ...searchRequests,
};
