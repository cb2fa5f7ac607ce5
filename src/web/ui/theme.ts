import { create } from "zustand";
import type { Theme } from "../../model/paint/palette.ts";

export type ThemeChoice = Theme | "system";

const useThemeState = create<{ choice: ThemeChoice; theme: Theme }>(() => ({ choice: "system", theme: "light" }));

export const useTheme = (): Theme => useThemeState((state) => state.theme);

export const useThemeChoice = (): ThemeChoice => useThemeState((state) => state.choice);

export const watchTheme = useThemeState.subscribe;

const systemIsDark = () => matchMedia("(prefers-color-scheme: dark)");

/** Shows a theme without remembering it, as a chat's host needs. */
export function applyTheme(choice: ThemeChoice): void {
  const theme = choice !== "system" ? choice : systemIsDark().matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme;
  useThemeState.setState({ choice, theme });
}

const STORAGE_KEY = "onlythis.theme";

export function chooseTheme(choice: ThemeChoice): void {
  applyTheme(choice);
  localStorage.setItem(STORAGE_KEY, choice);
}

/** Shows the remembered choice, and follows the system and other tabs from then on. */
export function followTheme(): void {
  const apply = () => {
    const stored = localStorage.getItem(STORAGE_KEY);
    applyTheme(stored === "light" || stored === "dark" ? stored : "system");
  };
  apply();
  systemIsDark().addEventListener("change", apply);
  window.addEventListener("storage", (event) => event.key === STORAGE_KEY && apply());
}
