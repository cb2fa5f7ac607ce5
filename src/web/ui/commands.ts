import { useEffect, useRef } from "preact/compat";
import { create } from "zustand";
import { showFailure } from "./toast.ts";

export interface Command {
  id: string;
  title: string;
  /** Such as `Mod+Shift+L`. One without `Mod` does not fire while the person types. */
  shortcut?: string;
  /** False when the view takes the key itself, so that the palette only shows it. */
  bound?: false;
  /** A word beside the title, such as where the command comes from. */
  badge?: string;
  run(): unknown;
}

const sources = new Set<{ current: Command[] }>();

/** Every command that can run now. Of two with one id, the one offered later counts. */
function listCommands(): Command[] {
  const offered = [...sources].flatMap((source) => source.current);
  return [...new Map(offered.map((command) => [command.id, command])).values()];
}

/** Counts the changes to what is offered. */
const useRevision = create(() => 0);

export function useCommandList(): Command[] {
  useRevision();
  return listCommands();
}

export async function runCommand(command: Command): Promise<void> {
  try {
    await command.run();
  } catch (error) {
    showFailure(error);
  }
}

/** A dialog or a menu keeps the keys from all that lies behind it. */
export const isInPopup = (target: EventTarget | null): boolean =>
  target instanceof Element && target.closest("dialog, [role=dialog], [role=menu]") !== null;

function runShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented) return;
  if (isInPopup(event.target)) return;
  if (isTextField(event.target) && !event.ctrlKey && !event.metaKey) return;
  const command = listCommands().findLast(
    ({ shortcut, bound = true }) => bound && shortcut && matchesShortcut(event, shortcut),
  );
  if (!command) return;
  event.preventDefault();
  void runCommand(command);
}

/** Offers commands in the palette and binds their shortcuts. The list may be a new one on every render. */
export function useCommands(commands: Command[], enabled = true): void {
  const source = useRef(commands);
  useEffect(() => {
    source.current = commands;
  });
  const titles = enabled ? commands.map(({ title }) => title).join("\n") : "";
  useEffect(() => {
    if (titles === "") return;
    sources.add(source);
    useRevision.setState((revision) => revision + 1);
    window.addEventListener("keydown", runShortcut);
    return () => void sources.delete(source);
  }, [titles]);
}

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
  // AltGr types a character, and may pass for Ctrl+Alt. But Firefox on a Mac gives its name to Option.
  if (!isApple && keys.includes("Mod") && event.getModifierState("AltGraph")) return false;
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
