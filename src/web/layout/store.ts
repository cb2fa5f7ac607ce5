import { create } from "zustand";
import { CHANGES, type DocumentPath } from "../../model/document.ts";
import type { Destination } from "../navigation.ts";
import { isTextField } from "../ui/commands.ts";
import { focusHolder } from "../ui/focus.ts";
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
  document.hasFocus() && isTextField(focusHolder()) && !!focusHolder()?.closest("[data-pane]");

export function goTo({ path, beside, reveal }: Destination): void {
  useLayout.setState((layout) => {
    const keepsCaret = reveal?.focus === false && isWritingInPane();
    const other = layout.panes.length > 0 ? otherPane(layout.active) : layout.active;
    // Swapping the page under someone's hands would take their caret, so what an agent shows goes beside it.
    const usual = keepsCaret ? other : layout.active;
    // Changes has one base and one place, so a second tab of it comes only when that is asked for.
    const holder = path === CHANGES && !beside ? layout.panes.find(({ tabs }) => tabs.includes(path))?.id : undefined;
    const pane = beside ? other : (paneShowing(layout, path) ?? ((!keepsCaret && holder) || usual));
    const shown = { ...show(layout, pane, path, reveal), active: keepsCaret ? layout.active : pane };
    return holder && holder !== pane ? closeTabs(shown, (tab, id) => tab === path && id === holder) : shown;
  });
}
