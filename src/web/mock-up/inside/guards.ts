import { FRAME_TAGS, HREF_ATTRIBUTE } from "../marks.ts";
import type { Tell } from "../protocol.ts";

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
  window.open = (url = "") => {
    tell({ type: "stopped", what: "link", url: String(url) });
    return null;
  };
  addEventListener("pagehide", () => tell({ type: "left", url: "" }));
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
