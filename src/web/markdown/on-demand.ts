import type { Parser } from "@lezer/common";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { toFailure } from "../../model/errors.ts";
import { drawDiagram } from "../../model/markdown/diagram.ts";
import { whenServed } from "../connection/transport.ts";
import { element } from "./dom.ts";

/** Hands a module to `use`: at once if it has loaded, so that nothing flickers, and else when it arrives. */
export function onDemand<Module>(load: () => Promise<Module>) {
  let loaded: Module | undefined;
  return (use: (module: Module) => void, fail: (error: unknown) => void = console.warn): void => {
    if (loaded) use(loaded);
    else
      whenServed(load).then((module) => {
        loaded = module;
        use(module);
      }, fail);
  };
}

export const withEmoji = onDemand(() => import("./emoji.ts"));

const LONGEST_HIGHLIGHTED = 100_000;

export async function parserFor(languageName: string): Promise<Parser | undefined> {
  if (import.meta.env.MODE === "embed") return undefined;
  const { languageNamed } = await whenServed(() => import("./languages.ts"));
  return (await languageNamed(languageName)?.load())?.language.parser;
}

export function tokensOf(source: string, parser: Parser): { text: string; className: string }[] {
  const tokens: ReturnType<typeof tokensOf> = [];
  const add = (text: string, className: string) => tokens.push({ text, className });
  highlightCode(source, parser.parse(source), classHighlighter, add, () => add("\n", ""));
  return tokens;
}

async function highlight(code: HTMLElement, languageName: string): Promise<void> {
  const parser = await parserFor(languageName);
  if (!parser) return;
  const pieces = document.createDocumentFragment();
  for (const { text, className } of tokensOf(code.textContent, parser))
    pieces.append(className ? element("span", { className }, text) : text);
  code.replaceChildren(pieces);
}

/** Colours the code that an element holds. If the language is unknown or fails to load, the code stays plain. */
export function highlightCodeIn(code: HTMLElement, languageName: string): void {
  if (import.meta.env.MODE === "embed" || code.textContent.length > LONGEST_HIGHLIGHTED) return;
  highlight(code, languageName).catch(console.warn);
}

const withKatex = import.meta.env.MODE === "embed" ? undefined : onDemand(() => import("./katex.ts"));

/** Shows a formula: as its source until KaTeX has loaded, and wherever KaTeX is left out. */
export function renderMaths(host: HTMLElement, tex: string, display: boolean): void {
  host.classList.add(display ? "md-maths-display" : "md-maths");
  host.textContent = tex;
  withKatex?.(({ typeset }) => {
    try {
      typeset(host, tex, display);
    } catch {
      // KaTeX shows its own parse errors; this is for the rest, such as nesting too deep for the stack.
      host.textContent = tex;
    }
  });
}

interface Drawn {
  src: string;
  width: number;
  height: number;
}

const MOST_REMEMBERED = 50;
const remembered = new Map<string, Drawn>();

async function draw(source: string): Promise<Drawn> {
  const { svg, width, height } = await whenServed(() => drawDiagram(source));
  const drawn = { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(source, drawn);
  return drawn;
}

/**
 * Replaces a Mermaid source with its diagram. The SVG is shown as an image, in which browsers run no script and fetch
 * nothing, whatever the source asks for (A5).
 */
export function renderDiagram(host: HTMLElement, source: string): void {
  if (import.meta.env.MODE === "embed") return;
  const show = (drawn: Drawn) => {
    host.classList.add("md-diagram");
    host.style.setProperty("--width", `${drawn.width}px`);
    host.replaceChildren(element("img", { ...drawn, alt: source, draggable: false }));
  };
  const explain = (error: unknown) =>
    host.append(
      element("span", { className: "md-error" }, `This diagram cannot be drawn. ${toFailure(error).message}`),
    );
  const known = remembered.get(source);
  if (known) show(known);
  else draw(source).then(show, explain);
}
