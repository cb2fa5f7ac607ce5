import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { build, preview } from "vite";
import { installPackages } from "../scripts/packages.js";

/** Installs the programs listed in `peers/<suite>/package.json` on first use, and gives that folder. */
export function installPeers(suite: string): string {
  const folder = join(import.meta.dirname, "peers", suite);
  // A peer with no list is made of the product's own packages.
  if (existsSync(join(folder, "package.json"))) installPackages(folder);
  return folder;
}

const changedAt = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Builds a suite's peer pages for production unless they are up to date, and serves them on loopback from the folder `served`. */
export async function servePeerPages(suite: string, pages: string[]) {
  const root = installPeers(suite);
  const input = pages.map((name) => join(root, name));
  const config = { root, configFile: false, logLevel: "error", build: { rolldownOptions: { input } } } as const;
  const served = join(root, "dist");
  const sources = readdirSync(root).filter((name) => /\.(html|js|json)$/.test(name));
  const builtAt = Math.min(...pages.map((name) => changedAt(join(served, name))));
  if (sources.some((name) => changedAt(join(root, name)) > builtAt)) await build(config);
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  return { origin: server.resolvedUrls?.local[0], served, close: () => server.close() };
}
