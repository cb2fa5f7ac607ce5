import { historyField } from "@codemirror/commands";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { diffText } from "../../model/change/diff.ts";
import { frontMatterEnd } from "../../model/markdown/front-matter.ts";
import { editFromElsewhere, toChangeSet } from "./editor/document.ts";

const MOST_REMEMBERED = 20;
const FIELDS = { history: historyField };

const remembered = new Map<string, { state: unknown; scroll: StateEffect<unknown> }>();

/** Keeps an editor's caret, scroll position and undo stack for when its tab is shown again. */
export function rememberPlace(key: string, view: EditorView): void {
  remembered.delete(key);
  remembered.set(key, { state: view.state.toJSON(FIELDS), scroll: view.scrollSnapshot() });
  const [oldest] = remembered.keys();
  if (remembered.size > MOST_REMEMBERED && oldest) remembered.delete(oldest);
}

/** Below the front matter and the title, which would otherwise open as source. */
function firstCaret(text: string): number {
  const start = frontMatterEnd(text);
  return start + (/^\n*# .*\n/.exec(text.slice(start, start + 500))?.[0].length ?? 0);
}

export function restorePlace(
  key: string,
  text: string,
  extensions: Extension,
): { state: EditorState; scrollTo?: StateEffect<unknown> } {
  const place = remembered.get(key);
  if (!place) return { state: EditorState.create({ doc: text, selection: { anchor: firstCaret(text) }, extensions }) };
  const old = EditorState.fromJSON(place.state, { extensions }, FIELDS);
  const changes = toChangeSet(diffText(old.doc.toString(), text), old.doc.length);
  return { state: old.update(editFromElsewhere(changes)).state, scrollTo: place.scroll.map(changes) };
}
