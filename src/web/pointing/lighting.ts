import { useEffect, useState } from "react";
import type { Pointer } from "../../model/pointer/pointer.ts";
import { usePointing } from "./store.ts";

/** Handlers for an element that lights up `pointers` in the open documents while it is under the mouse or focused. */
export function useLighting(pointers: Pointer[]) {
  const [isLit, setLit] = useState(false);
  const lit = isLit ? JSON.stringify(pointers) : undefined;
  useEffect(() => {
    if (lit === undefined) return;
    const mine: Pointer[] = JSON.parse(lit);
    usePointing.setState({ lit: mine });
    return () => usePointing.setState((state) => (state.lit === mine ? { lit: [] } : state));
  }, [lit]);
  return {
    onPointerEnter: () => setLit(true),
    onPointerLeave: () => setLit(false),
    onFocus: () => setLit(true),
    onBlur: () => setLit(false),
  };
}
