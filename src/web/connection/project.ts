import { create } from "zustand";
import {
  afterMove,
  type DocumentPath,
  folderOf,
  isAbsolutePath,
  isAtOrUnder,
  type Root,
} from "../../model/document.ts";
import type { Result } from "../../model/wire/index.ts";
import { showFailure } from "../ui/toast.ts";
import { transport, whenOnline } from "./transport.ts";

/** `id` is empty until the daemon has answered. */
export const useProject = create<Result<"project.info">>(() => ({
  id: "",
  roots: [],
  notices: [],
  version: "",
  command: "onlythis",
  drawer: false,
}));

/** Keeps `useProject` up to date. Called once, after the transport is set. */
export function followProject(): void {
  transport.on("project.changed", (project) => useProject.setState(project));
  whenOnline(() => transport.request("project.info", {}).then((project) => useProject.setState(project), showFailure));
}

export function rootOf(path: DocumentPath, roots: Root[]): Root | undefined {
  if (!isAbsolutePath(path)) return roots.find((root) => root.isProject);
  return roots.filter((root) => isAtOrUnder(path, root.folder)).sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** The folders that hold `path`, from its own up to its root's. The project itself is not among them. */
export function foldersAbove(path: DocumentPath, roots: Root[]): DocumentPath[] {
  const root = rootOf(path, roots);
  const folder = folderOf(path);
  if (!root || folder === "" || path === root.folder) return [];
  return [folder, ...foldersAbove(folder, roots)];
}

/** A path to show: one in another root starts with that root's name. */
export function shortPath(path: DocumentPath, roots: Root[]): string {
  const root = rootOf(path, roots);
  return !root || root.isProject ? path : afterMove(path, root.folder, root.name);
}
