import { isTextField } from "./commands.ts";

const PATIENCE_MS = 10_000;

/** An unseen field has the focus while it is on its way somewhere. */
let handover: { field: HTMLElement; from: Element | null; end(): void } | undefined;

/** What has the focus, or had it before it was handed on. */
export const focusHolder = (): Element | null =>
  handover?.field === document.activeElement ? handover.from : document.activeElement;

function focus(element: HTMLElement): void {
  element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement) element.select();
}

function waitFor(find?: () => HTMLElement | null): void {
  const field = Object.assign(document.createElement("textarea"), { className: "sr-only top-0", ariaLabel: "Loading" });
  const waiting = new AbortController();
  const signal = AbortSignal.any([waiting.signal, AbortSignal.timeout(PATIENCE_MS)]);
  const end = () => waiting.abort();
  const from = focusHolder();
  handover?.end();
  handover = { field, from, end };
  signal.addEventListener("abort", () => field.remove());
  window.addEventListener("pointerdown", end, { signal, capture: true });

  const deliver = () => {
    // A window that loses the focus blurs its field too.
    if (signal.aborted || document.activeElement === field) return;
    end();
    if (field.value && isTextField(document.activeElement)) document.execCommand("insertText", false, field.value);
  };
  field.addEventListener("blur", () => queueMicrotask(deliver), { signal });
  document.body.append(field);
  focus(field);

  const attempt = () => {
    if (signal.aborted || !find) return;
    const element = find();
    if (element) focus(element);
    else requestAnimationFrame(attempt);
  };
  requestAnimationFrame(attempt);
}

/**
 * Takes the keyboard away from where it is, for something that may still be loading. What is typed meanwhile goes to
 * that, and nowhere else. Without `find`, it will take the focus by itself. A click calls the whole thing off.
 */
export function handOverFocus(find?: () => HTMLElement | null): void {
  // After React has drawn what the same action asked for, and before the next key.
  queueMicrotask(() => {
    const element = find?.();
    if (element) focus(element);
    else waitFor(find);
  });
}

export const focusWhenShown = (selector: string): void => handOverFocus(() => document.querySelector(selector));
