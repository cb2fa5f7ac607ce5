import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { deleteMarkupBackward, insertNewlineContinueMarkupCommand, pasteURLAsLink } from "@codemirror/lang-markdown";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { DocumentPath } from "../../../model/document.ts";
import { withLineFeeds } from "../../../model/text.ts";
import { attachments } from "./attachments.ts";
import { wikilinkCompletion } from "./completion.ts";
import { documentPath } from "./document.ts";
import { FORMATS } from "./formatting.ts";
import { pageLanguage } from "./language.ts";
import "../../markdown/markdown.css";
import "./editor.css";

/** What every editor has, whatever its language. */
export const textSetup = (label: string): Extension => [
  history(),
  syntaxHighlighting(classHighlighter),
  // Offsets must be those of the session's text, so nothing but LF may count as a line break.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of(withLineFeeds),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  // On a Mac, the key that redoes a selection is the queue's.
  keymap.of([...defaultKeymap, ...historyKeymap.filter(({ key }) => key !== "Alt-u")]),
];

/** What writing Markdown adds, in a page or on a card. */
export const markdownSetup = (path: DocumentPath): Extension => [
  pageLanguage,
  documentPath.of(path),
  indentUnit.of("    "),
  wikilinkCompletion,
  attachments,
  pasteURLAsLink,
  EditorView.contentAttributes.of({ spellcheck: "true" }),
  Prec.high(
    keymap.of([
      { key: "Enter", run: insertNewlineContinueMarkupCommand({ nonTightLists: false }) },
      { key: "Backspace", run: deleteMarkupBackward },
      ...FORMATS.map(({ shortcut, run }) => ({
        key: shortcut.replaceAll("+", "-").replace(/.$/, (key) => key.toLowerCase()),
        run,
      })),
      indentWithTab,
    ]),
  ),
];
