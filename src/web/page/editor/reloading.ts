import type { StateEffect } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import { beforeReload } from "../../connection/saving.ts";

const storageKey = (key: string) => `onlythis.place.${key}`;

/** Stores the caret and the top line when the app reloads itself, which should not cost the reader their place. */
export const keepPlaceOverReload = (key: string) =>
  ViewPlugin.define((view) => ({
    destroy: beforeReload.on(() => {
      const line = view.lineBlockAtHeight(view.scrollDOM.getBoundingClientRect().top - view.documentTop);
      sessionStorage.setItem(storageKey(key), `${view.state.selection.main.head} ${line.from}`);
    }),
  }));

/** That place, once. */
export function placeBeforeReload(key: string, length: number): { caret?: number; scrollTo?: StateEffect<unknown> } {
  const stored = sessionStorage.getItem(storageKey(key))?.split(" ") ?? [];
  sessionStorage.removeItem(storageKey(key));
  const [caret, top] = stored.map((at) => Math.min(Number(at), length));
  return { caret, scrollTo: top ? EditorView.scrollIntoView(top, { y: "start" }) : undefined };
}
