import type { Side } from "../../../model/board/types.ts";
import { runCommand } from "../../shell/commands.ts";
import { isTextField, matchesShortcut } from "../../ui/shortcuts.ts";
import { boardCommands } from "../actions/commands.ts";
import { goToNeighbour, nudge } from "../actions/selection.ts";
import type { BoardEditor } from "../editor.ts";
import type { PointerInput } from "./pointer-input.ts";

const ARROWS: Record<string, Side> = { ArrowUp: "top", ArrowRight: "right", ArrowDown: "bottom", ArrowLeft: "left" };
const NUDGE = { small: 4, large: 24 };

/** Escape takes back one thing at a time, the most passing first. */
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

/** `isOurs` says whether an event that reaches the document is meant for this board. */
export function followKeyboard(
  editor: BoardEditor,
  pointer: PointerInput,
  isOurs: (event: Event) => boolean,
  signal: AbortSignal,
): void {
  const stopPanning = () => editor.state.tool === "pan" && editor.set({ tool: "select" });
  const onKey = (event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing || !isOurs(event) || isTextField(event.target)) return;
    if (act(editor, pointer, event)) event.preventDefault();
  };
  document.addEventListener("keydown", onKey, { signal });
  document.addEventListener("keyup", (event) => event.key === " " && stopPanning(), { signal });
  window.addEventListener("blur", stopPanning, { signal });
}
