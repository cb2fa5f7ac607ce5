import type { DocumentPath } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import { nameKeyOf } from "../../model/page/links.ts";
import type { SearchAnswer, SearchHit } from "../../model/wire/search.ts";
import type { Access } from "../access/access.ts";
import { withSlashes } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import type { Media } from "../media/media.ts";
import { runInSlices, type Work } from "../slices.ts";
import type { Tree } from "../tree/tree.ts";
import type { IndexThread } from "./index-thread.ts";
import { Sources } from "./sources.ts";
import { targetOf } from "./targets.ts";
import { tokensOf } from "./words.ts";

interface Parts {
  access: Access;
  documents: Documents;
  media: Media;
  tree: Tree;
}

const MOST_SHOWN = 200;

export async function findBacklinks(parts: Parts, thread: IndexThread, path: DocumentPath): Promise<SearchAnswer> {
  const real = withSlashes(parts.access.realOf(path));
  const name = Array.from(tokensOf(documentName(path)), (token) => token.term).join(" ");
  const sources = new Sources(parts);
  const hits = new Map<string, SearchHit>();
  const links = await thread.ask("linksNamed", [nameKeyOf(path)]);
  function* work(): Work {
    for (const link of links) {
      if (hits.size > MOST_SHOWN) return;
      yield;
      if (link.path === path || !parts.tree.has(link.path) || targetOf(parts, link.path, link) !== real) continue;
      const key = JSON.stringify([link.path, link.spot]);
      const hit = hits.has(key) ? undefined : sources.hitAt(link, [name]);
      if (hit) hits.set(key, hit);
    }
  }
  await runInSlices(work());
  const notes = hits.size > MOST_SHOWN ? [`These are the first ${MOST_SHOWN}. Search for its name to find more.`] : [];
  return { hits: [...hits.values()].slice(0, MOST_SHOWN), notes };
}
