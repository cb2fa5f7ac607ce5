import { clsx } from "clsx";
import type { IconNode, LucideProps } from "lucide-react";
import { createElement, memo, type ReactNode } from "preact/compat";

/**
 * The build makes Lucide's icons with this. Lucide's own maker works out a dozen attributes each time that an icon is
 * drawn, which here stand once in the style sheet.
 */
export default function createIcon({ node }: { node: IconNode }) {
  let shapes: ReactNode[] | undefined;
  return memo(({ size = 24, className, ...rest }: LucideProps) => {
    shapes ??= node.map(([tag, attributes]) => createElement(tag, attributes));
    const look = { width: size, height: size, viewBox: "0 0 24 24", className: clsx("lucide", className) };
    const isHidden = rest["aria-label"] ? undefined : true;
    return createElement("svg", { ...look, "aria-hidden": isHidden, ...rest }, ...shapes);
  });
}
