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

const isOn = (state: EditorState) => slot.get(state) === list.current?.wikilinkList;

async function turnOn(view: EditorView): Promise<void> {
  const { wikilinkList, startCompletion } = await list.load();
  if (isClosed(view) || isOn(view.state) || !isInOpenLink(view.state)) return;
  view.dispatch({ effects: slot.reconfigure(wikilinkList) });
  startCompletion(view);
}

function offer(view: EditorView): boolean {
  const isWanted = !isOn(view.state) && isInOpenLink(view.state);
  if (isWanted) turnOn(view).catch(console.warn);
  return isWanted;
}

/** Offers names after `[[`. It is off outside such a link, where it would add an update of its own to every key. */
export const wikilinkCompletion = [
  slot.of([]),
  keymap.of([{ key: "Ctrl-Space", run: offer }]),
  EditorView.updateListener.of(({ view, transactions }) => {
    if (!transactions.some((each) => each.isUserEvent("input.type"))) return;
    if (isOn(view.state) && !isInOpenLink(view.state)) view.dispatch({ effects: slot.reconfigure([]) });
    else offer(view);
  }),
];

export const isCompleting = (state: EditorState): boolean => list.current?.completionStatus(state) === "active";
