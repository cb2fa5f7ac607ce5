import { Refusal } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import { isInTrash } from "../disk/trash.ts";
import type { ChangeLog } from "../log/log.ts";

/** A pointer that was given at a step. Until it has an anchor it has only a name, which another file may take in a pause. */
export function movedSince(log: ChangeLog, step: number, pointer: Pointer): Pointer {
  const path = log.steps.follow(pointer.path, step);
  if (path === undefined || (path !== pointer.path && isInTrash(path)))
    throw new Refusal("NOT_FOUND", `${pointer.path} was deleted or replaced meanwhile.`);
  return { ...pointer, path };
}
