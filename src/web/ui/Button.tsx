import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "preact/compat";
import { Tooltip, type TooltipProps } from "./Tooltip.tsx";

export { Shortcut, Tooltip } from "./Tooltip.tsx";

const VARIANTS = {
  secondary: "border bg-raised text-ink hover:bg-hover",
  primary: "bg-ink text-surface hover:bg-ink/85",
  /** Only for an action that hands content to an agent. */
  accent: "bg-accent text-on-accent hover:bg-accent/90",
  ghost: "text-muted hover:bg-hover hover:text-ink",
  danger: "border bg-raised text-danger hover:bg-hover",
};

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  size?: "sm" | "md";
  icon?: LucideIcon;
  /** Its tooltip. */
  hint?: string;
  shortcut?: string;
}

export function Button({
  variant = "secondary",
  size = "md",
  icon: Icon,
  hint,
  shortcut,
  className,
  children,
  ...rest
}: ButtonProps) {
  const button = (
    <button
      type="button"
      className={clsx(
        "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium",
        "focus-visible:outline-offset-1 disabled:pointer-events-none disabled:opacity-45",
        size === "sm" ? "h-6 px-2 text-xs" : "h-7 px-2.5 text-sm",
        VARIANTS[variant],
        className,
      )}
      {...rest}
    >
      {Icon && <Icon size={size === "sm" ? 13 : 14} />}
      {children}
    </button>
  );
  return hint ? (
    <Tooltip label={hint} shortcut={shortcut}>
      {button}
    </Tooltip>
  ) : (
    button
  );
}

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

/** For `onMouseDown`: a press must not take the focus, and with it the selection, from the document. */
export const keepFocus = (event: Event): void => event.preventDefault();
