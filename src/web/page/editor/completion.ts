import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
} from "@codemirror/autocomplete";
import { type DocumentPath, fileName, folderOf } from "../../../model/document.ts";
import { documentName } from "../../../model/kinds.ts";
import { headingsOf } from "../../../model/page/outline.ts";
import { readPage } from "../../connection/pages.ts";
import { resolveTarget, transport } from "../../connection/transport.ts";
import { lookOf } from "../../kinds.ts";
import { documentPath } from "./document.ts";

const MOST_OFFERED = 30;

/** How a wikilink names a file: pages go without their ending. */
export const wikilinkName = (path: DocumentPath): string =>
  lookOf(path).isMarkdown ? documentName(path) : fileName(path);

const option = (label: string, inserted: string, detail?: string): Completion => ({
  label,
  detail,
  apply(view, _completion, from, to) {
    const end = view.state.sliceDoc(to, to + 2) === "]]" ? to + 2 : to;
    view.dispatch(insertCompletionText(view.state, `${inserted}]]`, from, end));
  },
});

async function fileOptions(query: string, documentsOnly: boolean): Promise<Completion[]> {
  const entries = await transport.request("tree.find", { query, limit: MOST_OFFERED, documentsOnly });
  return entries.map(({ path, name }) => {
    const folder = folderOf(path);
    const hasTwin = folder !== "" && entries.some((other) => other.name === name && other.path !== path);
    return option(wikilinkName(path), (hasTwin ? `${folder}/` : "") + wikilinkName(path), folder);
  });
}

async function textOfTarget(context: CompletionContext, target: string): Promise<string> {
  if (target === "") return context.state.doc.toString();
  const from = context.state.facet(documentPath);
  const reference = await resolveTarget(from, target, "wikilink");
  return reference?.state === "ready" ? ((await readPage(reference.path))?.plain ?? "") : "";
}

async function completeWikilink(context: CompletionContext): Promise<CompletionResult | null> {
  const typed = context.matchBefore(/!?\[\[[^[\]|]*/);
  if (!typed || transport.status() !== "online") return null;
  const inner = typed.text.slice(typed.text.indexOf("[[") + 2);
  const hash = inner.indexOf("#");
  if (hash < 0) {
    const options = await fileOptions(inner, !typed.text.startsWith("!"));
    return { from: context.pos - inner.length, options, filter: false };
  }
  const headings = headingsOf(await textOfTarget(context, inner.slice(0, hash)));
  const options = headings.map(({ text }) => option(text, text.replace(/[[\]|]/g, "")));
  return { from: context.pos - inner.length + hash + 1, options, validFor: /^[^[\]|]*$/ };
}

export const wikilinkCompletion = autocompletion({ override: [completeWikilink], icons: false });
