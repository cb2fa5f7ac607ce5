import { clsx } from "clsx";
import type { ComponentProps } from "react";
import type { Failure } from "../../model/errors.ts";

/** Shared by every field that takes text or a choice. */
export const FIELD_CLASS =
  "min-w-0 rounded-md border bg-surface text-ink outline-none placeholder:text-faint focus:border-selected disabled:opacity-45";

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input autoComplete="off" spellCheck={false} className={clsx(FIELD_CLASS, "h-7 px-2", className)} {...rest} />;
}

/** A failure, shown where it happened. */
export function FailureText({ failure }: { failure: Failure | undefined }) {
  if (!failure) return null;
  return (
    <p role="alert" className="wrap-anywhere py-1 text-danger text-xs">
      {failure.message}
    </p>
  );
}
