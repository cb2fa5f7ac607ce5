import { type FocusEvent, useEffect, useState } from "react";
import type { Pointer } from "../../model/pointer.ts";
import { usePointing } from "./store.ts";

/** Only the newest shows, so that what is lit is exactly one thing. The one before it comes back afterwards. */
const requests = new Set<Pointer[]>();

const showNewest = () => usePointing.setState({ lit: [...requests].at(-1) ?? [] });

/** Lights up `pointers` in the open documents, for as long as it is given any. */
export function useLit(pointers: Pointer[]): void {
  const wanted = JSON.stringify(pointers);
  useEffect(() => {
    const request: Pointer[] = JSON.parse(wanted);
    if (request.length === 0) return;
    requests.add(request);
    showNewest();
    return () => {
      requests.delete(request);
      showNewest();
    };
  }, [wanted]);
}

/** Handlers for an element that lights up `pointers` while it is under the mouse, or the keyboard is on it. */
export function useLighting(pointers: Pointer[]) {
  const [isHovered, setHovered] = useState(false);
  const [isFocused, setFocused] = useState(false);
  useLit(isHovered || isFocused ? pointers : []);
  return {
    // React sends no `enter` when the mouse comes from an element that has just been removed, such as a dialog.
    onPointerOver: () => setHovered(true),
    onPointerLeave: () => setHovered(false),
    onFocus: ({ target }: FocusEvent) => setFocused(target.matches(":focus-visible")),
    onBlur: () => setFocused(false),
  };
}
