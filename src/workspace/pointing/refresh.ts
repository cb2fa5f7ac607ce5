import { isAtOrUnder } from "../../model/document.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Workspace } from "../workspace.ts";

const PAUSE_MS = 120;

/** Calls `refresh` soon after a change that may alter what the pointers hold, once for a run of changes. */
export function followDocuments(workspace: Workspace, pointers: () => Pointer[], refresh: () => void): void {
  let timer: NodeJS.Timeout | undefined;
  workspace.documents.onChange((path) => {
    // A card may show any page, so cards follow them all.
    if (timer || !pointers().some((pointer) => pointer.kind === "cards" || isAtOrUnder(pointer.path, path))) return;
    timer = setTimeout(() => {
      timer = undefined;
      workspace.inBackground(refresh);
    }, PAUSE_MS).unref();
  });
}
