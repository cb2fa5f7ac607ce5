import type { Side } from "../../../model/board/types.ts";
import { DOCUMENT_DRAG_TYPE } from "../../navigation.ts";
import { isTextField, matchesShortcut, runCommand } from "../../ui/commands.ts";
import { showFailure } from "../../ui/toast.ts";
import { copySelection, receiveTransfer } from "../actions/clipboard.ts";
import { boardCommands } from "../actions/commands.ts";
import { goToNeighbour, nudge, removeSelection } from "../actions/selection.ts";
import type { BoardEditor } from "../editor.ts";
import { withMembers } from "../scene/scene.ts";
import type { PointerInput } from "./pointer-input.ts";

const ARROWS: Record<string, Side> = { ArrowUp: "top", ArrowRight: "right", ArrowDown: "bottom", ArrowLeft: "left" };
const NUDGE = { small: 4, large: 24 };

/** Escape ends one thing at a time: a drag, then a tool, the selection, the outline. */
function backOut(editor: BoardEditor, pointer: PointerInput): boolean {
  if (pointer.cancel()) return true;
  const { tool, selection, outline } = editor.state;
  if (tool !== "select") editor.set({ tool: "select" });
  else if (selection.size > 0) editor.select([]);
  else if (outline) editor.set({ outline: undefined });
  else return false;
  return true;
}

function act(editor: BoardEditor, pointer: PointerInput, event: KeyboardEvent): boolean {
  if (event.key === "Escape") return backOut(editor, pointer);
  const isOnControl = event.target instanceof Element && event.target.matches("button, a, summary, audio, video");
  const side = ARROWS[event.key];
  if (isOnControl && (side || event.key === " " || event.key === "Enter")) return false;
  if (editor.state.preview) return false;
  if (event.key === " ") {
    if (editor.state.tool !== "pan") editor.set({ tool: "pan" });
    return true;
  }
  if (side && !event.ctrlKey && !event.metaKey) {
    if (event.altKey || editor.state.selection.size === 0 || !editor.isWritable) goToNeighbour(editor, side);
    else nudge(editor, side, event.shiftKey ? NUDGE.large : NUDGE.small);
    return true;
  }
  const command = Object.values(boardCommands(editor)).find(({ shortcut, otherShortcut }) =>
    [shortcut, otherShortcut].some((keys) => keys && matchesShortcut(event, keys)),
  );
  if (!command || command.isNative) return false;
  if (command.enabled) void runCommand(command);
  return true;
}

interface Listening {
  editor: BoardEditor;
  pointer: PointerInput;
  /** Whether an event that reaches the document is meant for this board. */
  isOurs(): boolean;
  signal: AbortSignal;
}

export function followKeyboard({ editor, pointer, isOurs, signal }: Listening): void {
  const stopPanning = () => editor.state.tool === "pan" && editor.set({ tool: "select" });
  const onKey = (event: KeyboardEvent) => {
    if (event.defaultPrevented || !isOurs() || isTextField(event.target)) return;
    if (act(editor, pointer, event)) event.preventDefault();
  };
  document.addEventListener("keydown", onKey, { signal });
  document.addEventListener("keyup", (event) => event.key === " " && stopPanning(), { signal });
  window.addEventListener("blur", stopPanning, { signal });
}

const DROPPED_TYPES = ["Files", "text/plain", "text/uri-list", DOCUMENT_DRAG_TYPE];

/** Copy, cut, paste and drop. */
export function followTransfers({ editor, pointer, isOurs, signal }: Listening): void {
  const onClipboard = (name: "copy" | "cut" | "paste", handle: (data: DataTransfer) => boolean) => {
    const listener = (event: ClipboardEvent) => {
      if (!event.clipboardData || !isOurs() || isTextField(document.activeElement)) return;
      if (handle(event.clipboardData)) event.preventDefault();
    };
    document.addEventListener(name, listener, { signal });
  };
  onClipboard("copy", (data) => copySelection(editor, data));
  onClipboard("cut", (data) => {
    const isCopied = copySelection(editor, data);
    if (isCopied) removeSelection(editor, withMembers(editor.scene.board, editor.state.selection).cards);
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
