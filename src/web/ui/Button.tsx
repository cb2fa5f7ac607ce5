import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import { Tooltip as Primitive } from "radix-ui";
import type { ComponentProps, ReactElement, SyntheticEvent } from "react";
import { printShortcut } from "./commands.ts";

interface TooltipProps {
  label: string;
  shortcut?: string;
  side?: "top" | "right" | "bottom" | "left";
  children: ReactElement;
}

export function Tooltip({ label, shortcut, side = "bottom", children }: TooltipProps) {
  return (
    <Primitive.Provider delayDuration={450} disableHoverableContent>
      <Primitive.Root>
        {/* Focus that a closing menu or dialog hands back to its button is no reason to explain the button. */}
        <Primitive.Trigger asChild onFocus={(event) => event.relatedTarget ?? event.preventDefault()}>
          {children}
        </Primitive.Trigger>
        <Primitive.Portal>
          <Primitive.Content
            side={side}
            sideOffset={6}
            collisionPadding={8}
            className="floating wrap-anywhere pointer-events-none z-70 flex max-w-80 gap-2 rounded-md px-2 py-1 text-xs"
          >
            {label}
            {shortcut && <Shortcut keys={shortcut} />}
          </Primitive.Content>
        </Primitive.Portal>
      </Primitive.Root>
    </Primitive.Provider>
  );
}

export function Shortcut({ keys }: { keys: string }) {
  return <kbd className="shrink-0 font-sans text-faint text-xs">{printShortcut(keys)}</kbd>;
}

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
export const keepFocus = (event: SyntheticEvent): void => event.preventDefault();
