import { LayoutDashboard } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "preact/compat";
import { stopAll } from "../../connection/transport.ts";
import { PointerActions } from "../../pointing/PointerActions.tsx";
import { IconButton, keepFocus } from "../../ui/Button.tsx";
import { isTextField } from "../../ui/commands.ts";
import { watchSize } from "../../ui/Resizer.tsx";
import { showFailure } from "../../ui/toast.ts";
import { isFinding } from "../editor/find.ts";
import type { PageEditor } from "../page-editor.ts";
import { selectionPointers } from "../pointers.ts";
import { caret } from "../preview/caret.ts";
import { addToBoard } from "./code-actions.ts";
import { useEditorValue } from "./use-editor-value.ts";

const GAP = 6;

/** Beside the selection's moving end, on the side that covers none of it, and within the visible text. */
function place({ view }: PageEditor, toolbar: HTMLElement): void {
  const { head, to } = view.state.selection.main;
  const end = view.coordsAtPos(head, head === to ? -1 : 1);
  const origin = toolbar.parentElement?.getBoundingClientRect();
  if (!origin) return;
  const visible = view.scrollDOM.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = toolbar;
  const [above, below] = end ? [end.top - height - GAP, end.bottom + GAP] : [visible.top + GAP, visible.top + GAP];
  const goesBelow = head === to ? below + height <= visible.bottom : above < visible.top;
  const left = Math.min((end?.left ?? origin.left) - width / 2, visible.right - width - 3 * GAP);
  toolbar.style.top = `${(goesBelow ? below : above) - origin.top}px`;
  toolbar.style.left = `${Math.max(left, visible.left + GAP) - origin.left}px`;
}

function Toolbar({ editor, onFocusChange }: { editor: PageEditor; onFocusChange(focused: boolean): void }) {
  const toolbar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = toolbar.current;
    if (!element) return;
    const follow = () => editor.view.requestMeasure({ key: element, read: () => place(editor, element) });
    place(editor, element);
    // A note's field goes without a blur once it is sent.
    const checkFocus = () => onFocusChange(element.contains(document.activeElement));
    document.addEventListener("focusin", checkFocus);
    return stopAll(
      () => document.removeEventListener("focusin", checkFocus),
      watchSize(element, follow),
      editor.onUpdate((update) => (update.selectionSet || update.geometryChanged) && follow()),
      () => onFocusChange(false),
    );
  }, [editor, onFocusChange]);

  return (
    <div
      ref={toolbar}
      role="toolbar"
      aria-label="Selected passage"
      className="floating absolute z-10 flex w-max items-center gap-0.5 p-1"
      onFocus={() => onFocusChange(true)}
      onBlur={(event) =>
        onFocusChange(event.currentTarget.contains(event.relatedTarget as Node | null) || !document.hasFocus())
      }
      onKeyDownCapture={({ key, shiftKey, target }) => {
        const endsNote = key === "Escape" || (key === "Enter" && !shiftKey && isTextField(target));
        if (endsNote) setTimeout(() => editor.view.focus());
      }}
    >
      <PointerActions pointers={() => selectionPointers(editor)} onDone={() => editor.view.focus()} />
      {!editor.isMarkdown && (
        <IconButton
          side="top"
          label="Add to a board"
          icon={LayoutDashboard}
          onMouseDown={keepFocus}
          onClick={() => addToBoard(editor).catch(showFailure)}
        />
      )}
    </div>
  );
}

export function SelectionToolbar({ editor, active }: { editor: PageEditor; active: boolean }) {
  const [hasFocus, setHasFocus] = useState(false);
  const isWanted = useEditorValue(editor, ({ view }) => {
    const { state } = view;
    const isInFind = isFinding(state) && !view.hasFocus;
    return !state.selection.main.empty && !state.field(caret).pressed && !isInFind;
  });
  // A note that is being written stays, even if an edit from elsewhere takes its passage away.
  return (isWanted && active) || hasFocus ? <Toolbar editor={editor} onFocusChange={setHasFocus} /> : null;
}
