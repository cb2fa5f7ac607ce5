import type { Parser } from "@lezer/common";
import type { Span, Style } from "../../../model/board/content/block.ts";
import type { Measures } from "../../../model/board/content/lines.ts";
import { element } from "../../markdown/dom.ts";
import { parserFor, tokensOf } from "../../markdown/on-demand.ts";
import "../../markdown/markdown.css";

/** As the style sheet has it, in today's theme. */
function colorOf(className: string): string | undefined {
  const probe = document.body.appendChild(element("span", { className }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color === getComputedStyle(document.body).color ? undefined : color;
}

/** Colours code as the screen does. Languages load on demand, so `draw` is run once to learn which are needed. */
export async function codeColors(draw: (colored: Measures["colored"]) => unknown): Promise<Measures["colored"]> {
  const parsers = new Map<string, Parser | undefined>();
  draw((_, language) => void parsers.set(language, undefined));
  for (const language of parsers.keys()) parsers.set(language, await parserFor(language).catch(() => undefined));
  const styles = new Map<string, Style>([["", {}]]);
  return (code, language) => {
    const parser = parsers.get(language);
    return (
      parser &&
      tokensOf(code, parser).map(({ text, className }): Span => {
        const style = styles.get(className) ?? { color: colorOf(className) };
        styles.set(className, style);
        return { text, style };
      })
    );
  };
}
