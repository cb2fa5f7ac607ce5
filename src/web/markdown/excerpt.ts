import type { DocumentPath } from "../../model/document.ts";
import { type Definitions, readDefinitions } from "../../model/markdown/definitions.ts";
import type { PageSession } from "../../model/page/session.ts";
import { partOf } from "../../model/page/subpath.ts";
import { lineStart } from "../../model/text.ts";
import { connectSession } from "../connection/page-session.ts";

interface Excerpt {
  text: string;
  note?: string;
  /** Those of the whole page. */
  definitions?: Definitions;
}

const LONGEST_SHOWN = 40_000;

function excerptOf(session: PageSession, subpath: string | undefined): Excerpt {
  const { phase, path, failure } = session.state;
  if (phase === "opening") return { text: "" };
  if (phase === "missing") return { text: "", note: `${path} is missing.` };
  if (phase === "unreadable") return { text: "", note: failure?.message };
  if (phase !== "page") return { text: "", note: `${path} is not a page. Open it to see it.` };
  const text = partOf(session.text(), subpath);
  if (text === undefined) return { text: "", note: `${path} has no “${subpath?.slice(1)}”.` };
  if (text.length <= LONGEST_SHOWN) return { text };
  const cut = lineStart(text, LONGEST_SHOWN) || LONGEST_SHOWN;
  return { text: text.slice(0, cut), note: "The page goes on. Open it to see the rest." };
}

/** Tells what a page, or a part of it, holds, and again whenever that changes. */
export function followExcerpt(
  path: DocumentPath,
  subpath: string | undefined,
  show: (excerpt: Excerpt) => void,
): () => void {
  const { session, disconnect } = connectSession(path);
  let shown: Excerpt = { text: "" };
  session.listen(() => {
    const { text, note } = excerptOf(session, subpath);
    if (text === shown.text && note === shown.note) return;
    shown = { text, note };
    show({ text, note, definitions: text.includes("]") ? readDefinitions(session.text().split("\n")) : undefined });
  });
  return disconnect;
}
