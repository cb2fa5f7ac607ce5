import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import type { TargetedSubmitEvent } from "preact";
import { type ComponentProps, type ReactNode, useState } from "preact/compat";
import { type Failure, toFailure } from "../../model/errors.ts";
import { useAutoFocus, useRedraw } from "./fields.ts";

/** Shared by every field that takes text or a choice. */
export const FIELD_CLASS =
  "min-w-0 rounded-md border bg-surface text-ink outline-none placeholder:text-faint focus:border-selected disabled:opacity-45";

export function Input({ className, autoFocus, ref, ...rest }: ComponentProps<"input">) {
  const field = useAutoFocus(!!autoFocus, ref);
  return (
    <input
      ref={field}
      autoComplete="off"
      spellcheck={false}
      className={clsx(FIELD_CLASS, "h-7 px-2", className)}
      {...rest}
    />
  );
}

/** A failure, shown where it happened. */
export function FailureText({ failure }: { failure: Pick<Failure, "message"> | undefined }) {
  if (!failure) return null;
  return (
    <p role="alert" className="wrap-anywhere py-1 text-danger text-xs">
      {failure.message}
    </p>
  );
}

/** The browser's own list, which is already right for keyboards and screen readers. It takes `<option>` children. */
export function Select({ className, ...rest }: ComponentProps<"select">) {
  // A choice that is not taken, as when the daemon refuses it, must not stay on show.
  const redraw = useRedraw();
  return (
    <span className={clsx("relative inline-flex min-w-0 items-center", className)} onChange={redraw}>
      <select className={clsx(FIELD_CLASS, "h-7 w-full appearance-none truncate pr-5 pl-2")} {...rest} />
      <ChevronDown size={12} className="pointer-events-none absolute right-1.5 text-faint" />
    </span>
  );
}

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="flex min-w-0 flex-col gap-1">
      <span className="wrap-anywhere text-muted text-xs">{label}</span>
      {children}
    </label>
  );
}

const QUIET =
  "text-xs *:[select]:h-6 *:[select]:bg-transparent *:[select]:text-muted *:[select]:not-focus:border-transparent *:[select]:hover:bg-hover";

/** A list that looks like plain text until it is used. */
export function QuietSelect({ className, ...rest }: ComponentProps<"select">) {
  return <Select className={clsx(QUIET, "[&_:is(option,optgroup)]:bg-raised", className)} {...rest} />;
}

/** Runs one request at a time, and gives a line that says how it went. */
export function useAttempt() {
  const [outcome, setOutcome] = useState<{ text: string; state: "pending" | "done" | "failed" }>();
  async function attempt(meanwhile: string, work: () => Promise<unknown>): Promise<void> {
    setOutcome({ text: meanwhile, state: "pending" });
    try {
      const said = await work();
      setOutcome(typeof said === "string" ? { text: said, state: "done" } : undefined);
    } catch (error) {
      setOutcome({ text: toFailure(error).message, state: "failed" });
    }
  }
  const colours = { pending: "text-faint", done: "text-added", failed: "text-danger" };
  const line = outcome && (
    <p
      role={outcome.state === "failed" ? "alert" : "status"}
      className={clsx("wrap-anywhere text-xs", colours[outcome.state])}
    >
      {outcome.text}
    </p>
  );
  return { attempt, line, isPending: outcome?.state === "pending" };
}

/** The submit handler of a form whose one field is named `answer`. */
export const answering = (take: (answer: string) => unknown) => (event: TargetedSubmitEvent<HTMLFormElement>) => {
  event.preventDefault();
  take(String(new FormData(event.currentTarget).get("answer")));
  event.currentTarget.reset();
};

/** A form's submit handler, and why it last failed. */
export function useSubmit(action: () => Promise<unknown>) {
  const [failure, setFailure] = useState<Failure>();
  const onSubmit = (event: Event) => {
    event.preventDefault();
    setFailure(undefined);
    action().catch((error) => setFailure(toFailure(error)));
  };
  return { onSubmit, failure };
}
