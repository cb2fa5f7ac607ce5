import { Compartment, type EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { deferred } from "../../connection/on-demand.tsx";
import { isClosed } from "./later.ts";

const list = deferred(() => import("./completion-list.ts"), { early: true });
const slot = new Compartment();

const LONGEST_LINK = 250;

function isInOpenLink({ selection, doc }: EditorState): boolean {
  const { head } = selection.main;
  return /\[\[[^[\]|\n]*$/.test(doc.sliceString(Math.max(0, head - LONGEST_LINK), head));
}

async function start(view: EditorView): Promise<void> {
  const { wikilinkList, startCompletion, completionStatus } = await list.load();
  if (isClosed(view) || !isInOpenLink(view.state)) return;
  // It then stays, since its timers would outlive it and throw.
  if (slot.get(view.state) !== wikilinkList) view.dispatch({ effects: slot.reconfigure(wikilinkList) });
  if (!completionStatus(view.state)) startCompletion(view);
}

function offer(view: EditorView): boolean {
  const isWanted = isInOpenLink(view.state);
  if (isWanted) start(view).catch(console.warn);
  return isWanted;
}

/** Offers names after `[[`. Only such a link starts it, or it would add an update of its own to every key. */
export const wikilinkCompletion = [
  slot.of([]),
  keymap.of([{ key: "Ctrl-Space", run: offer }]),
  EditorView.updateListener.of(({ view, transactions }) => {
    if (transactions.some((each) => each.isUserEvent("input.type"))) offer(view);
  }),
];

export const isCompleting = (state: EditorState): boolean => list.current?.completionStatus(state) === "active";
