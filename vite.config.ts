import { join } from "node:path";
import tailwind from "@tailwindcss/vite";
import { defineConfig, normalizePath, type Plugin } from "vite";
import { chunkGroups, noChunkCircles } from "./scripts/build/chunks.ts";
import { compileAhead } from "./scripts/build/compile-ahead.ts";
import { inlineScript } from "./scripts/build/inline-script.ts";
import { lighterKeys } from "./scripts/build/lighter-keys.ts";
import { oneFile } from "./scripts/build/one-file.ts";
import { pdfData } from "./scripts/build/pdf-data.ts";
import { setApart } from "./scripts/build/set-apart.ts";

const EMBED_MAX_BYTES = 2_000_000;

/**
 * The list of code languages loads the stock `markdown()` on demand. If it shared that module with the page editor, the
 * HTML, CSS and JavaScript parsers that it imports would load with every page, so it gets a copy of its own.
 */
const stockMarkdownApart: Plugin = {
  name: "stock-markdown-apart",
  apply: "build",
  enforce: "pre",
  resolveId: {
    filter: { id: /^@codemirror\/lang-markdown$/ },
    async handler(id, importer) {
      const found = importer?.includes("language-data") && (await this.resolve(id, importer));
      return found ? { ...found, id: `${found.id}?stock` } : null;
    },
  },
};

/** Markdown uses the browser's own table of entities. The HTML parser needs the real package, and loads on demand. */
const browserEntities: Plugin = {
  name: "browser-entities",
  enforce: "pre",
  resolveId: {
    filter: { id: /^entities(\/decode)?$/ },
    handler: (_, importer) =>
      importer?.includes("/parse5/") ? null : normalizePath(join(import.meta.dirname, "src/web/markdown/entities.ts")),
  },
};

/** Icons get a lighter maker, which has no use for their names or for the random keys of their parts. */
const plainIcons: Plugin = {
  name: "plain-icons",
  apply: "build",
  enforce: "pre",
  resolveId: {
    filter: { id: /^\.\.\/createLucideIcon\.mjs$/ },
    handler: () => normalizePath(join(import.meta.dirname, "src/web/ui/icon.ts")),
  },
  transform: {
    filter: { id: /lucide-react\/.*\/icons\// },
    handler(code) {
      const nameless = code.replace(/^ {2}(name: "[\w-]+"|size: 24|aliases: \[[^\]]*\]),?$/gm, "");
      return { code: nameless.replace(/\bkey: "\w+"/g, ""), map: null };
    },
  },
};

/** What Find, completion and the languages of code use, and a plain page does not. */
const editorPartsApart = [
  setApart("@codemirror/view", /tooltip|hover|panel|dialog/i),
  setApart("@codemirror/language", /^(Stream|LR)Language|^LanguageDescription|(continued|delimited|flat)Indent/),
];

export default defineConfig(({ mode }) => ({
  root: join(import.meta.dirname, mode === "embed" ? "src/web/embed" : "src/web"),
  cacheDir: join(import.meta.dirname, "node_modules/.vite"),
  plugins: [
    tailwind(),
    stockMarkdownApart,
    browserEntities,
    inlineScript,
    plainIcons,
    lighterKeys,
    mode === "embed"
      ? oneFile(EMBED_MAX_BYTES)
      : [pdfData(), editorPartsApart, noChunkCircles, compileAhead("board/BoardView.tsx", "page/PageView.tsx")],
  ],
  build: {
    // The README's oldest browsers. `URL.parse` sets Chrome's and Safari's, and Tailwind's styles Firefox's.
    target: ["chrome126", "firefox128", "safari18"],
    // Every browser that can run the app preloads modules by itself.
    modulePreload: { polyfill: false },
    emptyOutDir: false,
    reportCompressedSize: false,
    // The large chunks (diagrams, maths) load on demand; the benchmark measures the first load.
    chunkSizeWarningLimit: 3000,
    rolldownOptions: {
      checks: { pluginTimings: false, moduleLevelDirective: false },
      output: mode === "embed" ? {} : { codeSplitting: { groups: chunkGroups() } },
    },
  },
}));
