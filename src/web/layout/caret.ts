import { lookOf } from "../kinds.ts";
import { focusHolder, handOverFocus } from "../ui/focus.ts";
import { activePane, type PaneId } from "./layout.ts";
import { useLayout } from "./store.ts";

const paneWithCaret = () => focusHolder()?.closest<HTMLElement>("[data-pane]")?.dataset.pane;

function dropCaret(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** What takes the keys in the active document, if its view is there. */
function keyTaker(): HTMLElement | null {
  const pane = activePane(useLayout.getState());
  const view = pane && `[data-pane=${pane.id}] [data-document="${CSS.escape(pane.current)}"]`;
  return view
    ? document.querySelector(`${view} :is(.cm-content, [role=application], .changes-list, .pdf-scroller)`)
    : null;
}

/** Puts the keyboard in the active document, once its view is there. */
export function focusDocument(): void {
  const pane = activePane(useLayout.getState());
  if (pane && !["media", "drawing"].includes(lookOf(pane.current).view)) handOverFocus(keyTaker);
  else dropCaret();
}

/** For a pane that the person has clicked or tabbed into. They place the caret themselves. */
export function enterPane(id: PaneId): void {
  if (id === useLayout.getState().active) return;
  if (paneWithCaret() !== id) dropCaret();
  useLayout.setState({ active: id });
}

/** The caret never stays in one pane while commands and agents act on the other (P6). */
export function keepCaretInActivePane(): void {
  useLayout.subscribe((layout, before) => {
    const holder = paneWithCaret();
    // With the focus in another window, the person's return makes the caret's pane active again.
    if (!holder || holder === layout.active || layout.active === before.active || !document.hasFocus()) return;
    const reveal = activePane(layout)?.reveal;
    if (!reveal || before.panes.some((pane) => pane.reveal === reveal)) focusDocument();
    // The view takes the focus once its caret is at the place, unless it was an agent that asked.
    else if (reveal.focus) handOverFocus();
    else dropCaret();
  });
}
