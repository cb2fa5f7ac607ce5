import type { Plugin } from "vite";

/** V8's explicit compile hint. It must be the first line of its file. */
const HINT = "//# allFunctionsCalledOnLoad\n";

/**
 * Has Chrome compile the entry, these views and all that they import on another thread while they load. Otherwise it
 * compiles each function on the main thread at its first call, which is a fifth of the work of opening a board.
 */
export function compileAhead(...views: string[]): Plugin {
  return {
    name: "compile-ahead",
    generateBundle: {
      // Vite puts its list of preloads at the top in this hook too.
      order: "post",
      handler(_, bundle) {
        const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
        const holding = (view: string) =>
          chunks.find(({ moduleIds }) => moduleIds.some((id) => id.endsWith(view))) ??
          this.error(`No file of the bundle holds ${view}.`);
        const early = new Set([...chunks.filter(({ isEntry }) => isEntry), ...views.map(holding)]);
        for (const chunk of early) {
          chunk.code = HINT + chunk.code;
          for (const next of chunks) if (chunk.imports.includes(next.fileName)) early.add(next);
        }
      },
    },
  };
}
