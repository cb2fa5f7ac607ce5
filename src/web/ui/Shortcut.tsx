import { printShortcut } from "./shortcuts.ts";

export function Shortcut({ keys }: { keys: string }) {
  return <kbd className="shrink-0 font-sans text-faint text-xs">{printShortcut(keys)}</kbd>;
}
