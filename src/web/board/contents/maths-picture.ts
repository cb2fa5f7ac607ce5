import type { Picture } from "../../../model/board/content/insets.ts";
import { CARD_TEXT } from "../../../model/board/content/layout.ts";
import { whenServed } from "../../connection/transport.ts";
import { element } from "../../markdown/dom.ts";
import { contextOf } from "../paint-canvas.ts";

const SHARPNESS = 3;

async function loaded(svg: SVGElement, color: string): Promise<HTMLImageElement> {
  const { width, height } = svg.getBoundingClientRect();
  const copy = svg.cloneNode(true) as SVGElement;
  for (const [name, value] of Object.entries({ width, height, fill: color })) copy.setAttribute(name, String(value));
  copy.removeAttribute("style");
  const image = element("img", {
    src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`,
  });
  await image.decode();
  return image;
}

/** KaTeX builds a formula of letters, borders and small SVGs. Each is drawn where the browser has put it. */
async function trace(node: Element, context: CanvasRenderingContext2D): Promise<void> {
  const style = getComputedStyle(node);
  const box = node.getBoundingClientRect();
  if (node.classList.contains("katex-mathml")) return;
  if (node instanceof SVGElement) return context.drawImage(await loaded(node, style.color), box.x, box.y);
  context.save();
  if (style.overflowX === "hidden") {
    context.beginPath();
    context.rect(box.x, box.y, box.width, box.height);
    context.clip();
  }
  context.fillStyle = style.backgroundColor;
  context.fillRect(box.x, box.y, box.width, box.height);
  context.fillStyle = style.color;
  const [top = 0, right = 0, bottom = 0, left = 0] = ["top", "right", "bottom", "left"].map((side) =>
    Number.parseFloat(style.getPropertyValue(`border-${side}-width`)),
  );
  context.fillRect(box.x, box.y, box.width, top);
  context.fillRect(box.right - right, box.y, right, box.height);
  context.fillRect(box.x, box.bottom - bottom, box.width, bottom);
  context.fillRect(box.x, box.y, left, box.height);
  context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  for (const child of node.childNodes) {
    if (child instanceof Element) await trace(child, context);
    if (!(child instanceof Text)) continue;
    const range = new Range();
    range.selectNode(child);
    const { x, y } = range.getBoundingClientRect();
    context.fillText(child.data, x, y + context.measureText(child.data).fontBoundingBoxAscent);
  }
  context.restore();
}

/** A formula as a card shows it, as a PNG in a data URL. */
export async function mathsPicture(tex: string, isDisplay: boolean, color: string): Promise<Picture> {
  const { typeset } = await whenServed(() => import("../../markdown/katex.ts"));
  const host = element("div", { className: "md" });
  host.style.cssText = `position:fixed;top:0;left:0;visibility:hidden;white-space:nowrap;font-size:${CARD_TEXT.size}px;line-height:1;color:${color}`;
  document.body.append(host);
  try {
    typeset(host, tex, isDisplay);
    const formula = host.querySelector<HTMLElement>(".katex-html");
    if (!formula) throw new Error("KaTeX could not read the formula.");
    formula.style.display = "inline-block";
    const onBaseline = formula.appendChild(element("span"));
    onBaseline.style.display = "inline-block";
    // A font starts to load when a layout first needs it.
    formula.getBoundingClientRect();
    await document.fonts.ready;
    const { x, y, width, height, bottom } = formula.getBoundingClientRect();
    const canvas = element("canvas", { width: Math.ceil(width * SHARPNESS), height: Math.ceil(height * SHARPNESS) });
    const context = contextOf(canvas);
    context.setTransform(SHARPNESS, 0, 0, SHARPNESS, -x * SHARPNESS, -y * SHARPNESS);
    await trace(formula, context);
    return {
      width,
      height,
      depth: bottom - onBaseline.getBoundingClientRect().bottom,
      source: canvas.toDataURL(),
      isThemed: true,
    };
  } finally {
    host.remove();
  }
}
