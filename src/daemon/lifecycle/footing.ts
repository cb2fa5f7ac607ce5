import { existsSync, statSync, watch } from "node:fs";
import { hasRecord, recordFile } from "../project/record.ts";
import type { Project } from "../project/registry.ts";

const inodeOf = (folder: string) => (existsSync(folder) ? statSync(folder, { bigint: true }).ino : undefined);

/**
 * Calls `onLost` when the project's folder or its state is moved or deleted. A daemon that went on would make the
 * folder again with its next write. The check that it gives covers the moves that no watch reports, such as a parent's.
 */
export function watchFooting(project: Project, onLost: (reason: string) => void): () => void {
  const inode = inodeOf(project.root);
  const check = () => {
    if (inodeOf(project.root) !== inode) onLost(`${project.root} has been moved or deleted`);
    else if (!hasRecord(project)) onLost("the daemon's record has been removed");
  };
  for (const path of [project.root, recordFile(project)]) {
    try {
      watch(path, { persistent: false }, (event) => event === "rename" && check()).on("error", check);
    } catch {
      // Out of watches: the check before each request is enough.
    }
  }
  return check;
}
