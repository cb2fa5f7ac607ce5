// npm run build [part…]: builds the named parts, or all, into dist/. A part whose sources are unchanged is skipped.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { buildNode } from "./build/node.ts";
import { dist } from "./build/stamp.ts";
import { buildWeb } from "./build/web.ts";

const parts: Record<string, () => Promise<boolean>> = {
  node: () => buildNode(["src/cli/main.ts"]),
  web: () => buildWeb("web"),
  embed: () => buildWeb("embed"),
};

const asked = process.argv.slice(2);
const buildFile = join(dist, "build.json");
for (const name of asked.length > 0 ? asked : Object.keys(parts)) {
  const build = parts[name];
  if (!build) {
    console.error(`There is no part named "${name}". The parts are: ${Object.keys(parts).join(", ")}.`);
    process.exit(2);
  }
  try {
    if ((await build()) || !existsSync(buildFile)) {
      // A running daemon gives way to a later build.
      writeFileSync(buildFile, JSON.stringify({ version: manifest.version, builtAt: Date.now() }));
    }
  } catch (error) {
    console.error(`Cannot build ${name}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
