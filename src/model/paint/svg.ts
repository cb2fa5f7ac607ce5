import type { Box } from "../board/geometry.ts";
import { MONO_FONTS, SANS_FONTS } from "../board/text-layout.ts";
import type { Shape } from "./shape.ts";

interface SvgOptions {
  box: Box;
  background?: string;
  /** An image with no URL is drawn as a dashed box. */
  imageUrl(source: string): string | undefined;
}

type Attributes = Record<string, string | number | undefined>;

/** XML has no way to write most control characters or a lone surrogate, and one would spoil the whole picture. */
const escapeXml = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function element(name: string, attributes: Attributes, content = ""): string {
  let written = "";
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    written += ` ${key}="${typeof value === "number" ? Math.round(value * 100) / 100 : escapeXml(String(value))}"`;
  }
  return content ? `<${name}${written}>${content}</${name}>` : `<${name}${written}/>`;
}

/** A colour comes from a file, and `url(…)` would make a viewer fetch it (A5). */
const safeColor = (color: string | undefined) =>
  color !== undefined && /^(#?\w+|(rgb|hsl)a?\([\d\s.,%/]*\))$/.test(color) ? color : undefined;

/** A nested SVG shows nothing beyond its own box. */
const clipped = (content: string, clip?: Box): string =>
  clip ? element("svg", { ...clip, viewBox: `${clip.x} ${clip.y} ${clip.width} ${clip.height}` }, content) : content;

function shapeElement(shape: Shape, place: number, imageUrl: SvgOptions["imageUrl"]): string {
  const { rotate } = shape;
  const paint: Attributes = {
    fill: safeColor(shape.fill) ?? "none",
    stroke: safeColor(shape.stroke),
    "stroke-width": shape.strokeWidth,
    "stroke-dasharray": shape.dash?.join(" "),
    opacity: shape.opacity,
    transform: rotate && `rotate(${(rotate.angle * 180) / Math.PI} ${rotate.x} ${rotate.y})`,
  };
  if (shape.type === "path") return element("path", { d: shape.d, ...paint });
  if (shape.type === "curve") {
    const [start, ...rest] = [shape.start, shape.startControl, shape.endControl, shape.end].map(
      ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`,
    );
    return element("path", { d: `M${start}C${rest.join(" ")}`, ...paint });
  }
  if (shape.type === "text") {
    const font = {
      "font-size": shape.size,
      "font-weight": shape.bold ? 600 : undefined,
      "font-style": shape.italic ? "italic" : undefined,
      "font-family": shape.family ?? (shape.mono ? MONO_FONTS : undefined),
      "text-anchor": shape.align,
      // Chromium heeds it on the text alone.
      "xml:space": /^ | {2}| $/.test(shape.text) ? "preserve" : undefined,
      textLength: shape.length,
      lengthAdjust: shape.length && "spacingAndGlyphs",
    };
    return element("text", { x: shape.x, y: shape.y, ...font, ...paint }, escapeXml(shape.text));
  }
  const { x, y, width, height } = shape;
  if (shape.type === "box") return element("rect", { x, y, width, height, rx: shape.radius || undefined, ...paint });
  if (shape.type === "ellipse") {
    return element("ellipse", { cx: x + width / 2, cy: y + height / 2, rx: width / 2, ry: height / 2, ...paint });
  }
  const href = imageUrl(shape.source);
  if (href && shape.repeats && shape.clip) {
    const tile = element("image", { width, height, href, preserveAspectRatio: "none" });
    const pattern = element("pattern", { id: `p${place}`, patternUnits: "userSpaceOnUse", x, y, width, height }, tile);
    return pattern + element("rect", { ...shape.clip, fill: `url(#p${place})` });
  }
  if (href) return element("image", { x, y, width, height, href, ...paint });
  return element("rect", { x, y, width, height, ...paint, stroke: "#999999", "stroke-dasharray": "6 4" });
}

export function paintSvg(shapes: readonly Shape[], { box, background, imageUrl }: SvgOptions): string {
  const { x, y, width, height } = box;
  const backdrop: Shape[] = background ? [{ type: "box", x, y, width, height, fill: background }] : [];
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    viewBox: `${x} ${y} ${width} ${height}`,
    width,
    height,
    "font-family": SANS_FONTS,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  };
  return element(
    "svg",
    root,
    [...backdrop, ...shapes]
      .map((shape, place) => clipped(shapeElement(shape, place, imageUrl), shape.clip))
      .join("\n"),
  );
}
