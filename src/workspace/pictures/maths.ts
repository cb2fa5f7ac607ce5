import type { Picture } from "../../model/board/content/insets.ts";
import { CARD_TEXT } from "../../model/board/content/layout.ts";

/** A formula's type in a card, as `markdown.css` sets it. */
const EM = 1.12 * CARD_TEXT.size;

/** The room that KaTeX's formula takes. Its struts give the height; only a browser knows the width, so that is estimated. */
export async function measureMaths(tex: string, displayMode: boolean): Promise<Picture> {
  const { default: katex } = await import("katex");
  const html = katex.renderToString(tex, { displayMode, output: "html", strict: false, maxSize: 50 });
  let [above, below] = [0, 0];
  for (const [, height, shift = "0"] of html.matchAll(
    /\bstrut" style="height:([\d.]+)em;(?:vertical-align:(-?[\d.]+)em)?/g,
  )) {
    above = Math.max(above, Number(height) + Number(shift));
    below = Math.max(below, -Number(shift));
  }
  const rows = tex.split("\\\\").length;
  const letters = html.replace(/<[^>]*>|\u200b/g, "").replace(/&\w+;/g, "x").length;
  const gaps = [...html.matchAll(/(?:margin-right|arraycolsep" style="width):([\d.]+)em/g)];
  const ems = 0.62 * letters + gaps.reduce((sum, [, gap]) => sum + Number(gap), 0);
  // Rows share the letters, though seldom evenly.
  const width = EM * (ems / Math.max(1, rows * 0.7) + 0.3);
  return { width, height: EM * (above + below) + 2, depth: EM * below + 1 };
}
