import { join } from "node:path";
import { build, preview } from "vite";
import { installPackages } from "../scripts/packages.js";

/** Installs the programs listed in `peers/<suite>/package.json` on first use, and gives that folder. */
export function installPeers(suite: string): string {
  const folder = join(import.meta.dirname, "peers", suite);
  installPackages(folder);
  return folder;
}

/** Builds a suite's peer pages for production, and serves them on loopback from the folder `served`. */
export async function servePeerPages(suite: string, pages: string[]) {
  const root = installPeers(suite);
  const input = pages.map((name) => join(root, name));
  const config = { root, configFile: false, logLevel: "error", build: { rolldownOptions: { input } } } as const;
  await build(config);
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  return { origin: server.resolvedUrls?.local[0], served: join(root, "dist"), close: () => server.close() };
}
