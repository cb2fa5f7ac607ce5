import type { DocumentPath } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import { transport } from "../connection/transport.ts";
import { type PaneState, usePointing } from "./store.ts";

const panes = new Map<string, PaneState>();

function send(state: { pane: string; path: DocumentPath | null; selection: Pointer | null }, used: boolean): void {
  // Offline reports would pile up, and `reportAllPanes` tells a new connection everything.
  if (transport.status() !== "online") return;
  transport.request("pane.report", { ...state, used }).catch(() => {
    // A path that the daemon refuses must not leave it believing in the page shown before (P6).
    if (state.path !== null) send({ pane: state.pane, path: null, selection: null }, used);
  });
}

/** Tells the daemon what a pane shows (P6). A null path closes it. */
export function reportPane(pane: string, path: DocumentPath | null): void {
  if ((panes.get(pane)?.path ?? null) === path) return;
  if (path === null) panes.delete(pane);
  else panes.set(pane, { pane, path, selection: null });
  send({ pane, path, selection: null }, false);
}

/** Makes a pane this tab's active one. With `used` it is also the pane last used, among all tabs. */
export function activatePane(pane: string, used: boolean): void {
  const state = panes.get(pane) ?? null;
  if (state !== usePointing.getState().activePane) usePointing.setState({ activePane: state });
  if (state && used) send(state, true);
}

/** It does not count as using the pane, because a selection also moves when someone else edits. */
export function reportSelection(pane: string, selection: Pointer | null): void {
  const known = panes.get(pane);
  if (!known || (selection && selection.path !== known.path)) return;
  if (JSON.stringify(selection) === JSON.stringify(known.selection)) return;
  const state = { ...known, selection };
  panes.set(pane, state);
  if (usePointing.getState().activePane?.pane === pane) usePointing.setState({ activePane: state });
  send(state, false);
}

/** For a new connection, which knows nothing of this tab. */
export function reportAllPanes(tabIsInUse: boolean): void {
  const active = usePointing.getState().activePane?.pane;
  for (const state of panes.values()) send(state, tabIsInUse && state.pane === active);
}
