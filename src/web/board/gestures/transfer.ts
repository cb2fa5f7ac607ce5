import { DOCUMENT_DRAG_TYPE } from "../../shell/navigation.ts";
import { isTextField } from "../../ui/shortcuts.ts";
import { showFailure } from "../../ui/toast.ts";
import { copySelection, receiveTransfer } from "../actions/clipboard.ts";
import { removeSelection } from "../actions/selection.ts";
import type { BoardEditor } from "../editor.ts";
import type { PointerInput } from "./pointer-input.ts";

const DROPPED_TYPES = ["Files", "text/plain", "text/uri-list", DOCUMENT_DRAG_TYPE];

/** Copy, cut, paste and drop. `isOurs` says whether an event that reaches the document is meant for this board. */
export function followTransfers(
  editor: BoardEditor,
  pointer: PointerInput,
  isOurs: (event: Event) => boolean,
  signal: AbortSignal,
): void {
  const onClipboard = (name: "copy" | "cut" | "paste", handle: (data: DataTransfer) => boolean) => {
    const listener = (event: ClipboardEvent) => {
      if (!event.clipboardData || !isOurs(event) || isTextField(document.activeElement)) return;
      if (handle(event.clipboardData)) event.preventDefault();
    };
    document.addEventListener(name, listener, { signal });
  };
  onClipboard("copy", (data) => copySelection(editor, data));
  onClipboard("cut", (data) => {
    const isCopied = copySelection(editor, data);
    if (isCopied) removeSelection(editor, { withMembers: true });
    return isCopied;
  });
  onClipboard("paste", (data) => {
    receiveTransfer(editor, data, editor.landingPoint()).catch(showFailure);
    return true;
  });

  const takes = ({ dataTransfer, target }: DragEvent) =>
    !isTextField(target) && DROPPED_TYPES.some((type) => dataTransfer?.types.includes(type));
  const onDrop = (event: DragEvent) => {
    if (!event.dataTransfer || !takes(event)) return;
    event.preventDefault();
    event.stopPropagation();
    editor.focus();
    receiveTransfer(editor, event.dataTransfer, pointer.boardPoint(event)).catch(showFailure);
  };
  editor.surface?.addEventListener("dragover", (event) => takes(event) && event.preventDefault(), { signal });
  editor.surface?.addEventListener("drop", onDrop, { signal });
}
