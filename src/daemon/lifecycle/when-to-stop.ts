import { existsSync, statSync, watch } from "node:fs";
import { basename } from "node:path";
import { type Project, recordFile } from "../project/registry.ts";

const statsOf = (folder: string) => (existsSync(folder) ? statSync(folder, { bigint: true }) : undefined);

function onRename(path: string, listener: (name: string | null) => void): void {
  try {
    watch(path, { persistent: false }, (event, name) => event === "rename" && listener(name)).on("error", () =>
      listener(null),
    );
  } catch {
    // Out of watches: the check before each request is enough.
  }
}

/**
 * Calls `onLost` when the project's folder or its state is moved or deleted. A daemon that went on would make the
 * folder again with its next write. Call the returned check to catch moves that no watch reports, such as a parent's.
 */
export function watchProjectFolders(project: Project, onLost: (reason: string) => void): () => void {
  const { root } = project;
  const original = statsOf(root);
  const check = () => {
    if (statsOf(root)?.ino !== original?.ino) onLost(`${root} has been moved or deleted`);
    else if (!existsSync(recordFile(project))) onLost("the daemon's record has been removed");
  };
  onRename(recordFile(project), check);
  onRename(root, (name) => {
    // A folder made again at once may get the same inode. Birth times alone will not do: an overlay changes them.
    if (name === basename(root) && statsOf(root)?.birthtimeNs !== original?.birthtimeNs)
      onLost(`${root} has been replaced`);
    else check();
  });
  return check;
}

/** Calls `onIdle` once nobody has been connected or asked anything for `milliseconds`. */
export function idleTimer(milliseconds: number, onIdle: () => void) {
  let holds = 0;
  const timer = setTimeout(() => holds === 0 && onIdle(), milliseconds).unref();
  /** Keeps the daemon alive until the function that it gives is called, once. */
  function hold(): () => void {
    holds++;
    return () => {
      holds--;
      timer.refresh();
    };
  }
  return { hold, restart: () => timer.refresh() };
}
