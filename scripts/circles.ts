import { globSync, readFileSync } from "node:fs";
import { posix } from "node:path";

/** Static, dynamic and type imports alike. */
const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.\.?\/[^"]+)"/g;

/** For each file or folder: those beside it that it imports, each with one import that shows it. */
type Graph = Map<string, Map<string, string>>;

function graphOf(sources: Record<string, string>): Graph {
  const graph: Graph = new Map();
  for (const [file, text] of Object.entries(sources)) {
    for (const [, specifier = ""] of text.matchAll(RELATIVE_IMPORT)) {
      const target = posix.join(posix.dirname(file), specifier);
      const [own, other] = [file.split("/"), target.split("/")];
      const depth = 1 + own.findIndex((name, index) => name !== other[index]);
      const [from, to] = [own.slice(0, depth).join("/"), other.slice(0, depth).join("/")];
      graph.set(from, (graph.get(from) ?? new Map()).set(to, `${file} imports ${target}`));
    }
  }
  return graph;
}

/**
 * The circles among the files and folders that share a parent, each as the imports that make it. Any circle of files
 * shows as one of these, in the innermost folder that holds them all.
 */
export function findCircles(sources: Record<string, string>): string[][] {
  const graph = graphOf(sources);
  const circles: string[][] = [];
  const visited = new Set<string>();
  const visit = (node: string, trail: { node: string; by: string }[]) => {
    const start = trail.findIndex((step) => step.node === node);
    if (start >= 0) circles.push(trail.slice(start).map(({ by }) => by));
    if (visited.has(node)) return;
    visited.add(node);
    for (const [next, by] of graph.get(node) ?? []) visit(next, [...trail, { node, by }]);
  };
  for (const node of graph.keys()) visit(node, []);
  return circles;
}

/** Tests may reach anywhere. */
export const readSources = (root: string): Record<string, string> =>
  Object.fromEntries(
    globSync("src/**/*.{ts,tsx}", { cwd: root, exclude: ["**/*.test.*", "**/testing/**"] }).map((file) => [
      file.replaceAll("\\", "/"),
      readFileSync(`${root}/${file}`, "utf8"),
    ]),
  );
