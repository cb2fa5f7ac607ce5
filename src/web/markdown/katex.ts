import katex from "katex";
import "katex/dist/katex.min.css";

export function typeset(host: HTMLElement, tex: string, displayMode: boolean): void {
  // `trust` stays off: it would let a formula hold links and images.
  katex.render(tex, host, {
    displayMode,
    trust: false,
    throwOnError: false,
    strict: false,
    // MathJax, which GitHub and Obsidian use, has these. Each formula is set by itself here, so a reference shows its label.
    macros: { "\\label": "\\@firstoftwo{}{#1}", "\\ref": "\\text{#1}", "\\eqref": "(\\text{#1})" },
    maxSize: 50,
    errorColor: "var(--color-danger)",
  });
}
