import { useEffect } from "preact/compat";
import { create } from "zustand";

/** How many views need the corner that the π button floats in. */
export const useCornerClaims = create<number>(() => 0);

/** For a view whose own buttons scroll through that corner. */
export function useCorner(isNeeded = true): void {
  useEffect(() => {
    if (!isNeeded) return;
    useCornerClaims.setState((claims) => claims + 1);
    return () => useCornerClaims.setState((claims) => claims - 1);
  }, [isNeeded]);
}
