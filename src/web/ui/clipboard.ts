import { toast } from "./toast.ts";

/** Copies and confirms. Where the browser forbids it, the text is shown to copy by hand. */
export async function copyText(text: string, confirmation: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
  } catch {
    toast(`The browser would not let this be copied: ${text}`, { isFailure: true });
  }
}
