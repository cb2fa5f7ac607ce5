import { create } from "zustand";
import { persist } from "zustand/middleware";
import { focusDocument } from "./caret.ts";

export type LeftPanel = "files" | "search";
export type RightPanel = "queue" | "history" | "drawer";
export type Side = "left" | "right";

/** The panels on either side of the documents, and how the width is shared. */
interface Sides {
  left: LeftPanel;
  right: RightPanel;
  isOpen: Record<Side, boolean>;
  width: Record<Side, number>;
  /** The left pane's share of the room for documents, in percent. */
  split: number;
}

/** Below this width there is room for one side at a time. */
const narrow = matchMedia("(max-width: 1099px)");

export const useSides = create<Sides>()(
  persist(
    (): Sides => ({
      left: "files",
      right: "queue",
      isOpen: { left: true, right: true },
      width: { left: 232, right: 340 },
      split: 50,
    }),
    { name: "onlythis.frame" },
  ),
);

function fitWindow(): void {
  const { isOpen } = useSides.getState();
  // Below 640 pixels a side lies over the document.
  if (narrow.matches && isOpen.left && isOpen.right)
    useSides.setState({ isOpen: { left: innerWidth >= 640, right: false } });
}
fitWindow();
narrow.addEventListener("change", fitWindow);

function setSideOpen(side: Side, open: boolean): void {
  if (!open && document.activeElement?.closest(`[data-side-panel=${side}]`)) focusDocument();
  useSides.setState(({ isOpen }) => ({
    isOpen: { ...(open && narrow.matches ? { left: false, right: false } : isOpen), [side]: open },
  }));
}

export const toggleSide = (side: Side): void => setSideOpen(side, !useSides.getState().isOpen[side]);

export function showLeft(left: LeftPanel): void {
  useSides.setState({ left });
  setSideOpen("left", true);
}

export function showRight(right: RightPanel): void {
  useSides.setState({ right });
  setSideOpen("right", true);
}

export function toggleRight(panel: RightPanel): void {
  const { right, isOpen } = useSides.getState();
  if (isOpen.right && right === panel) setSideOpen("right", false);
  else showRight(panel);
}

type DialogName = "open" | "commands" | "settings" | "trash";

export const useDialog = create<{ name: DialogName | null }>(() => ({ name: null }));

export const openDialog = (name: DialogName): void => useDialog.setState({ name });

export const closeDialog = (): void => useDialog.setState({ name: null });
