import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "preact/compat";

const TONES = {
  plain: "bg-panel [&>svg]:text-faint",
  accent: "border-accent/25 bg-accent-soft [&>svg]:text-accent",
  danger: "border-danger/25 bg-danger/8 [&>svg]:text-danger",
};

interface BannerProps {
  /** Its name for screen readers. */
  label: string;
  icon: LucideIcon;
  tone?: keyof typeof TONES;
  actions?: ReactNode;
  children: ReactNode;
}

/** A line across the top, for a state that lasts until someone ends it. */
export function Banner({ label, icon: Icon, tone = "plain", actions, children }: BannerProps) {
  return (
    <div
      role="status"
      aria-label={label}
      className={clsx("flex min-h-9 shrink-0 items-center gap-2 border-b py-1 pr-2 pl-3.5", TONES[tone])}
    >
      <Icon size={15} />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
      {actions}
    </div>
  );
}

export function Code({ children }: { children: string }) {
  return <code className="wrap-anywhere rounded bg-hover px-1 py-px font-mono text-[0.92em] text-ink">{children}</code>;
}
