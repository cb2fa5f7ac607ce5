import { toCanvas } from "html-to-image";
import { lineage, parentOf } from "./elements.ts";

/** Models scale a picture down to less than this. */
const LONGEST_SIDE = 2000;

/** Each element's style is copied by itself, at about a millisecond each. */
const MOST_ELEMENTS = 3000;

function fontRules(sheet: CSSStyleSheet | null): string[] {
  try {
    return [...(sheet?.cssRules ?? [])].flatMap((rule) =>
      rule instanceof CSSImportRule ? fontRules(rule.styleSheet) : rule instanceof CSSFontFaceRule ? rule.cssText : [],
    );
  } catch {
    // Another host's sheet cannot be read.
    return [];
  }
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
  const drawn = await toCanvas(element as HTMLElement, {
    width,
    height,
    pixelRatio: Math.min(2, LONGEST_SIDE / Math.max(width, height)),
    fontEmbedCSS: [...document.styleSheets].flatMap(fontRules).join("\n"),
    filter: (node) =>
      !(node instanceof HTMLScriptElement || node instanceof HTMLHeadElement || node instanceof Comment),
    onImageErrorHandler: () => {},
    style: {
      margin: "0",
      position: "relative",
      inset: "auto",
      transform: "none",
      translate: "none",
      boxSizing: "border-box",
      maxWidth: "none",
      ...(getComputedStyle(element).display === "inline" && { display: "block", lineHeight: "normal" }),
    },
  });

  // Only the colours behind it, without which light words would not show.
  const context = drawn.getContext("2d");
  if (!context) return undefined;
  context.globalCompositeOperation = "destination-over";
  for (const colour of [...lineage(parentOf(element)).map((each) => getComputedStyle(each).backgroundColor), "white"]) {
    context.fillStyle = colour;
    context.fillRect(0, 0, drawn.width, drawn.height);
  }
  return new Promise((resolve) => drawn.toBlob((blob) => resolve(blob ?? undefined)));
}
