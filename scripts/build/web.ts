import { globSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { root } from "../root.ts";
import { buildIfStale } from "./stamp.ts";

/** Builds the app (`web`) or the one-file view for chats (`embed`). Answers whether it was rebuilt. */
export async function buildWeb(part: "web" | "embed"): Promise<boolean> {
  const { built } = await buildIfStale(part, async (outDir) => {
    const { build } = await import("vite");
    // Tailwind follows `@import` by itself, out of the module graph's sight.
    const files = globSync("src/web/**/*.css", { cwd: root }).map((file) => join(root, file));
    const listModules: Plugin = {
      name: "list-modules",
      buildEnd() {
        // An inline script's modules are outside the graph too.
        for (const id of this.getModuleIds()) files.push(id, ...(this.getModuleInfo(id)?.meta.files ?? []));
      },
    };
    // Vite would obey a shell's NODE_ENV, and leave its own behind for the tests or the dev server that come next.
    const { NODE_ENV } = process.env;
    process.env.NODE_ENV = "production";
    await build({
      configFile: join(root, "vite.config.ts"),
      configLoader: "native",
      mode: part === "embed" ? "embed" : "production",
      logLevel: "warn",
      plugins: [listModules],
      build: { outDir },
    });
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = NODE_ENV;
    return { files };
  });
  return built;
}
