/** With no origin, the real ones throw or do nothing, which would stop many a mock-up at its first line. */
import type { Tell } from "../protocol.ts";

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
  const cookies = new Map<string | undefined, string>();
  Object.defineProperty(document, "cookie", {
    get: () => [...cookies.values()].join("; "),
    set(text) {
      const [pair = ""] = String(text).split(";");
      cookies.set(pair.split("=")[0], pair);
    },
  });
}

/** Of an address, only the fragment can be kept. Entries are replaced, so that the app's Back button stays the app's. */
export function lendHistory(): void {
  const replaceState = history.replaceState.bind(history);
  history.pushState = history.replaceState = (state, title, url) =>
    replaceState(state, title, url ? `about:srcdoc${URL.parse(url, document.baseURI)?.hash ?? ""}` : undefined);
}

/** A real dialog would hold up the whole app, and could pass for one of ours. */
export function lendDialogs(tell: Tell): void {
  const saying =
    <Answer>(answer: Answer) =>
    (text: unknown = "") => {
      tell({ type: "said", text: String(text).slice(0, 200), isQuestion: answer !== undefined });
      return answer;
    };
  Object.assign(window, { alert: saying(undefined), confirm: saying(false), prompt: saying(null) });
}
