import { setImmediate } from "node:timers/promises";
import type { DocumentPath } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import type { SearchAnswer, SearchHit } from "../../model/wire/search.ts";
import { withSlashes } from "../access/real-path.ts";
import type { Workspace } from "../workspace.ts";
import type { IndexThread } from "./index-thread.ts";
import { nameKeyOf } from "./links.ts";
import { Sources } from "./sources.ts";
import { targetOf } from "./targets.ts";
import { tokensOf } from "./words.ts";

const MOST_SHOWN = 200;
const LINKS_PER_TURN = 20;

export async function findBacklinks(
  workspace: Workspace,
  thread: IndexThread,
  path: DocumentPath,
): Promise<SearchAnswer> {
  const real = withSlashes(workspace.access.realOf(path));
  const name = Array.from(tokensOf(documentName(path)), (token) => token.term).join(" ");
  const sources = new Sources(workspace);
  const hits = new Map<string, SearchHit>();
  for (const [index, link] of (await thread.ask("linksNamed", [nameKeyOf(path)])).entries()) {
    if (index % LINKS_PER_TURN === LINKS_PER_TURN - 1) await setImmediate();
    if (link.path === path || !workspace.tree.has(link.path) || targetOf(workspace, link.path, link) !== real) continue;
    const key = JSON.stringify([link.path, link.spot]);
    const hit = hits.has(key) ? undefined : sources.hitAt(link, [name]);
    if (!hit) continue;
    if (hits.size === MOST_SHOWN) {
      return {
        hits: [...hits.values()],
        notes: [`These are the first ${MOST_SHOWN}. Search for its name to find more.`],
      };
    }
    hits.set(key, hit);
  }
  return { hits: [...hits.values()], notes: [] };
}
