const PATIENCE_MS = 3000;

/** Focuses an element that may still be loading, unless the person has clicked somewhere in the meantime. */
export function focusWhenShown(selector: string): void {
  const giveUpAt = performance.now() + PATIENCE_MS;
  const waiting = new AbortController();
  window.addEventListener("pointerdown", () => waiting.abort(), { signal: waiting.signal, capture: true });
  const attempt = () => {
    if (waiting.signal.aborted) return;
    const element = document.querySelector<HTMLElement>(selector);
    if (element || performance.now() > giveUpAt) waiting.abort();
    else requestAnimationFrame(attempt);
    element?.focus({ preventScroll: true });
    if (element instanceof HTMLInputElement) element.select();
  };
  requestAnimationFrame(attempt);
}
