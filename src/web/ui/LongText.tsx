import { type ReactNode, useState } from "preact/compat";
import { Button } from "./Button.tsx";
import { count } from "./wording.ts";

const SHOWN_AT_FIRST = 30_000;

/** The box for text that is quoted exactly. */
export function Quoted({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it
      tabIndex={0}
      className="wrap-anywhere max-h-80 overflow-y-auto whitespace-pre-wrap rounded-md border bg-surface px-2 py-1.5 font-mono text-[11.5px] leading-normal"
    >
      {children}
    </section>
  );
}

/** Exact text of any length. Laying out megabytes stalls the tab, so the rest waits for a click. */
export function LongText({ label, text }: { label: string; text: string }) {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? text : text.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <Quoted label={label}>{shown}</Quoted>
      {shown.length < text.length && (
        <Button size="sm" variant="ghost" onClick={() => setWhole(true)}>
          Show {count(text.length - shown.length, "more character")}
        </Button>
      )}
    </>
  );
}
