import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pasteURLAsLink } from "@codemirror/lang-markdown";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import { type Command, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { DocumentPath } from "../../../model/document.ts";
import { indentUnitOf } from "../../../model/page/indentation.ts";
import { withLineFeeds } from "../../../model/text.ts";
import { attachments } from "./attachments.ts";
import { wikilinkCompletion } from "./completion.ts";
import { documentPath } from "./document.ts";
import { FORMATS } from "./formatting.ts";
import { pageLanguage } from "./language.ts";
import { laterInsertions, noteClosing } from "./later.ts";
import { richPaste } from "./rich-paste.ts";
import { fenceClosing } from "./typing/fences.ts";
import { TYPING_KEYS } from "./typing/keys.ts";
import { keepCounting } from "./typing/lists.ts";
import "../../markdown/markdown.css";
import "./editor.css";

// CodeMirror tells Shift by the letter's case, which Caps Lock turns round: Mod+Shift+Z would undo. This comes before
// all of its keymaps, also that of Find's field.
globalThis.addEventListener?.(
  "keydown",
  (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if ((ctrlKey || metaKey || altKey) && /^[a-z]$/i.test(key))
      Object.defineProperty(event, "key", { value: shiftKey ? key.toUpperCase() : key.toLowerCase() });
  },
  true,
);

/** What every editor has, whatever its language. */
export const textSetup = (label: string): Extension => [
  history(),
  noteClosing,
  syntaxHighlighting(classHighlighter),
  // Offsets must be those of the session's text, so nothing but LF may count as a line break.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of(withLineFeeds),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  // On a Mac, the key that redoes a selection is the queue's.
  keymap.of([...defaultKeymap, ...historyKeymap.filter(({ key }) => key !== "Alt-u")]),
];

/** With a selection, Tab indents its lines. At a caret, it types one level, as the file writes that. */
const tab: Command = (view) => {
  const { state } = view;
  if (state.readOnly || !state.selection.main.empty) return indentMore(view);
  view.dispatch(state.replaceSelection(state.facet(indentUnit)), { scrollIntoView: true, userEvent: "input" });
  return true;
};

/** What writing code adds. Nothing reformats a line that the person has not asked to indent. */
export const codeSetup = (path: DocumentPath, text: string): Extension => [
  lineNumbers(),
  bracketMatching(),
  indentUnit.of(indentUnitOf(path, text)),
  keymap.of([{ key: "Tab", run: tab, shift: indentLess }]),
];

/** What writing Markdown adds, in a page or on a card. */
export const markdownSetup = (path: DocumentPath): Extension => [
  pageLanguage,
  documentPath.of(path),
  indentUnit.of("    "),
  wikilinkCompletion,
  laterInsertions,
  attachments,
  pasteURLAsLink,
  richPaste,
  fenceClosing,
  keepCounting,
  EditorView.contentAttributes.of({ spellcheck: "true" }),
  Prec.high(
    keymap.of([
      ...Object.entries(TYPING_KEYS).map(([key, run]) => ({ key, run })),
      ...FORMATS.map(({ shortcut, run }) => ({
        key: shortcut.replaceAll("+", "-").replace(/.$/, (key) => key.toLowerCase()),
        run,
      })),
    ]),
  ),
];
