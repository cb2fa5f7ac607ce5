import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { withLineFeeds } from "../../../model/text.ts";
import { transport } from "../../connection/transport.ts";
import { fitMarkdown, fitPlain, isInCell } from "./fit-paste.ts";
import { insertLater } from "./later.ts";
import { nodeAt, VERBATIM } from "./typing/context.ts";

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

const LITERAL_SPANS = ["InlineCode", "Maths", "Wikilink", "URL"];

/** Where marks would mean nothing, or break what they are in. */
function takesPlainText(state: EditorState): boolean {
  const { from } = state.selection.main;
  const span = nodeAt(state, from, ...LITERAL_SPANS);
  const isInSpan = span !== undefined && span.from < from && from < span.to;
  return (
    isInSpan || state.sliceDoc(Math.max(0, from - 2), from) === "](" || !!nodeAt(state, from, ...VERBATIM, "CodeBlock")
  );
}

let converter: typeof import("./html-to-markdown.ts") | undefined;

function paste({ clipboardData }: ClipboardEvent, view: EditorView): boolean {
  const { state } = view;
  // The converter cannot be loaded while the daemon is down, and the words matter more than their form.
  const canConvert = converter || transport.status() === "online";
  if (!clipboardData || state.readOnly || !canConvert || takesPlainText(state)) return false;
  const plain = withLineFeeds(clipboardData.getData("text/plain"));
  const body = richContentOf(clipboardData, plain);
  if (!body || (isInCell(state) && body.querySelector("table, pre"))) return false;
  const convert = (loaded: NonNullable<typeof converter>) => {
    converter = loaded;
    const markdown = loaded.htmlToMarkdown(body) || plain.trim();
    // HTML has no spaces at its ends, but the words that were copied may.
    const [, before = "", after = ""] = (!markdown.includes("\n") && /^( ?).*?( ?)$/.exec(plain)) || [];
    return fitMarkdown(before + markdown + after, state);
  };
  const insert = (text: string) =>
    view.dispatch(state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true });
  if (converter) insert(convert(converter));
  else {
    insert("");
    void insertLater(
      view,
      state.selection.main.from,
      import("./html-to-markdown.ts").then(convert, () => plain),
    );
  }
  return true;
}

/** Pasted rich text becomes Markdown. With Shift the browser hands over plain text only. */
export const richPaste = [EditorView.domEventHandlers({ paste }), EditorView.clipboardInputFilter.of(fitPlain)];
