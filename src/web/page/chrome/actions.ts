import { openSearchPanel } from "@codemirror/search";
import { Code, ListTree, Search } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { usePointerCommands } from "../../pointing/actions.ts";
import { type Command, useCommands } from "../../ui/commands.ts";
import { toast } from "../../ui/toast.ts";
import { FORMATS } from "../editor/formatting.ts";
import { changeAtCaret, goToNextChange, keepChange, undoChange } from "../marks/review.ts";
import type { PageEditor } from "../page-editor.ts";
import { caretPointers, saveAll } from "../pointers.ts";

/** How the person likes pages shown. It holds for every page. */
export const usePageLook = create(persist(() => ({ source: false, outline: false }), { name: "onlythis.page" }));

const toggle = (name: "source" | "outline") => () => usePageLook.setState((look) => ({ [name]: !look[name] }));

export const PAGE_ACTIONS = {
  find: {
    label: "Find and replace",
    icon: Search,
    shortcut: "Mod+F",
    run: ({ view }: PageEditor) => openSearchPanel(view),
  },
  source: { label: "Markdown source", icon: Code, shortcut: "Mod+E", run: toggle("source") },
  outline: { label: "Outline", icon: ListTree, shortcut: "Mod+Alt+O", run: toggle("outline") },
};

export const NEXT_CHANGE_SHORTCUT = "Mod+Alt+A";

function reviewCommands(editor: PageEditor): Command[] {
  const atCaret = (act: typeof undoChange) => () => {
    const hunk = changeAtCaret(editor);
    return hunk ? act(editor, hunk) : toast("There is no agent's change on this line.");
  };
  return [
    {
      id: "page.next",
      title: "Go to the next agent change",
      shortcut: NEXT_CHANGE_SHORTCUT,
      run: () => goToNextChange(editor),
    },
    { id: "page.keep", title: "Keep the agent change at the caret", run: atCaret(keepChange) },
    { id: "page.undo", title: "Undo the agent change at the caret", run: atCaret(undoChange) },
    { id: "page.keepAll", title: "Keep all agent changes in this page", run: () => keepChange(editor) },
  ];
}

function writingCommands({ view, session }: PageEditor): Command[] {
  const formats = FORMATS.map(({ title, shortcut, run }) => ({
    id: `page.format.${title}`,
    title,
    shortcut,
    badge: "Format",
    run() {
      // The shortcut may have been pressed in another text field, which is no reason to edit the page.
      if (!view.hasFocus && document.activeElement?.matches("input, textarea, [contenteditable=true]")) return;
      view.focus();
      run(view);
    },
  }));
  return [{ id: "page.save", title: "Save now", shortcut: "Mod+S", run: () => saveAll(session) }, ...formats];
}

/** Offers all that a page can do in the palette, while its pane is the active one. */
export function usePageCommands(editor: PageEditor, active: boolean): void {
  usePointerCommands(() => caretPointers(editor), active);
  const looks = Object.entries(PAGE_ACTIONS)
    .filter(([name]) => editor.isMarkdown || name === "find")
    .map(([name, { label, shortcut, run }]) => ({
      id: `page.${name}`,
      title: label,
      shortcut,
      run: () => run(editor),
    }));
  useCommands(editor.isMarkdown ? [...looks, ...reviewCommands(editor), ...writingCommands(editor)] : looks, active);
}
