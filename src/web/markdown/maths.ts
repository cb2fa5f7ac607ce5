let loaded: typeof import("./katex.ts") | undefined;

/** Shows a formula: as its source until KaTeX has loaded, and wherever KaTeX is left out. */
export function renderMaths(host: HTMLElement, tex: string, display: boolean): void {
  host.classList.add(display ? "md-maths-display" : "md-maths");
  host.textContent = tex;
  if (import.meta.env.MODE === "embed") return;
  const typeset = () => {
    try {
      loaded?.typeset(host, tex, display);
    } catch {
      // KaTeX shows its own parse errors; this is for the rest, such as nesting too deep for the stack.
      host.textContent = tex;
    }
  };
  if (loaded) typeset();
  else
    import("./katex.ts").then((module) => {
      loaded = module;
      typeset();
    }, console.warn);
}
