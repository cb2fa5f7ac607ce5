import { toggleTask } from "../../model/page/syntax.ts";
import { highlightCodeIn } from "./code.ts";
import type { RenderContext } from "./context.ts";
import { renderDiagram } from "./diagram.ts";
import { renderEmbed } from "./embed.ts";
import { markdownToHtml } from "./html.ts";
import { activateLink, spellingOf } from "./links.ts";
import { renderMaths } from "./maths.ts";
import "./markdown.css";

/** The one Markdown renderer. Text shows at once; what needs a file or a library follows when that arrives. */
export function renderMarkdown(host: HTMLElement, text: string, context: RenderContext): void {
  host.classList.add("md");
  host.innerHTML = markdownToHtml(text);
  // All are found before any is filled, since filling adds content that belongs to other documents.
  const places = host.querySelectorAll<HTMLElement>("[data-link], [data-embed], [data-maths], [data-language], input");
  for (const place of places) {
    const { link, embed, label = "", maths, language, line } = place.dataset;
    const source = place.textContent;
    if (place instanceof HTMLAnchorElement) activateLink(place, link ?? "", spellingOf(place), context);
    else if (embed !== undefined) renderEmbed(place, { address: embed, as: spellingOf(place), label }, context);
    else if (maths) renderMaths(place, source, maths === "display");
    else if (language === "mermaid") renderDiagram(place.parentElement ?? place, source);
    else if (language) highlightCodeIn(place, language);
    else if (place instanceof HTMLInputElement) {
      place.disabled = !context.onToggleTask;
      place.onchange = () => context.onToggleTask?.(toggleTask(text, Number(line)));
    }
  }
}
