import { readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Plugin } from "rolldown";
import { root } from "../root.ts";
import { ADD_ON, addOnBuilds } from "./add-on.ts";
import { lazyBuiltIns, lazyTables, withoutAjv } from "./quick-start.ts";
import { buildIfStale, type Sources } from "./stamp.ts";

const FILE_REFERENCE =
  /new URL\(\s*"(\.[^"]*\.\w+)",\s*import\.meta\.url,?\s*\)|import\.meta\.resolve\(\s*"([^"]+)",?\s*\)/g;

/** Files that a package reads from beside its own module, which a bundler cannot see. */
const SIBLING_FILES: Record<string, string> = { "photon_rs.js": "photon_rs_bg.wasm" };

const CONSTANTS = {
  __dirname: "import.meta.dirname",
  __filename: "import.meta.filename",
  // Tells Pi not to look for its package's files on disk.
  PI_BUNDLED_NODE: "true",
};

/**
 * Names stay, so that a stack trace in the daemon's log can be read. V8 keeps the source in memory, and one character
 * beyond ASCII doubles its size there.
 */
const MINIFY = { mangle: false, compress: false, codegen: { asciiOnly: true } };

/** `src/cli/main.ts` is built into `dist/cli-main`: as deep as its source, so the package root is `../..` for both. */
function folderOf(entry: string): string {
  return entry.replace(/^src\/|\.ts$/g, "").replaceAll("/", "-");
}

/** Points references to TypeScript files at their bundles, and copies every other file that is referred to. */
function fileReferences(sources: Required<Sources>): Plugin {
  const assets = new Map<string, string>();
  const bundledPath = (file: string) => {
    if (file.endsWith(".ts")) {
      const entry = relative(root, file).replaceAll("\\", "/");
      sources.entries.push(entry);
      return `../${folderOf(entry)}/index.js`;
    }
    const name = file === ADD_ON.loader ? ADD_ON.bundledAs : basename(file);
    if ((assets.get(name) ?? file) !== file) throw new Error(`${file} and ${assets.get(name)} share one name.`);
    assets.set(name, file);
    return `./${name}`;
  };

  return {
    name: "file-references",
    transform: {
      filter: { id: { exclude: /node_modules/ }, code: "import.meta" },
      async handler(source, id) {
        let code = source;
        for (const [reference, path, specifier = ""] of source.matchAll(FILE_REFERENCE)) {
          const file = path ? resolve(dirname(id), path) : (await this.resolve(specifier, id))?.id;
          if (!file) this.error(`Cannot find ${specifier}`);
          const url = `new URL(${JSON.stringify(bundledPath(file))}, import.meta.url)`;
          code = code.replace(reference, () => (path ? url : `${url}.href`));
        }
        return code;
      },
    },
    generateBundle(_, output) {
      // Workers import the module that names the add-on, but only the daemon saves.
      const saves = Object.values(output).some((file) => file.type === "chunk" && file.code.includes(ADD_ON.bundledAs));
      if (saves) addOnBuilds().forEach(bundledPath);
      else assets.delete(ADD_ON.bundledAs);
      for (const id of this.getModuleIds()) {
        sources.files.push(id);
        const sibling = SIBLING_FILES[basename(id)];
        if (sibling) bundledPath(join(dirname(id), sibling));
      }
      for (const [fileName, file] of assets) {
        sources.files.push(file);
        this.emitFile({ type: "asset", fileName, source: readFileSync(file) });
      }
    },
  };
}

async function bundle(entry: string, folder: string): Promise<Sources> {
  const { build } = await import("rolldown");
  const sources: Required<Sources> = { files: [], entries: [] };
  await build({
    cwd: root,
    input: { index: entry },
    platform: "node",
    // A package's ES build can be shaken, and its UMD build may hide its imports.
    resolve: { mainFields: ["module", "main"] },
    // Optional native add-ons of `ws`.
    external: ["bufferutil", "utf-8-validate"],
    plugins: [fileReferences(sources), lazyBuiltIns, lazyTables, withoutAjv],
    transform: { target: "node22", define: CONSTANTS },
    checks: { pluginTimings: false },
    onLog(level, log, report) {
      report(log.code === "UNRESOLVED_IMPORT" && !log.id?.includes("node_modules") ? "error" : level, log);
    },
    output: { dir: folder, format: "esm", minify: MINIFY, comments: { legal: true } },
  });
  return sources;
}

/** Bundles each entry by itself, and so every process and worker that it starts. Answers whether any was rebuilt. */
export async function buildNode(firstEntries: string[]): Promise<boolean> {
  const queue = new Set(firstEntries);
  let changed = false;
  for (const entry of queue) {
    const { built, entries } = await buildIfStale(folderOf(entry), (folder) => bundle(entry, folder));
    for (const next of entries) queue.add(next);
    changed ||= built;
  }
  return changed;
}
