import { boxOf } from "./geometry.ts";
import { type Card, fieldsOf } from "./types.ts";

/** A frame's JSON Canvas `background` as an image card of the same id and box, so that it passes the same gates. */
export function backgroundOf(frame: Card): Card | undefined {
  const source = frame.type === "group" && fieldsOf(frame).background;
  if (typeof source !== "string" || !source) return undefined;
  const image = { id: frame.id, media: "image" as const, ...boxOf(frame) };
  return /^https?:\/\//i.test(source)
    ? { ...image, type: "link", url: source }
    : { ...image, type: "file", file: source };
}
