import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";
import { FIELD_CLASS } from "./Input.tsx";

/** The browser's own list, which is already right for keyboards and screen readers. It takes `<option>` children. */
export function Select({ className, ...rest }: ComponentProps<"select">) {
  return (
    <span className={clsx("relative inline-flex min-w-0 items-center", className)}>
      <select className={clsx(FIELD_CLASS, "h-7 w-full appearance-none truncate pr-5 pl-2")} {...rest} />
      <ChevronDown size={12} className="pointer-events-none absolute right-1.5 text-faint" />
    </span>
  );
}
