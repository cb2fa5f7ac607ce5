import { toFailure } from "../../model/errors.ts";
import { element } from "./dom.ts";

interface Drawn {
  src: string;
  width: number;
  height: number;
}

const MOST_REMEMBERED = 50;
const remembered = new Map<string, Drawn>();

async function draw(source: string): Promise<Drawn> {
  const { render } = await import("mermaid");
  const { svg, width, height } = await render("diagram", source, {
    config: { theme: "neutral", securityLevel: "strict" },
  });
  const drawn = { src: `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`, width, height };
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
