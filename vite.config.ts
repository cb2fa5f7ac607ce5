import { join } from "node:path";
import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { oneFile } from "./scripts/build/one-file.ts";

const EMBED_MAX_BYTES = 2_000_000;

export default defineConfig(({ mode }) => ({
  root: join(import.meta.dirname, mode === "embed" ? "src/web/embed" : "src/web"),
  cacheDir: join(import.meta.dirname, "node_modules/.vite"),
  plugins: [react(), tailwind(), mode === "embed" && oneFile(EMBED_MAX_BYTES)],
  build: {
    target: "es2023",
    // Every browser that can run the app preloads modules by itself.
    modulePreload: { polyfill: false },
    emptyOutDir: false,
    reportCompressedSize: false,
    // The large chunks (diagrams, maths) load on demand; the benchmark measures the first load.
    chunkSizeWarningLimit: 3000,
    rolldownOptions: { checks: { pluginTimings: false } },
  },
}));
