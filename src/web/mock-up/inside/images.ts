import type { Tell } from "../protocol.ts";
import { isLocal } from "../urls.ts";

const CSS_URL = /url\("([^"]+)"\)/g;

/** The addresses of an element's images, each with the way to replace it. */
function* imagesOf(element: HTMLElement): Generator<[url: string, put: (data: string) => void]> {
  const src = element instanceof HTMLImageElement && element.getAttribute("src");
  if (src) yield [src, (data) => element.getAttribute("src") === src && element.setAttribute("src", data)];
  const { style } = element;
  for (const [whole, url = ""] of style?.backgroundImage.matchAll(CSS_URL) ?? [])
    yield [
      url,
      (data) => style.setProperty("background-image", style.backgroundImage.replace(whole, `url("${data}")`)),
    ];
}

/**
 * Local images in the source are already in the document. Those that a script names are asked for once the browser has
 * refused them. Every other refusal is passed on.
 */
export function askForImages(tell: Tell): (url: string, data: string) => void {
  const images = new Map<string, PromiseWithResolvers<string>>();
  const asked = new Set<string | undefined>();
  const refused = new Set<string>();

  function ask(): void {
    for (const element of document.querySelectorAll<HTMLElement>('img:not([src^="data:"]), [style*="url("]'))
      for (const [url, put] of imagesOf(element)) {
        if (!isLocal(url)) continue;
        const image = images.get(url) ?? Promise.withResolvers<string>();
        if (!images.has(url)) tell({ type: "wants", url });
        images.set(url, image);
        asked.add(URL.parse(url, document.baseURI)?.href);
        void image.promise.then(put);
      }
    for (const url of refused) if (!asked.has(url)) tell({ type: "refused", url, directive: "img-src" });
    refused.clear();
  }

  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective: directive }) => {
    const url = blockedURI.slice(0, 2000);
    if (directive !== "img-src") return tell({ type: "refused", url, directive });
    if (refused.size === 0) setTimeout(ask);
    refused.add(url);
  });
  return (url, data) => images.get(url)?.resolve(data);
}
