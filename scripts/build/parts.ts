import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { dist } from "../root.ts";
import { buildKit } from "./kit.ts";
import { buildMarketplace } from "./marketplace.ts";
import { buildNode } from "./node.ts";
import { buildWeb } from "./web.ts";

/** Each answers true if it changed the product. The marketplace is a copy of the others, so it comes last. */
const parts: Record<string, () => Promise<unknown>> = {
  node: () => buildNode(["src/cli/main.ts"]),
  web: () => buildWeb("web"),
  embed: () => buildWeb("embed"),
  kit: buildKit,
  marketplace: buildMarketplace,
};

/** Builds the named parts, or all of them. If one fails, the process ends once the others are built. */
export async function build(...names: string[]): Promise<void> {
  const buildFile = join(dist, "build.json");
  let failed = false;
  for (const name of names.length > 0 ? names : Object.keys(parts)) {
    try {
      const part = parts[name];
      if (!part) throw new Error(`the parts are ${Object.keys(parts).join(", ")}.`);
      if ((await part()) || !existsSync(buildFile)) {
        // A running daemon gives way to a later build.
        writeFileSync(buildFile, JSON.stringify({ version: manifest.version, builtAt: Date.now() }));
      }
    } catch (error) {
      console.error(`Cannot build ${name}: ${error instanceof Error ? error.message : error}`);
      failed = true;
    }
  }
  if (failed) process.exit(1);
}
