import { useEffect, useRef } from "preact/compat";
import { usePointing } from "./store.ts";

/** A card that is drawn again, in this list or another, must not take the focus a second time. */
const answered = new WeakSet<object>();

/** The properties of a card in the panel that comes into view, and takes the keyboard, when it is asked for. */
export function useShown(id: number | string) {
  const ref = useRef<HTMLLIElement>(null);
  const request = usePointing(({ shown }) => (shown?.id === id ? shown : undefined));
  useEffect(() => {
    if (!request || answered.has(request)) return;
    answered.add(request);
    ref.current?.scrollIntoView({ block: "nearest" });
    const fields = ref.current?.querySelectorAll("textarea") ?? [];
    (fields[0] ?? ref.current)?.focus({ preventScroll: true });
  }, [request]);
  return { ref, tabIndex: -1, "aria-current": request !== undefined };
}
