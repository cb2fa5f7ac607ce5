const isApple = /Mac|iPhone|iPad/.test(globalThis.navigator?.platform ?? "");

const APPLE_SIGNS: Record<string, string> = { Mod: "⌘", Shift: "⇧", Alt: "⌥", Enter: "↩", Backspace: "⌫" };

/** Spells a shortcut such as `Mod+Shift+L` as this system's keyboard does. */
export function printShortcut(shortcut: string): string {
  const keys = shortcut.replace("Arrow", "").split(/\+(?=.)/);
  if (isApple) return keys.map((key) => APPLE_SIGNS[key] ?? key).join("");
  return keys.map((key) => (key === "Mod" ? "Ctrl" : key)).join("+");
}

export function matchesShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const keys = shortcut.split(/\+(?=.)/);
  const wanted = keys.pop()?.toLowerCase();
  if ((isApple ? event.metaKey : event.ctrlKey) !== keys.includes("Mod")) return false;
  if (isApple ? event.ctrlKey : event.metaKey) return false;
  if (event.altKey !== keys.includes("Alt") || event.shiftKey !== keys.includes("Shift")) return false;
  const typed = event.key.toLowerCase();
  // Shift, Alt and non-Latin layouts change the character, so the key's place stands in for it.
  const placed = /^[a-z]$/.test(typed) ? undefined : /^(?:Key|Digit)(.)$/.exec(event.code)?.[1]?.toLowerCase();
  return typed === wanted || placed === wanted;
}

/** Whether a key or a paste aimed at `target` is someone's typing. */
export const isTextField = (target: EventTarget | null): boolean =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
