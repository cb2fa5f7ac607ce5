import { join } from "node:path";
import { installPackages } from "../scripts/packages.js";

/** Installs the programs listed in `peers/<suite>/package.json` on first use, and gives that folder. */
export function installPeers(suite: string): string {
  const folder = join(import.meta.dirname, "peers", suite);
  installPackages(folder);
  return folder;
}
