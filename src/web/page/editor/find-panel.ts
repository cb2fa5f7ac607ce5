import { getSearchQuery, search, searchKeymap, searchPanelOpen } from "@codemirror/search";
import type { EditorState } from "@codemirror/state";
import { type EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { element } from "../../markdown/dom.ts";

export { openSearchPanel, searchPanelOpen } from "@codemirror/search";

const MOST_COUNTED = 9999;
/** Counting reads the whole page, so it waits for a pause in the typing. */
const PAUSE_MS = 100;

function describeMatches(state: EditorState): string {
  const query = getSearchQuery(state);
  if (!query.valid) return query.search ? "Not a valid pattern" : "";
  const { from, to } = state.selection.main;
  const cursor = query.getCursor(state);
  let [total, current] = [0, 0];
  for (let match = cursor.next(); !match.done && total <= MOST_COUNTED; match = cursor.next()) {
    total++;
    if (match.value.from === from && match.value.to === to) current = total;
  }
  const all = total > MOST_COUNTED ? `over ${MOST_COUNTED}` : total;
  if (current > 0) return `${current} of ${all}`;
  return total === 0 ? "No matches" : `${all} ${total === 1 ? "match" : "matches"}`;
}

/** Says in Find's panel how many matches there are, and which one is selected. */
const findCount = ViewPlugin.define((view: EditorView) => {
  const label = element("output", { className: "page-find-count" });
  let timer: ReturnType<typeof setTimeout> | undefined;
  function show(): void {
    const field = view.dom.querySelector(".cm-search [main-field]");
    if (field?.nextSibling !== label) field?.after(label);
    label.textContent = field ? describeMatches(view.state) : "";
  }
  return {
    update({ state, startState, docChanged, selectionSet }: ViewUpdate) {
      if (!searchPanelOpen(state)) return;
      const hasOpened = !searchPanelOpen(startState);
      if (!hasOpened && !docChanged && !selectionSet && getSearchQuery(state) === getSearchQuery(startState)) return;
      clearTimeout(timer);
      timer = setTimeout(show, hasOpened ? 0 : PAUSE_MS);
    },
    destroy: () => clearTimeout(timer),
  };
});

// Both would select many ranges, and the first is Add to chat.
const findKeys = searchKeymap.filter(({ key }) => key !== "Mod-Shift-l" && key !== "Mod-d");

export const findPanel = [search({ top: true }), keymap.of(findKeys), findCount];
