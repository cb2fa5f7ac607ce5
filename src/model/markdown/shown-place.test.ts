import { expect, test } from "vitest";
import { placeInSource } from "./shown-place.ts";

// `‸` is the place, and `¦` parts the rendered texts.
test.each([
  ["`<div>` a div ‸here, a here", "<div>¦ a div ‸here, a here"],
  ["Vec<T> ‸list T list", "Vec¦<T>¦ ‸list T list"],
  ['<p align="center">‸center</p>', "‸center"],
  ["a &amp; ‸amp", "a & ‸amp"],
  ["a &amp;‸ b", "a &‸ b"],
  ["<b>end.‸</b> next", "end.‸"],
  ["![logo](logo.png) ‸logo", " ‸logo"],
  ["[[plan|‸plan]]", "‸plan"],
  ["[a](b) ‸b", "a¦ ‸b"],
  ["$x$ costs $5, ‸x", " costs $5, ‸x"],
  ["[!faq]- \n- [x] ‸x Faq2", "Faq¦‸x Faq2"],
  ["```html\n<p>‸html</p>\n```", "<p>‸html</p>\n"],
  ["a <!-- b > c --> %%c%% ‸c", "a   ‸c"],
  ["\\<b> **bo‸ld** b", "<b> ¦bo‸ld"],
])("%j is found from %j", (source, shown) => {
  const texts = shown.split("¦");
  const plain = (text: string) => text.replace("‸", "");
  expect(placeInSource(plain(source), texts.map(plain), texts.at(-1)?.indexOf("‸") ?? 0)).toBe(source.indexOf("‸"));
});
