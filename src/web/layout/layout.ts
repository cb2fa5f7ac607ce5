import { afterMove, type DocumentPath } from "../../model/document.ts";
import type { Reveal } from "../navigation.ts";

export type PaneId = "a" | "b";

export interface Pane {
  id: PaneId;
  tabs: DocumentPath[];
  /** One of `tabs`. */
  current: DocumentPath;
  reveal?: Reveal;
}

/** Up to two panes, left to right. A pane exists only while it has a tab. */
export interface Layout {
  panes: Pane[];
  active: PaneId;
}

export const EMPTY_LAYOUT: Layout = { panes: [], active: "a" };

export const otherPane = (id: PaneId): PaneId => (id === "a" ? "b" : "a");

export const activePane = (layout: Layout): Pane | undefined => layout.panes.find(({ id }) => id === layout.active);

/** The pane that has `path` in view, the active one first. */
export const paneShowing = (layout: Layout, path: DocumentPath): PaneId | undefined =>
  [activePane(layout), ...layout.panes].find((pane) => pane?.current === path)?.id;

function withPanes(layout: Layout, panes: Pane[]): Layout {
  const active = panes.some(({ id }) => id === layout.active) ? layout.active : (panes[0]?.id ?? "a");
  return { panes, active };
}

/** Brings `path` into view in a pane, which is made if need be. The active pane stays the same. */
export function show(layout: Layout, id: PaneId, path: DocumentPath, reveal?: Reveal): Layout {
  const pane = layout.panes.find((each) => each.id === id);
  if (!pane) return withPanes(layout, [...layout.panes, { id, tabs: [path], current: path, reveal }]);
  const tabs = pane.tabs.includes(path) ? pane.tabs : pane.tabs.toSpliced(pane.tabs.indexOf(pane.current) + 1, 0, path);
  const shown = { id, tabs, current: path, reveal };
  return { ...layout, panes: layout.panes.map((each) => (each === pane ? shown : each)) };
}

/** A closed tab gives way to its left neighbour, from which it was most likely opened. */
export function closeTabs(layout: Layout, isClosing: (path: DocumentPath, pane: PaneId) => boolean): Layout {
  const panes = layout.panes.flatMap((pane) => {
    const stays = (path: DocumentPath) => !isClosing(path, pane.id);
    const tabs = pane.tabs.filter(stays);
    const current = pane.tabs.slice(0, pane.tabs.indexOf(pane.current) + 1).findLast(stays) ?? tabs[0];
    if (current === undefined) return [];
    return [{ id: pane.id, tabs, current, reveal: current === pane.current ? pane.reveal : undefined }];
  });
  return withPanes(layout, panes);
}

/** Puts `path` in pane `to`, before the tab `before` or else last, and takes it out of pane `from`. */
export function placeTab(
  layout: Layout,
  path: DocumentPath,
  { from, to, before }: { from?: PaneId; to: PaneId; before?: DocumentPath },
): Layout {
  const panes = show(layout, to, path).panes.map((pane) => {
    if (pane.id !== to || before === path) return pane;
    const others = pane.tabs.filter((tab) => tab !== path);
    const place = before !== undefined && others.includes(before) ? others.indexOf(before) : others.length;
    return { ...pane, tabs: others.toSpliced(place, 0, path) };
  });
  return closeTabs({ panes, active: to }, (tab, pane) => tab === path && pane === from && from !== to);
}

export function followMove(layout: Layout, from: DocumentPath, to: DocumentPath): Layout {
  const panes = layout.panes.map(({ id, tabs, current }) => ({
    id,
    tabs: [...new Set(tabs.map((tab) => afterMove(tab, from, to)))],
    current: afterMove(current, from, to),
  }));
  return { ...layout, panes };
}

export const printLayout = ({ panes, active }: Layout): string =>
  JSON.stringify({ active, panes: panes.map(({ id, tabs, current }) => ({ id, tabs, current })) });

/** Rebuilds a stored layout tab by tab, so that one from another version cannot break the app. */
export function parseLayout(text: string | null): Layout {
  try {
    const stored: Layout = JSON.parse(text ?? "");
    let layout = EMPTY_LAYOUT;
    for (const { id, tabs, current } of stored.panes) {
      for (const path of [...tabs, current]) layout = show(layout, id === "b" ? "b" : "a", `${path}`);
    }
    return withPanes({ ...layout, active: stored.active }, layout.panes);
  } catch {
    return EMPTY_LAYOUT;
  }
}
