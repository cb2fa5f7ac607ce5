import { clsx } from "clsx";
import type { ComponentProps } from "preact/compat";
import { useAutoFocus } from "../ui/fields.ts";

/** It grows with its text. Enter ends it, and Shift+Enter starts a new line. */
export function NoteField({
  onEnter,
  className,
  autoFocus,
  ref,
  ...rest
}: ComponentProps<"textarea"> & { onEnter?(field: HTMLElement): void }) {
  const field = useAutoFocus(!!autoFocus, ref);
  return (
    <textarea
      ref={field}
      rows={1}
      onKeyDown={(event) => {
        if (!onEnter || event.key !== "Enter" || event.shiftKey) return;
        event.preventDefault();
        onEnter(event.currentTarget);
      }}
      className={clsx(
        "field-sizing-content block max-h-60 w-full resize-none px-2.5 py-1.5 outline-none placeholder:text-faint",
        className,
      )}
      {...rest}
    />
  );
}
