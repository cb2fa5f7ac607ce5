import { CHANGES } from "../../model/document.ts";
import { focusDocument } from "../layout/caret.ts";
import { activePane, otherPane } from "../layout/layout.ts";
import { type LeftPanel, openDialog, showLeft, toggleRight, toggleSide, useSides } from "../layout/sides.ts";
import { activePath, closeTab, showInPane, useLayout } from "../layout/store.ts";
import { openDocument } from "../navigation.ts";
import type { Command } from "../ui/commands.ts";
import { focusWhenShown } from "../ui/focus.ts";
import { chooseTheme } from "../ui/theme.ts";
import { NEW_PAGE_SHORTCUT } from "./tree/commands.ts";
import { startCreating } from "./tree/store.ts";

function stepTab(step: number): void {
  const pane = activePane(useLayout.getState());
  const next = pane?.tabs.at((pane.tabs.indexOf(pane.current) + step) % pane.tabs.length);
  if (!pane || !next) return;
  showInPane(pane.id, next);
  focusDocument();
}

function goToPanel(panel: LeftPanel, field: string): void {
  showLeft(panel);
  focusWhenShown(`[data-panel=${panel}] ${field}`);
}

function withActivePath(action: (path: string) => void): () => void {
  return () => {
    const path = activePath();
    if (path !== undefined) action(path);
  };
}

/** The shell's own actions. Buttons and the palette both take their words and shortcuts from here. */
export const ACTIONS = {
  open: { title: "Open a document", shortcut: "Mod+P", run: () => openDialog("open") },
  commands: { title: "Show all commands", shortcut: "Mod+K", run: () => openDialog("commands") },
  newPage: { title: "New page", shortcut: NEW_PAGE_SHORTCUT, run: () => startCreating("page") },
  newBoard: { title: "New board", run: () => startCreating("board") },
  newFolder: { title: "New folder", run: () => startCreating("folder") },
  search: { title: "Search all documents", shortcut: "Mod+Shift+F", run: () => goToPanel("search", "input") },
  files: { title: "Show the files", shortcut: "Mod+Shift+E", run: () => goToPanel("files", "[role=tree]") },
  changes: {
    title: "Review the changes",
    shortcut: "Mod+Alt+R",
    run() {
      openDocument(CHANGES);
      focusDocument();
    },
  },
  queue: { title: "Show or hide the queue", shortcut: "Mod+Shift+Y", run: () => toggleRight("queue") },
  history: { title: "Show or hide the history", shortcut: "Mod+Shift+H", run: () => toggleRight("history") },
  left: { title: "Fold or unfold the left side", shortcut: "Mod+;", run: () => toggleSide("left") },
  right: { title: "Fold or unfold the right side", shortcut: "Mod+.", run: () => toggleSide("right") },
  split: {
    title: "Open in a second pane",
    shortcut: "Mod+\\",
    run: withActivePath((path) => openDocument(path, { beside: true })),
  },
  otherPane: {
    title: "Go to the other pane",
    shortcut: "Mod+Alt+P",
    run() {
      useLayout.setState(({ panes, active }) => ({ active: panes.length > 1 ? otherPane(active) : active }));
      focusDocument();
    },
  },
  closeTab: {
    title: "Close this tab",
    shortcut: "Mod+Alt+X",
    run: withActivePath((path) => closeTab(useLayout.getState().active, path)),
  },
  nextTab: { title: "Next tab", shortcut: "Mod+Alt+PageDown", run: () => stepTab(1) },
  previousTab: { title: "Previous tab", shortcut: "Mod+Alt+PageUp", run: () => stepTab(-1) },
  trash: { title: "Open the trash", run: () => openDialog("trash") },
  settings: { title: "Settings", shortcut: "Mod+,", run: () => openDialog("settings") },
  light: { title: "Theme: light", run: () => chooseTheme("light") },
  dark: { title: "Theme: dark", run: () => chooseTheme("dark") },
  system: { title: "Theme: follow the system", run: () => chooseTheme("system") },
} satisfies Record<string, Omit<Command, "id">>;

export const DRAWER_ACTION = {
  title: "Ask the built-in agent",
  shortcut: "Mod+J",
  run() {
    toggleRight("drawer");
    if (useSides.getState().isOpen.right) focusWhenShown("[data-panel=drawer] textarea");
  },
};

/** The properties of a button that runs an action. */
export const buttonFor = ({ title, shortcut, run }: Omit<Command, "id">) => ({ label: title, shortcut, onClick: run });
