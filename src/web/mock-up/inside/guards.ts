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

/**
 * For browsers with no `Connection-Allowlist`, where no policy covers WebRTC. A frame of the mock-up's own would bring
 * it back, so each is taken out before it loads.
 */
export function removeWebRtc(tell: Tell): void {
  for (const name of Object.getOwnPropertyNames(window))
    if (/^(webkit|moz)?RTC/.test(name)) Reflect.deleteProperty(window, name);
  const frames = FRAME_TAGS.join();
  const observer = new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (!(node instanceof Element)) continue;
      for (const frame of node.matches(frames) ? [node] : node.querySelectorAll(frames)) {
        frame.remove();
        tell({ type: "stopped", what: "frame", url: "" });
      }
    }
  });
  observer.observe(document, { childList: true, subtree: true });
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
