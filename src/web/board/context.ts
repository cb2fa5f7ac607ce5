import { createContext, use } from "react";
import { useStore } from "zustand";
import type { BoardEditor } from "./editor.ts";
import type { BoardState } from "./state.ts";

export const EditorContext = createContext<BoardEditor | undefined>(undefined);

export function useEditor(): BoardEditor {
  const editor = use(EditorContext);
  if (!editor) throw new Error("A part of a board was rendered outside its view.");
  return editor;
}

export const useBoard = <T>(pick: (state: BoardState) => T): T => useStore(useEditor().store, pick);
