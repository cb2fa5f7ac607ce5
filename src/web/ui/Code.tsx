export function Code({ children }: { children: string }) {
  return <code className="rounded bg-hover px-1 py-px font-mono text-[0.92em] text-ink">{children}</code>;
}
