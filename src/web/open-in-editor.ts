import { create } from "zustand";
import { persist } from "zustand/middleware";
import { type DocumentPath, isAbsolutePath } from "../model/document.ts";
import { useProject } from "./connection/project.ts";

const encodePath = (file: string) =>
  `/${file.replace(/^\//, "").toWellFormed().split("/").map(encodeURIComponent).join("/")}`.replace(
    /^(\/\w)%3A/,
    "$1:",
  );

const fileScheme = (scheme: string) => (file: string, line: number) => `${scheme}://file${encodePath(file)}:${line}`;

/** Each is reached by its URL scheme, which the browser asks about. No command is run. */
export const EDITORS = {
  vscode: { label: "VS Code", url: fileScheme("vscode") },
  cursor: { label: "Cursor", url: fileScheme("cursor") },
  vscodium: { label: "VSCodium", url: fileScheme("vscodium") },
  windsurf: { label: "Windsurf", url: fileScheme("windsurf") },
  zed: { label: "Zed", url: fileScheme("zed") },
  idea: {
    label: "IntelliJ IDEA",
    url: (file: string, line: number) => `idea://open?file=${encodeURIComponent(file.toWellFormed())}&line=${line}`,
  },
};

export type EditorName = keyof typeof EDITORS;

export const useEditorChoice = create(persist(() => ({ name: "vscode" as EditorName }), { name: "onlythis.editor" }));

export function openInEditor(path: DocumentPath, line = 1): void {
  const project = useProject.getState().roots.find(({ isProject }) => isProject);
  const file = isAbsolutePath(path) ? path : `${project?.folder}/${path}`;
  const { url } = EDITORS[useEditorChoice.getState().name] ?? EDITORS.vscode;
  // Not by `location`, which would have the page get ready to unload.
  window.open(url(file, line), "_blank", "noopener");
}
