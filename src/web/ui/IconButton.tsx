import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Tooltip, type TooltipProps } from "./Tooltip.tsx";

export interface IconButtonProps extends Omit<ComponentProps<"button">, "children">, Omit<TooltipProps, "children"> {
  icon: LucideIcon;
  size?: "sm" | "md";
  /** For a toggle: whether it is on. */
  pressed?: boolean;
}

export function IconButton({ label, shortcut, side, icon: Icon, size, pressed, className, ...rest }: IconButtonProps) {
  return (
    <Tooltip label={label} shortcut={shortcut} side={side}>
      <button
        type="button"
        aria-label={label}
        aria-pressed={pressed}
        className={clsx(
          "inline-flex shrink-0 items-center justify-center rounded-md text-faint hover:bg-hover hover:text-ink",
          "disabled:pointer-events-none disabled:opacity-45 aria-pressed:bg-hover aria-pressed:text-ink",
          size === "sm" ? "size-6" : "size-7",
          className,
        )}
        {...rest}
      >
        <Icon size={size === "sm" ? 14 : 15} />
      </button>
    </Tooltip>
  );
}
