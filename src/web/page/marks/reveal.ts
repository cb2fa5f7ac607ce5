import { EditorView } from "@codemirror/view";
import type { Reveal } from "../../shell/view.ts";
import type { PageEditor } from "../page-editor.ts";
import { locate, placeInEditor } from "./follow.ts";

const SPACE_ABOVE = 96;

/** Scrolls to a place and highlights it. The caret and the focus move only if the person asked for the place. */
export async function showPlace(editor: PageEditor, { pointer, focus }: Reveal): Promise<void> {
  const { view } = editor;
  if (focus) view.focus();
  if (pointer.kind === "whole") return;
  await placeInEditor(
    editor,
    () => locate(pointer),
    ([range]) => {
      if (!range) return;
      view.dispatch({
        selection: focus ? { anchor: range.from } : undefined,
        effects: [
          EditorView.scrollIntoView(range.from, { y: "start", yMargin: SPACE_ABOVE }),
          editor.highlight("revealed", [range]),
        ],
      });
    },
  );
}
