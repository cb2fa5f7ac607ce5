import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";

async function matcherOn(platform: string) {
  vi.stubGlobal("navigator", { platform });
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.resetModules();
  const { matchesShortcut } = await import("./commands.ts");
  return (key: string, held: string) => {
    const [metaKey, ctrlKey, altKey] = ["Meta", "Control", "Alt"].map((name) => held.split(" ").includes(name));
    const getModifierState = (name: string) => held.includes(name);
    const event = { key, code: "KeyN", metaKey, ctrlKey, altKey, shiftKey: false, getModifierState };
    return matchesShortcut(event as KeyboardEvent, "Mod+Alt+N");
  };
}

test("Option is Alt on a Mac, though Firefox also calls it AltGraph", async () => {
  const matches = await matcherOn("MacIntel");
  expect([matches("Dead", "Meta Alt"), matches("˜", "Meta Alt AltGraph")]).toEqual([true, true]);
  expect(matches("Dead", "Alt AltGraph")).toBe(false);
});

test("elsewhere AltGr types its letter", async () => {
  const matches = await matcherOn("Win32");
  expect([matches("n", "Control Alt"), matches("ń", "Control Alt AltGraph")]).toEqual([true, false]);
});

/** A browser or macOS takes these first, or closes or hides something if we happen not to. */
const RESERVED = /^Mod\+((Shift\+)?([NTWQ`]|Tab|Page(Up|Down))|Shift\+P|Alt\+(W|H|D|Arrow(Left|Right))|[HM])$/;

test("no shortcut is one that a page cannot have", () => {
  const shortcuts = globSync(join(import.meta.dirname, "../**/*.{ts,tsx}"))
    .filter((file) => !file.includes(".test."))
    .flatMap((file) => readFileSync(file, "utf8").match(/(?<=")Mod\+[^"]+/g) ?? []);
  expect(shortcuts).toContain("Mod+Shift+F");
  expect(shortcuts.filter((shortcut) => RESERVED.test(shortcut))).toEqual([]);
});
