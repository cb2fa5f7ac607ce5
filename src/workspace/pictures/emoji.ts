import { type GlyphWidth, textWidth } from "../../model/board/text-layout.ts";
import type { Shape } from "../../model/paint/shape.ts";
import { EMOJI, EMOJI_FAMILY } from "./fonts.ts";

/** The font has one colour, and these differ in nothing else. */
const COLORS = Object.entries({
  "#d93025": "🔴🟥❤",
  "#ee7c22": "🟠🟧🧡",
  "#d9a800": "🟡🟨💛",
  "#188038": "🟢🟩💚",
  "#1a73e8": "🔵🟦💙",
  "#8e5cd9": "🟣🟪💜",
});

const AROUND_EMOJI = new RegExp(`(${EMOJI.source})`, "v");

/** Gives each emoji a shape of its own, in its own font. resvg loses the rest of a line that it must find one for. */
export function withEmojiApart(shapes: Shape[], glyphWidth: GlyphWidth): Shape[] {
  return shapes.flatMap((shape): Shape | Shape[] => {
    const parts = shape.type === "text" ? shape.text.split(AROUND_EMOJI) : [];
    if (shape.type !== "text" || parts.length < 2) return shape;
    const widthOf = (text: string) => textWidth(text, shape, glyphWidth);
    let x = shape.x - widthOf(shape.text) * { start: 0, middle: 0.5, end: 1 }[shape.align ?? "start"];
    return parts.flatMap((text, at): Shape | Shape[] => {
      const part = { ...shape, text, x, align: undefined, length: undefined };
      x += widthOf(text);
      if (at % 2 === 0) return text ? part : [];
      const [fill = shape.fill] = COLORS.find(([, emoji]) => [...emoji].includes([...text][0] ?? "")) ?? [];
      return { ...part, fill, family: EMOJI_FAMILY };
    });
  });
}
