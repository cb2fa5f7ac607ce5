import { findLinks } from "../../src/model/link.ts";
import type { Desk } from "../harness/index.ts";

const BOX = { x: 0, y: 0, width: 200, height: 100 };

/** Cards are text cards in a row unless they say otherwise. */
export const boardOf = (cards: object[], edges: object[] = []): string =>
  JSON.stringify(
    { nodes: cards.map((card, index) => ({ type: "text", ...BOX, x: index * 1000, ...card })), edges },
    null,
    "\t",
  );

export function writeAll(desk: Desk, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) desk.write(path, text);
}

/** As an agent. */
export async function cite(desk: Desk, query: string, more: object = {}): Promise<{ text: string; links: string[] }> {
  const { text, isError } = await desk.call("knowledge_query", { query, ...more });
  if (isError) throw new Error(text);
  return { text, links: findLinks(text) };
}

/** As the person. */
export async function pathsFound(desk: Desk, query: string): Promise<string[]> {
  const { hits } = await desk.request("search.query", { query });
  return hits.map(({ pointer }) => pointer.path).sort();
}
