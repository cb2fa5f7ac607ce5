import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { Select } from "../ui/Select.tsx";

const QUIET =
  "text-xs *:[select]:h-6 *:[select]:bg-transparent *:[select]:text-muted *:[select]:not-focus:border-transparent *:[select]:hover:bg-hover";

/** A list that looks like plain text until it is used. */
export function QuietSelect({ className, ...rest }: ComponentProps<"select">) {
  return <Select className={clsx(QUIET, "[&_:is(option,optgroup)]:bg-raised", className)} {...rest} />;
}
