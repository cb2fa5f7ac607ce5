import type { Failure } from "../../model/errors.ts";

/** A failure, shown where it happened. */
export function FailureText({ failure }: { failure: Failure | undefined }) {
  if (!failure) return null;
  return (
    <p role="alert" className="wrap-anywhere py-1 text-danger text-xs">
      {failure.message}
    </p>
  );
}
