import { Compartment, type EditorState } from "@codemirror/state";
import { type EditorView, keymap, runScopeHandlers } from "@codemirror/view";
import { deferred } from "../../connection/on-demand.tsx";
import { transport } from "../../connection/transport.ts";
import { matchesShortcut } from "../../ui/commands.ts";
import { handOverFocus } from "../../ui/focus.ts";
import { showFailure, toast } from "../../ui/toast.ts";
import { isClosed } from "./later.ts";

const panel = deferred(() => import("./find-panel.ts"), { early: true });
const slot = new Compartment();

function withFind(view: EditorView, use: (find: NonNullable<typeof panel.current>) => void): void {
  const run = (find: NonNullable<typeof panel.current>) => {
    if (isClosed(view)) return;
    if (slot.get(view.state) === standIn) view.dispatch({ effects: slot.reconfigure(find.findPanel) });
    use(find);
  };
  if (panel.current) run(panel.current);
  else if (transport.status() !== "online") toast("Find is here as soon as the daemon is back.");
  else {
    handOverFocus();
    panel.load().then(run, showFailure);
  }
}

const KEYS = ["Mod+F", "Mod+G", "Mod+Shift+G", "Mod+Alt+G", "F3", "Shift+F3"];

/** One of Find's keys brings it in, and is then pressed again. */
const standIn = keymap.of([
  {
    any(view, event) {
      const isFinds = KEYS.some((keys) => matchesShortcut(event, keys));
      if (isFinds) withFind(view, () => runScopeHandlers(view, event, "editor"));
      return isFinds;
    },
  },
]);

/** Find and replace. It joins an editor at its first use there. */
export const find = slot.of(standIn);

export const openFind = (view: EditorView): void => withFind(view, ({ openSearchPanel }) => openSearchPanel(view));

export const isFinding = (state: EditorState): boolean => panel.current?.searchPanelOpen(state) ?? false;
