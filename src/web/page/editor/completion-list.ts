import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
} from "@codemirror/autocomplete";
import { EditorView, tooltips } from "@codemirror/view";
import { type DocumentPath, fileName, folderOf } from "../../../model/document.ts";
import { headingsOf } from "../../../model/page/outline.ts";
import { readPage } from "../../connection/pages.ts";
import { shortPath, useProject } from "../../connection/project.ts";
import { resolveTarget, transport } from "../../connection/transport.ts";
import { popupHost } from "../../ui/popup.ts";
import { documentPath } from "./document.ts";

export { completionStatus, startCompletion } from "@codemirror/autocomplete";

const MOST_OFFERED = 30;

const option = (label: string, inserted: string, detail?: string): Completion => ({
  label,
  detail,
  apply(view, _completion, from, to) {
    const end = view.state.sliceDoc(to, to + 2) === "]]" ? to + 2 : to;
    view.dispatch(insertCompletionText(view.state, `${inserted}]]`, from, end));
  },
});

async function fileOptions(from: DocumentPath, query: string, documentsOnly: boolean): Promise<Completion[]> {
  const entries = await transport.request("tree.find", { query, limit: MOST_OFFERED, documentsOnly });
  const paths = entries.map(({ path }) => path);
  const names = await transport.request("wikilink.names", { from, paths });
  const { roots } = useProject.getState();
  return paths.flatMap((path, index) => {
    const name = names[index];
    return name ? option(fileName(name), name, folderOf(shortPath(path, roots))) : [];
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
    const options = await fileOptions(context.state.facet(documentPath), inner, !typed.text.startsWith("!"));
    return { from: context.pos - inner.length, options, filter: false };
  }
  const headings = headingsOf(await textOfTarget(context, inner.slice(0, hash)));
  const options = headings.map(({ text }) => option(text, text.replace(/[[\]|]/g, "")));
  return { from: context.pos - inner.length + hash + 1, options, validFor: /^[^[\]|]*$/ };
}

const look = EditorView.theme({
  ".cm-tooltip": {
    border: "1px solid var(--color-line)",
    borderRadius: "8px",
    background: "var(--color-raised)",
    boxShadow: "var(--shadow-float)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    maxHeight: "16em",
    minWidth: "16em",
    padding: "4px",
    font: "13px var(--font-sans)",
    "& > li": { padding: "5px 8px", borderRadius: "6px" },
    "& > li[aria-selected]": { background: "var(--color-hover)", color: "inherit" },
  },
  ".cm-completionDetail": { color: "var(--color-faint)", fontStyle: "normal" },
});

export const wikilinkList = [
  autocompletion({ override: [completeWikilink], icons: false, activateOnTyping: false }),
  // Inside the editor, a card would cut the list off.
  tooltips({ parent: popupHost() }),
  look,
];
