import { useCallback, useSyncExternalStore } from "preact/compat";
import type { PageEditor } from "../page-editor.ts";

/** Renders again whenever what `read` takes from the editor is another value. */
export function useEditorValue<T>(editor: PageEditor, read: (editor: PageEditor) => T): T {
  const subscribe = useCallback((notify: () => void) => editor.onUpdate(notify), [editor]);
  return useSyncExternalStore(subscribe, () => read(editor));
}
