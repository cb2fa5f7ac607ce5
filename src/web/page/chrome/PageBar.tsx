import { CheckCheck } from "lucide-react";
import type { SessionState } from "../../../model/page/session.ts";
import { actOn, POINTER_ACTIONS } from "../../pointing/actions.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { count } from "../../ui/wording.ts";
import { marksOf } from "../editor/marks.ts";
import { goToNextChange, keepChange } from "../marks/review.ts";
import { type PageEditor, useEditorValue } from "../page-editor.ts";
import { pagePointers } from "../pointers.ts";
import { NEXT_CHANGE_SHORTCUT, PAGE_ACTIONS, usePageLook } from "./actions.ts";

function saveMark({ unsaved, editable, phase }: SessionState): string {
  if (unsaved) return "Unsaved";
  if (phase === "missing") return "Not on disk";
  return editable ? "Saved" : "Read-only";
}

function UnseenChanges({ editor }: { editor: PageEditor }) {
  const unseen = useEditorValue(editor, ({ view }) => marksOf(view, "unseen").length);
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
        {count(unseen, "agent change")}
      </Button>
      <IconButton size="sm" label="Keep all" icon={CheckCheck} onClick={() => keepChange(editor)} />
    </>
  );
}

export function PageBar({ editor, state }: { editor: PageEditor; state: SessionState }) {
  const look = usePageLook();
  const button = (name: keyof typeof PAGE_ACTIONS, pressed?: boolean) => {
    const { run, ...rest } = PAGE_ACTIONS[name];
    return <IconButton size="sm" {...rest} pressed={pressed} onClick={() => run(editor)} />;
  };
  return (
    <div className="flex h-8 shrink-0 items-center gap-0.5 pr-2 pl-3 text-faint text-xs">
      <span className="min-w-0 flex-1 truncate">{state.path.split("/").join(" / ")}</span>
      <UnseenChanges editor={editor} />
      <span data-save-mark className="min-w-14 shrink-0 px-1.5 text-right">
        {saveMark(state)}
      </span>
      {button("find")}
      {editor.isMarkdown && button("source", look.source)}
      {editor.isMarkdown && button("outline", look.outline)}
      <span className="mx-1 h-3.5 border-l" />
      {Object.values(POINTER_ACTIONS).map(({ label, icon, act }) => (
        <IconButton
          key={label}
          size="sm"
          icon={icon}
          label={`${label}: the whole ${editor.isMarkdown ? "page" : "file"}`}
          onClick={() => actOn(() => pagePointers(editor), act)}
        />
      ))}
    </div>
  );
}
