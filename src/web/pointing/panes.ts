import type { DocumentPath } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer/pointer.ts";
import { transport } from "../transport.ts";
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

/** Tells the daemon what a pane shows (P6). A null path closes it; `used` makes it the pane last used. */
export function reportPane(pane: string, path: DocumentPath | null, used: boolean): void {
  const known = panes.get(pane);
  if (!used && (known?.path ?? null) === path) return;
  const state = path === null ? null : { pane, path, selection: known?.path === path ? known.selection : null };
  if (state) panes.set(pane, state);
  else panes.delete(pane);
  if (used || usePointing.getState().activePane?.pane === pane) usePointing.setState({ activePane: state });
  send(state ?? { pane, path: null, selection: null }, used);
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
