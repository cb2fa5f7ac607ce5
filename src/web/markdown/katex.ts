import katex from "katex";
import "katex/dist/katex.min.css";

export function typeset(host: HTMLElement, tex: string, displayMode: boolean): void {
  // `trust` stays off: it would let a formula hold links and images.
  katex.render(tex, host, {
    displayMode,
    trust: false,
    throwOnError: false,
    strict: false,
    maxSize: 50,
    errorColor: "var(--color-danger)",
  });
}
