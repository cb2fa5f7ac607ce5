import { create } from "zustand";
import { toFailure } from "../../model/errors.ts";

export interface Toast {
  id: number;
  message: string;
  action?: { label: string; run(): void };
  isFailure?: boolean;
}

const MOST_SHOWN = 3;
let lastId = 0;

export const useToasts = create<Toast[]>(() => []);

export function toast(message: string, options: Pick<Toast, "action" | "isFailure"> = {}): void {
  const others = useToasts.getState().filter((shown) => shown.message !== message);
  useToasts.setState([...others, { id: ++lastId, message, ...options }].slice(-MOST_SHOWN), true);
}

export function dismissToast(id: number): void {
  useToasts.setState((shown) => shown.filter((each) => each.id !== id), true);
}

export function showFailure(error: unknown): void {
  toast(toFailure(error).message, { isFailure: true });
}

/** Copies and confirms. Where the browser forbids it, the text is shown to copy by hand. */
export async function copyText(text: string, confirmation: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
  } catch {
    toast(`The browser would not let this be copied: ${text}`, { isFailure: true });
  }
}
