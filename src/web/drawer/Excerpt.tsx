/** Text that is shown as it is, such as a tool's input. */
export function Excerpt({ label, text }: { label: string; text: string }) {
  return (
    <figure aria-label={label}>
      <figcaption className="wrap-anywhere text-faint text-xs">{label}</figcaption>
      <pre className="wrap-anywhere mt-0.5 whitespace-pre-wrap rounded-md border bg-surface p-2 font-mono text-[11px]/4 text-muted">
        {text}
      </pre>
    </figure>
  );
}
