import { textUrl } from "../urls.ts";
import { Copier, XHTML } from "./copy.ts";
import { lineage, parentOf, sourceOf } from "./elements.ts";
import { fontRules } from "./embed.ts";

/** Models scale a picture down to less than this. */
const LONGEST_SIDE = 2000;

/** Each element's style is read by itself, at about a millisecond each. */
const MOST_ELEMENTS = 3000;

/** Light words and dark ones both show on it. */
const FOR_A_PICTURE = "linear-gradient(gray, gray)";

/** The colours and gradients behind an element, without which light words would not show. A picture there is not given. */
function backdropOf(element: Element): HTMLElement[] {
  const own = element.getBoundingClientRect();
  const layer = (style: Partial<CSSStyleDeclaration>) => {
    const made = document.createElementNS(XHTML, "div");
    Object.assign(made.style, { position: "absolute", inset: "0", zIndex: "-1", ...style });
    return made;
  };
  const { colorScheme } = getComputedStyle(document.documentElement);
  const isDark =
    colorScheme.includes("dark") &&
    (!colorScheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  const layers = lineage(parentOf(element)).map((each) => {
    const { backgroundColor, backgroundImage, backgroundClip } = getComputedStyle(each);
    const { x, y, width, height } = each.getBoundingClientRect();
    if (backgroundClip === "text") return layer({});
    if (/url\(|paint\(/.test(backgroundImage)) return layer({ backgroundImage: FOR_A_PICTURE });
    const place = { backgroundPosition: `${x - own.x}px ${y - own.y}px`, backgroundSize: `${width}px ${height}px` };
    return layer({ backgroundColor, backgroundImage, ...place });
  });
  return [layer({ backgroundColor: "Canvas", colorScheme: isDark ? "dark" : "light" }), ...layers.reverse()];
}

/** Drawn from a copy of the element alone, so nothing that lies behind, beside or over it can be in the picture (P1). */
export async function pictureOf(element: Element): Promise<Blob | undefined> {
  // A part of a drawing cannot be drawn without the rest.
  if (element instanceof SVGElement && element.ownerSVGElement) return undefined;
  if (element.querySelectorAll("*").length > MOST_ELEMENTS) return undefined;
  const { width, height } =
    element instanceof HTMLElement
      ? { width: element.offsetWidth, height: element.offsetHeight }
      : element.getBoundingClientRect();
  const copier = new Copier(sourceOf(element));
  const copy = copier.copy(element);
  Object.assign(copy.style, {
    // Its size is rounded, and a word must not wrap for that.
    width: `${width + 0.5}px`,
    height: `${height}px`,
    margin: "0",
    position: "relative",
    inset: "auto",
    transform: "none",
    translate: "none",
    boxSizing: "border-box",
    maxWidth: "none",
    ...(getComputedStyle(element).display === "inline" && { display: "block", lineHeight: "normal" }),
  });
  const backdrop = backdropOf(element);
  const [{ css, definitions }, fonts] = await Promise.all([copier.finish(), fontRules()]);

  const xml = (nodes: Node[]) => nodes.map((node) => new XMLSerializer().serializeToString(node)).join("");
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">` +
    `<style>${xml([new Text(fonts + css)])}</style><defs>${xml(definitions)}</defs>` +
    `<foreignObject width="100%" height="100%">${xml([...backdrop, copy])}</foreignObject></svg>`;
  const image = Object.assign(new Image(), { src: textUrl("image/svg+xml", svg) });
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
