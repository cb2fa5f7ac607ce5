import { element } from "./dom.ts";

const LONGEST_HIGHLIGHTED = 100_000;

async function highlight(code: HTMLElement, languageName: string): Promise<void> {
  const [{ languageNamed }, { classHighlighter, highlightCode }] = await Promise.all([
    import("./languages.ts"),
    import("@lezer/highlight"),
  ]);
  const support = await languageNamed(languageName)?.load();
  if (!support) return;
  const source = code.textContent;
  const pieces = document.createDocumentFragment();
  highlightCode(
    source,
    support.language.parser.parse(source),
    classHighlighter,
    (text, className) => pieces.append(className ? element("span", { className }, text) : text),
    () => pieces.append("\n"),
  );
  code.replaceChildren(pieces);
}

/** Colours the code that an element holds. If the language is unknown or fails to load, the code stays plain. */
export function highlightCodeIn(code: HTMLElement, languageName: string): void {
  if (import.meta.env.MODE === "embed" || code.textContent.length > LONGEST_HIGHLIGHTED) return;
  highlight(code, languageName).catch(console.warn);
}
