import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { withLineFeeds } from "../../../model/text.ts";
import { insertLater } from "./later.ts";
import { continuing, nodeAt, VERBATIM } from "./typing/context.ts";
import { headOf, readRow } from "./typing/list.ts";

/** Code editors and terminals colour plain text with `div` and `span`, which is nothing to convert. */
const FORMATTING =
  "h1, h2, h3, h4, h5, h6, a[href], ul, ol, table, blockquote, hr, img, b, strong, i, em, s, del, mark, code, pre";

/** The clipboard's HTML, if it says more than its plain text. */
function richContentOf(clipboard: DataTransfer, plain: string): HTMLElement | undefined {
  const html = clipboard.getData("text/html");
  if (!html || clipboard.types.includes("vscode-editor-data") || /^\S+:\/\/\S+$/.test(plain.trim())) return undefined;
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const isScrapOfCode = !plain.trim().includes("\n") && body.querySelector("pre");
  return !isScrapOfCode && body.querySelector(FORMATTING) ? body : undefined;
}

const STARTS_BLOCK = /^(#{1,6} |[-*+] |\d+\. |> |```|\| |---)/;

/** Fits Markdown into the cell, item, quote or line that it lands in. */
function fitted(state: EditorState, at: number, markdown: string): string {
  if (nodeAt(state, at, "Table")) return markdown.replace(/(?<!\\)\|/g, "\\|").replace(/ *\n+/g, "<br>");
  const line = state.doc.lineAt(at);
  const head = headOf(readRow(state, line));
  const lastBlock = markdown.slice(markdown.lastIndexOf("\n\n") + 1).trimStart();
  const before = at > line.from + head.length && STARTS_BLOCK.test(markdown) ? "\n\n" : "";
  const after = at < line.to && (STARTS_BLOCK.test(lastBlock) || markdown.endsWith("```")) ? "\n\n" : "";
  return (before + markdown + after).replaceAll("\n", `\n${continuing(head)}`);
}

/** Pasted rich text becomes Markdown. With Shift the browser hands over plain text only. */
export const richPaste = EditorView.domEventHandlers({
  paste({ clipboardData }, view) {
    const { from, to } = view.state.selection.main;
    if (!clipboardData || view.state.readOnly || nodeAt(view.state, from, ...VERBATIM, "InlineCode")) return false;
    const plain = withLineFeeds(clipboardData.getData("text/plain"));
    const body = richContentOf(clipboardData, plain);
    if (!body) return false;
    view.dispatch({ changes: { from, to }, userEvent: "input.paste" });
    const { state } = view;
    const converted = import("./html-to-markdown.ts").then(({ htmlToMarkdown }) => htmlToMarkdown(body) || plain);
    // The converter cannot be loaded while the daemon is down, and the words matter more than their form.
    void insertLater(
      view,
      from,
      converted.then(
        (markdown) => fitted(state, from, markdown),
        () => plain,
      ),
    );
    return true;
  },
});
