import { join } from "node:path";
import { normalizePath, type Plugin, type Rolldown } from "vite";
import { root } from "../root.ts";

type Graph = Pick<Rolldown.PluginContext, "getModuleInfo">;

/** These are imported through an index, whether they are used or not. */
const MAYBE_UNUSED = /node_modules\/(lucide-react|radix-ui|@codemirror\/streamparser)\/|\?apart$/;

/** Tells whether a module loads with this file of the app. */
function loadsWith(file: string): (id: string, graph: Graph) => boolean {
  const found = new Set([normalizePath(join(root, "src/web", file))]);
  return (id, graph) => {
    if (found.size === 1)
      for (const each of found)
        for (const next of graph.getModuleInfo(each)?.importedIds ?? []) if (!MAYBE_UNUSED.test(next)) found.add(next);
    return found.has(id);
  };
}

/**
 * Left alone, the bundler makes a file for each set of users that a module has. A page then takes some thirty small
 * ones, which compress badly.
 */
export function chunkGroups(): Rolldown.CodeSplittingGroup[] {
  const [page, board] = [loadsWith("page/PageView.tsx"), loadsWith("board/BoardView.tsx")];
  const [session, drawing] = [loadsWith("page/sessions.ts"), loadsWith("drawing/DrawingView.tsx")];
  function name(id: string, graph: Graph): string | null {
    if (!page(id, graph)) return null;
    if (board(id, graph)) return "documents";
    // A board's cards read pages too, with no editor, and other views share the rest.
    return session(id, graph) || /\/src\/(model\/|web\/(search\/|[^/]+$))/.test(id) ? "page-session" : null;
  }
  const markdown = loadsWith("markdown/Markdown.tsx");
  function boardPart(id: string, graph: Graph): string | null {
    if (!board(id, graph)) return null;
    return markdown(id, graph) ? "render" : drawing(id, graph) ? "surface" : "board";
  }
  return [
    { name: "shell", tags: ["$initial"] },
    { name: "icons", test: /lucide-react/, minShareCount: 2, includeDependenciesRecursively: false },
    { name, debugName: "views", includeDependenciesRecursively: false },
    { name: boardPart, debugName: "board", minShareCount: 2, includeDependenciesRecursively: false },
  ];
}

/** Groups can make files import each other. One of them then runs too early, and only some views break. */
export const noChunkCircles: Plugin = {
  name: "no-chunk-circles",
  generateBundle(_, bundle) {
    const sound = new Set<string>();
    const visit = (file: string, trail: string[]): void => {
      if (trail.includes(file)) this.error(`These files import in a circle: ${[...trail, file].join(" → ")}`);
      const chunk = bundle[file];
      if (chunk?.type !== "chunk" || sound.has(file)) return;
      for (const next of chunk.imports) visit(next, [...trail, file]);
      sound.add(file);
    };
    for (const file of Object.keys(bundle)) visit(file, []);
  },
};
