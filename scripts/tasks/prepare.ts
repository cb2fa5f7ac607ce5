// npm runs this after `npm install` in a clone, before `npm pack`, and when it installs from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "../build/parts.ts";
import { root } from "../root.ts";

/**
 * In `npm install --global <git URL>`, npm links the package's global folder to its temporary clone, unpacks through
 * that link, and then deletes the clone. Putting back the empty folder that npm had made lets the install last.
 */
function unlinkTemporaryClone(): void {
  const { npm_config_global, npm_config_global_prefix: prefix } = process.env;
  if (npm_config_global !== "true" || !prefix || !/[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(root)) return;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/onlythis");
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

await build("node", "web", "embed", "kit");
unlinkTemporaryClone();
