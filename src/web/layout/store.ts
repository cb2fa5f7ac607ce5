import { create } from "zustand";
import type { DocumentPath } from "../../model/document.ts";
import type { Destination } from "../navigation.ts";
import { isTextField } from "../ui/commands.ts";
import {
  activePane,
  closeTabs,
  EMPTY_LAYOUT,
  type Layout,
  otherPane,
  type PaneId,
  paneShowing,
  show,
} from "./layout.ts";

export const useLayout = create<Layout>(() => EMPTY_LAYOUT);

export const useActivePath = (): DocumentPath | undefined => useLayout((layout) => activePane(layout)?.current);

export const activePath = (): DocumentPath | undefined => activePane(useLayout.getState())?.current;

export function showInPane(pane: PaneId, path: DocumentPath): void {
  useLayout.setState((layout) => ({ ...show(layout, pane, path), active: pane }));
}

export function closeTab(pane: PaneId, path: DocumentPath): void {
  useLayout.setState((layout) => closeTabs(layout, (tab, id) => tab === path && id === pane));
}

const isWritingInPane = () =>
  document.hasFocus() && isTextField(document.activeElement) && !!document.activeElement?.closest("[data-pane]");

export function goTo({ path, beside, reveal }: Destination): void {
  useLayout.setState((layout) => {
    const keepsCaret = reveal?.focus === false && isWritingInPane();
    const other = layout.panes.length > 0 ? otherPane(layout.active) : layout.active;
    // Swapping the page under someone's hands would take their caret, so what an agent shows goes beside it.
    const pane = beside ? other : (paneShowing(layout, path) ?? (keepsCaret ? other : layout.active));
    return { ...show(layout, pane, path, reveal), active: keepsCaret ? layout.active : pane };
  });
}

/** Puts the keyboard in the active document, once its view is there. */
export function focusDocument(): void {
  const pane = activePane(useLayout.getState());
  if (!pane) return;
  const view = `[data-pane=${pane.id}] [data-document="${CSS.escape(pane.current)}"]`;
  focusWhenShown(`${view} :is(.cm-content, [role=application], .changes-list)`);
}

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
