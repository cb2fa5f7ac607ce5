import createPurifier from "dompurify";
import { SHOWN_TAGS } from "../../model/markdown/html-tags.ts";

/** No `style`, `class`, `id` or `data-`: with those, a page could pose as a part of the app. */
const AUTHORS_ATTRIBUTES = new Set([
  ..."align alt colspan dir height lang media open reversed rowspan span start title type valign value width".split(
    " ",
  ),
  ..."href src srcset".split(" "),
]);
const OUR_ATTRIBUTES = ["checked", "class", "tabindex"];

const purifier = createPurifier();

purifier.addHook("uponSanitizeAttribute", (node, attribute) => {
  const { attrName } = attribute;
  if (node.hasAttribute("data-authored") && attrName !== "data-authored" && !AUTHORS_ATTRIBUTES.has(attrName))
    attribute.keepAttr = false;
});

/** `300` or `50%`, as a length in CSS. */
const lengthOf = (written: string | null): string | undefined =>
  written?.match(/^\d{1,4}%$/)?.[0] ?? written?.match(/^(\d{1,4})(px)?$/)?.[1]?.concat("px");

/** The marked place of a picture or a player, as Markdown's own `![](…)` leaves one. */
function placeFor(media: Element, address: string): HTMLElement {
  const place = media.ownerDocument.createElement("span");
  Object.assign(place.dataset, { embed: address.trim(), as: "url", label: media.getAttribute("alt") ?? "" });
  for (const name of ["align", "title"]) {
    const value = media.getAttribute(name);
    if (value) place.setAttribute(name, value);
  }
  const [width, height] = [lengthOf(media.getAttribute("width")), lengthOf(media.getAttribute("height"))];
  // With both, a narrow pane would squash it.
  if (width) place.style.setProperty("--width", width);
  else if (height) place.style.setProperty("--height", height);
  return place;
}

/** A `<picture>` may have another image for a theme. The style sheet shows the one that fits. */
function placesForImage(image: Element): HTMLElement[] {
  const sources = [...(image.closest("picture")?.querySelectorAll("source") ?? [])];
  const fallback = image.getAttribute("src") ?? "";
  const addressIn = (theme: string) =>
    sources
      .find(({ media }) => media.replaceAll(" ", "") === `(prefers-color-scheme:${theme})`)
      ?.srcset.match(/\S*[^\s,]/)?.[0] ?? fallback;
  if (addressIn("light") === addressIn("dark")) return [placeFor(image, fallback)];
  return ["light", "dark"].map((theme) =>
    Object.assign(placeFor(image, addressIn(theme)), { className: `md-only-${theme}` }),
  );
}

/**
 * Keeps what is on the allow-list, and turns each address into a marked place, so that authors' links and images pass the
 * same gates as Markdown's (A5). All of it happens in a document that loads nothing.
 */
export function sanitise(html: string): DocumentFragment {
  const content = purifier.sanitize(html, {
    ALLOWED_TAGS: [...SHOWN_TAGS, "input"],
    ALLOWED_ATTR: [...AUTHORS_ATTRIBUTES, ...OUR_ATTRIBUTES],
    ADD_URI_SAFE_ATTR: ["media"],
    // Which kinds of link open is decided in one place, when one is followed.
    ALLOW_UNKNOWN_PROTOCOLS: true,
    RETURN_DOM_FRAGMENT: true,
  });
  if (!content) return new DocumentFragment();
  for (const image of content.querySelectorAll("img")) image.replaceWith(...placesForImage(image));
  for (const player of content.querySelectorAll("video, audio")) {
    const address = (player.hasAttribute("src") ? player : player.querySelector("source"))?.getAttribute("src");
    player.replaceWith(...(address ? [placeFor(player, address)] : player.childNodes));
  }
  for (const source of content.querySelectorAll("source")) source.remove();
  for (const link of content.querySelectorAll<HTMLElement>("a[href]"))
    Object.assign(link.dataset, { link: link.getAttribute("href"), as: "url" });
  for (const node of content.querySelectorAll("[href], [src], [srcset]"))
    for (const name of ["href", "src", "srcset"]) node.removeAttribute(name);
  return content;
}
