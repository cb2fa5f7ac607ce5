import { FRAME_TAGS, HREF_ATTRIBUTE, isLocal } from "../marks.ts";
import type { Report } from "../protocol.ts";

type Tell = (report: Report) => void;

/**
 * The frame's policies are what stops a request. These keep a mock-up on show where the browser would only empty its
 * frame, and say what it tried.
 */
export function catchNavigation(tell: Tell): void {
  addEventListener("click", (event) => {
    const link = event.composedPath().find((each) => each instanceof Element && each.matches("a[*|href], area[href]"));
    if (!(link instanceof Element) || event.defaultPrevented) return;
    const url = [HREF_ATTRIBUTE, "href", "xlink:href"].map((name) => link.getAttribute(name)).find(Boolean) ?? "#";
    if (/^\s*javascript:/i.test(url)) return;
    event.preventDefault();
    // In a frame with no address of its own, even a fragment would load another page.
    if (url.startsWith("#")) location.replace(`about:srcdoc${url}`);
    else tell({ type: "stopped", what: "link", url });
  });
  addEventListener("submit", (event) => {
    const form = event.target;
    const method = event.submitter?.getAttribute("formmethod") ?? (form as Element).getAttribute("method");
    if (event.defaultPrevented || method?.toLowerCase() === "dialog") return;
    event.preventDefault();
    tell({ type: "stopped", what: "form", url: "" });
  });
  addEventListener("pagehide", () => tell({ type: "left", url: "" }));
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) =>
    tell({ type: "refused", url: blockedURI.slice(0, 2000), directive: effectiveDirective }),
  );
}

/** Local images in the source are already in the document. Those that a script names are asked for when they fail. */
export function askForImages(tell: Tell): (url: string, data: string) => void {
  const waiting = new Map<string, HTMLImageElement[]>();
  const ask = ({ target }: Event) => {
    const url = target instanceof HTMLImageElement && target.getAttribute("src");
    if (!url || !isLocal(url)) return;
    if (!waiting.has(url)) tell({ type: "wants", url });
    waiting.set(url, [...(waiting.get(url) ?? []), target]);
  };
  addEventListener("error", ask, true);
  return (url, data) => {
    for (const image of waiting.get(url) ?? []) if (image.getAttribute("src") === url) image.src = data;
    waiting.delete(url);
  };
}

const FRAMES = FRAME_TAGS.join();
const UNWANTED = `${FRAMES}, link[rel*=preconnect i], link[rel*=dns-prefetch i]`;

/**
 * For browsers with no `Connection-Allowlist`, where no policy covers WebRTC or a hint to connect. A frame of the
 * mock-up's own would bring WebRTC back, so each is taken out before it loads. A script can outwit this.
 */
export function removeSideDoors(tell: Tell): void {
  for (const name of Object.getOwnPropertyNames(window))
    if (/^(webkit|moz)?RTC/.test(name)) Reflect.deleteProperty(window, name);
  const observer = new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (!(node instanceof Element)) continue;
      for (const element of node.matches(UNWANTED) ? [node] : node.querySelectorAll(UNWANTED)) {
        element.remove();
        if (element.matches(FRAMES)) tell({ type: "stopped", what: "frame", url: "" });
      }
    }
  });
  const watch = (root: Node) => observer.observe(root, { childList: true, subtree: true });
  watch(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    watch(root);
    return root;
  };
}

/** With no origin, the real ones throw, which would stop many a mock-up at its first line. */
export function lendStorage(): void {
  for (const name of ["localStorage", "sessionStorage"]) {
    const items = new Map<string, string>();
    const storage: Storage = {
      get length() {
        return items.size;
      },
      key: (index) => [...items.keys()][index] ?? null,
      getItem: (key) => items.get(String(key)) ?? null,
      setItem: (key, value) => void items.set(String(key), String(value)),
      removeItem: (key) => void items.delete(String(key)),
      clear: () => items.clear(),
    };
    Object.defineProperty(window, name, { value: storage });
  }
}
