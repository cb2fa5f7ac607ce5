import { unlessRefused } from "../../model/errors.ts";
import type { LightRagSettings, SEARCH_REQUESTS } from "../../model/wire/search.ts";
import { readLightRagServer, saveLightRagServer } from "../../workspace/search/lightrag-settings.ts";
import type { Handlers } from "./handler.ts";

function lightRagSettings(home: string): LightRagSettings {
  const server = readLightRagServer(home);
  return { url: server?.url ?? "", hasKey: Boolean(server?.key) };
}

export const searchRequests: Handlers<typeof SEARCH_REQUESTS> = {
  "search.query": ({ query, path, limit, typing }, { workspace: { search, access } }) =>
    search.query({ query, limit, typing, path: path && access.locate(path, { agent: false }).path }),

  "search.backlinks": ({ path }, { workspace: { search, access } }) =>
    search.backlinks(access.locate(path, { agent: false }).path),

  "search.progress": (_, { workspace }) => workspace.search.progress(),

  "lightrag.get": (_, { workspace }) => lightRagSettings(workspace.home),

  "lightrag.set"({ url, key }, { workspace: { home } }) {
    const old = unlessRefused(() => readLightRagServer(home));
    const keptKey = old && URL.parse(old.url)?.origin === URL.parse(url)?.origin ? old.key : undefined;
    saveLightRagServer(home, url.trim() ? { url, key: key?.trim() ?? keptKey } : undefined);
    return lightRagSettings(home);
  },
};
