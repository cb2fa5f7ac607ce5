import { toFailure } from "../../model/errors.ts";
import { element, untilAborted } from "./dom.ts";

interface Drawn {
  url: string;
  width: number;
  height: number;
}

const MOST_REMEMBERED = 50;
const remembered = new Map<string, Drawn>();

const isDark = () => document.documentElement.dataset.theme === "dark";

async function draw(source: string, dark: boolean): Promise<Drawn> {
  const { render } = await import("mermaid");
  const config = { theme: dark ? "dark" : "neutral", securityLevel: "strict" } as const;
  const { svg, width, height } = await render("diagram", source, { config });
  return { url: `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`, width, height };
}

/**
 * Replaces a Mermaid source with its diagram. The SVG is shown as an image, in which browsers run no script and fetch
 * nothing, whatever the source asks for (A5).
 */
export function renderDiagram(host: HTMLElement, source: string, signal: AbortSignal): void {
  if (import.meta.env.MODE === "embed") return;

  async function show(): Promise<void> {
    const dark = isDark();
    const key = `${dark}\0${source}`;
    try {
      const drawn = remembered.get(key) ?? (await draw(source, dark));
      if (remembered.size >= MOST_REMEMBERED) remembered.clear();
      remembered.set(key, drawn);
      if (dark !== isDark()) return;
      host.classList.add("md-diagram");
      host.replaceChildren(element("img", { src: drawn.url, width: drawn.width, height: drawn.height, alt: source }));
    } catch (error) {
      const cause = `This diagram cannot be drawn. ${toFailure(error).message}`;
      host.replaceChildren(element("code", {}, source), element("span", { className: "md-error" }, cause));
    }
  }

  const theme = new MutationObserver(show);
  theme.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  untilAborted(signal, () => theme.disconnect());
  show();
}
