const unsentKeys = new Set<string>();

const warn = (event: BeforeUnloadEvent) => event.preventDefault();

/** While any key has edits that the daemon lacks, the browser asks before the tab closes. */
export function trackUnsent(key: string, unsent: boolean): void {
  if (unsent) unsentKeys.add(key);
  else unsentKeys.delete(key);
  if (unsentKeys.size > 0) window.addEventListener("beforeunload", warn);
  else window.removeEventListener("beforeunload", warn);
}
