import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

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
}

export function Button({ variant = "secondary", size = "md", icon: Icon, className, children, ...rest }: ButtonProps) {
  return (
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
}
