import { CHANGES } from "../../model/document.ts";
import { transport } from "../connection/transport.ts";
import { activatePane, reportAllPanes, reportPane } from "../pointing/panes.ts";
import type { PaneId } from "./layout.ts";
import { useLayout } from "./store.ts";

const LAST_USED_KEY = "onlythis.lastUsedTab";
const PANES: PaneId[] = ["a", "b"];
const thisTab = crypto.randomUUID();

const wasLastUsed = () => localStorage.getItem(LAST_USED_KEY) === thisTab;

function report(used: boolean): void {
  const { panes, active } = useLayout.getState();
  for (const id of PANES)
    reportPane(id, panes.find((pane) => pane.id === id && pane.current !== CHANGES)?.current ?? null);
  activatePane(active, used);
}

function reportUse(): void {
  localStorage.setItem(LAST_USED_KEY, thisTab);
  report(true);
}

/** Keeps the daemon's record of "this page" true (P6): what each pane shows, and which was used last. */
export function followAttention(): void {
  if (document.visibilityState === "visible") reportUse();
  else report(false);
  // A tab in the background also changes, when a file moves. That must not make it the one last used.
  useLayout.subscribe(() => report(wasLastUsed()));

  window.addEventListener("focus", reportUse);
  window.addEventListener("pointerdown", reportUse, true);
  window.addEventListener("keydown", () => wasLastUsed() || reportUse(), true);
  window.addEventListener("wheel", () => wasLastUsed() || reportUse(), { capture: true, passive: true });
  // After a restart the focus is usually in a terminal, so the tabs agree among themselves on which came last.
  transport.onStatus((status) => status === "online" && reportAllPanes(wasLastUsed()));
}
