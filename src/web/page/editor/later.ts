import { Facet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { copyText, showFailure, toast } from "../../ui/toast.ts";

// Some text takes time to make, such as the link to an upload. Meanwhile the person may type on, or close the editor.

/** A place in a document that is followed without an editor. Either call ends that. */
export interface KeptPlace {
  insert(text: string): void;
  forget(): void;
}

/** Given by an editor whose document outlives it. */
export const keepPlace = Facet.define<(at: number) => KeptPlace>();

const setPlace = StateEffect.define<{ key: object; at?: number }>();

const places = StateField.define<Map<object, number>>({
  create: () => new Map(),
  update(before, transaction) {
    const after = new Map([...before].map(([key, at]) => [key, transaction.changes.mapPos(at)]));
    for (const effect of transaction.effects) {
      if (!effect.is(setPlace)) continue;
      if (effect.value.at === undefined) after.delete(effect.value.key);
      else after.set(effect.value.key, effect.value.at);
    }
    return after;
  },
});

const closed = new WeakSet<EditorView>();

export const isClosed = (view: EditorView): boolean => closed.has(view);

export const noteClosing = ViewPlugin.define((view) => ({ destroy: () => closed.add(view) }));

export const laterInsertions = places;

function insertAt(view: EditorView, at: number, insert: string): void {
  const changes = view.state.changes({ from: at, insert });
  view.dispatch({ changes, selection: view.state.selection.map(changes, 1), userEvent: "input.paste" });
}

export async function insertLater(view: EditorView, at: number, making: Promise<string>): Promise<void> {
  const key = {};
  const kept = view.state.facet(keepPlace)[0]?.(at);
  view.dispatch({ effects: setPlace.of({ key, at }) });
  const text = await making.catch((error) => {
    showFailure(error);
    return "";
  });
  if (text && isClosed(view)) {
    const action = { label: "Copy it", run: () => copyText(text, "Copied").catch(showFailure) };
    if (kept) kept.insert(text);
    else toast("The card was closed before what you pasted was ready.", { action, isFailure: true });
    return;
  }
  kept?.forget();
  if (text) insertAt(view, view.state.field(places).get(key) ?? at, text);
  view.dispatch({ effects: setPlace.of({ key }) });
}
