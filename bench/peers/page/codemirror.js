import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdown } from "@codemirror/lang-markdown";
import { defaultHighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap } from "@codemirror/view";

const plain = [
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ spellcheck: "true" }),
  EditorView.theme({ "&": { width: "44rem", height: "90vh", font: "16px / 1.65 sans-serif" } }),
];

window.show = (doc, isMarkdown) => {
  const language = isMarkdown ? [markdown(), syntaxHighlighting(defaultHighlightStyle)] : [];
  new EditorView({ parent: document.body, doc, extensions: [plain, language] });
};
