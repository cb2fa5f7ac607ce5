import type { StateCommand } from "@codemirror/state";
import { CheckCheck, Code, FilePen, ListTree, Search } from "lucide-react";
import { memo, type ReactNode } from "preact/compat";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { SessionState } from "../../../model/page/session.ts";
import { useCorner } from "../../layout/corner.ts";
import { usePointerCommands } from "../../pointing/actions.ts";
import { WholeActions } from "../../pointing/WholeActions.tsx";
import { Button, IconButton } from "../../ui/Button.tsx";
import { type Command, useCommands } from "../../ui/commands.ts";
import { toast } from "../../ui/toast.ts";
import { count } from "../../ui/wording.ts";
import { openFind } from "../editor/find.ts";
import { FORMATS } from "../editor/formatting.ts";
import { marksOf } from "../editor/marks.ts";
import { insertTable, TABLE_EDITS } from "../editor/typing/tables.ts";
import { changeAtCaret, goToNextChange, keepChange, undoChange } from "../marks/review.ts";
import type { PageEditor } from "../page-editor.ts";
import { caretPointers, pagePointers, saveAll } from "../pointers.ts";
import { FOLLOW_SHORTCUT, followAtCaret } from "../preview/links.ts";
import { addToBoard, openAtCaret } from "./code-actions.ts";
import { TableButtons } from "./TableButtons.tsx";
import { useEditorValue } from "./use-editor-value.ts";

/** How the person likes pages shown. It holds for every page. */
export const usePageLook = create(persist(() => ({ source: false, outline: false }), { name: "onlythis.page" }));

const toggle = (name: "source" | "outline") => () => usePageLook.setState((look) => ({ [name]: !look[name] }));

const PAGE_ACTIONS = {
  find: {
    label: "Find and replace",
    icon: Search,
    shortcut: "Mod+F",
    run: ({ view }: PageEditor) => openFind(view),
  },
  source: { label: "Markdown source", icon: Code, shortcut: "Mod+E", run: toggle("source") },
  outline: { label: "Outline", icon: ListTree, shortcut: "Mod+Alt+O", run: toggle("outline") },
};

const NEXT_CHANGE_SHORTCUT = "Mod+Alt+A";

function reviewCommands(editor: PageEditor): Command[] {
  const atCaret = (act: typeof undoChange) => () => {
    const hunk = changeAtCaret(editor);
    return hunk ? act(editor, hunk) : toast("There is no agent's change on this line.");
  };
  return [
    {
      id: "page.next",
      title: "Go to the next unseen change",
      shortcut: NEXT_CHANGE_SHORTCUT,
      run: () => goToNextChange(editor),
    },
    { id: "page.keep", title: "Keep the unseen change at the caret", run: atCaret(keepChange) },
    { id: "page.undo", title: "Undo the unseen change at the caret", run: atCaret(undoChange) },
    { id: "page.keepAll", title: "Keep all unseen changes in this page", run: () => keepChange(editor) },
  ];
}

function writingCommands({ view }: PageEditor): Command[] {
  const tableEdits = Object.values(TABLE_EDITS).map(({ title, run }) => ({ title: `Table: ${title}`, run }));
  const all: { title: string; shortcut?: string; run: StateCommand }[] = [
    ...FORMATS,
    { title: "Insert a table", run: insertTable },
    ...tableEdits,
  ];
  const formats = all.map(({ title, shortcut, run }) => ({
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
  const follow = () => followAtCaret(view) || toast("There is no link at the caret.");
  const title = "Follow the link at the caret";
  return [...formats, { id: "page.follow", title, shortcut: FOLLOW_SHORTCUT, bound: false, run: follow }];
}

const codeCommands = (editor: PageEditor): Command[] => [
  { id: "code.editor", title: "Open in editor", run: () => openAtCaret(editor) },
  { id: "code.card", title: "Add the selected lines to a board", run: () => addToBoard(editor) },
];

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
  const save = { id: "page.save", title: "Save now", shortcut: "Mod+S", run: () => saveAll(editor.session) };
  const own = (editor.isMarkdown ? writingCommands : codeCommands)(editor);
  useCommands([...looks, ...reviewCommands(editor), save, ...own], active);
}

function saveMark({ unsaved, editable, phase }: SessionState, hasConflict: boolean): string {
  if (unsaved) return "Unsaved";
  if (hasConflict) return "Conflict";
  if (phase === "missing") return "Not on disk";
  return editable ? "Saved" : "Read-only";
}

function UnseenChanges({ editor }: { editor: PageEditor }) {
  const unseen = useEditorValue(editor, ({ view }) => marksOf(view, "unseen").length);
  useCorner(unseen > 0);
  if (unseen === 0) return null;
  return (
    <>
      <Button
        hint="Go to the next one"
        shortcut={NEXT_CHANGE_SHORTCUT}
        size="sm"
        variant="ghost"
        onClick={() => goToNextChange(editor)}
      >
        <span className="size-1.5 rounded-full bg-added" />
        <span className="@max-md:sr-only">{count(unseen, "unseen change")}</span>
      </Button>
      <IconButton size="sm" label="Keep all" icon={CheckCheck} onClick={() => keepChange(editor)} />
    </>
  );
}

/** Each save draws the bar twice, and changes none of these. */
const Buttons = memo(({ editor, tools }: { editor: PageEditor; tools?: ReactNode }) => {
  const look = usePageLook();
  const button = (name: keyof typeof PAGE_ACTIONS, pressed?: boolean) => {
    const { run, ...rest } = PAGE_ACTIONS[name];
    return <IconButton size="sm" {...rest} pressed={pressed} onClick={() => run(editor)} />;
  };
  return (
    <>
      {button("find")}
      {!editor.isMarkdown && (
        <IconButton size="sm" label="Open in editor" icon={FilePen} onClick={() => openAtCaret(editor)} />
      )}
      {editor.isMarkdown && button("source", look.source)}
      {editor.isMarkdown && button("outline", look.outline)}
      <span className="mx-1 h-3.5 border-l" />
      {tools}
      <WholeActions noun={editor.isMarkdown ? "page" : "file"} pointers={() => pagePointers(editor)} />
    </>
  );
});

export function PageBar({ editor, state, tools }: { editor: PageEditor; state: SessionState; tools?: ReactNode }) {
  const hasConflict = useEditorValue(editor, ({ view }) => marksOf(view, "conflict").length > 0);
  return (
    <div className="isolate flex h-8 shrink-0 items-center gap-0.5 pr-2 pl-3 text-faint text-xs">
      <span className="min-w-0 flex-1 truncate">{state.path.split("/").join(" / ")}</span>
      {editor.isMarkdown && state.editable && <TableButtons editor={editor} />}
      <UnseenChanges editor={editor} />
      <span data-save-mark className="min-w-14 shrink-0 px-1.5 text-right">
        {saveMark(state, hasConflict)}
      </span>
      <Buttons editor={editor} tools={tools} />
    </div>
  );
}
