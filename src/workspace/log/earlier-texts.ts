import { applyChange, invertChange, type TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { Recent } from "../../model/recent.ts";
import { Snapshot } from "../kinds/snapshot.ts";

/** To take back a formatter's change costs tens of milliseconds, and following one anchor asks for that twice. */
const texts = new Recent<string>(2);

const keyOf = (before: Version, after: Snapshot) => `${before} ${after.version}`;

/** The version from which the change led to `after`. */
export function snapshotBefore(after: Snapshot, change: TextChange, version: Version): Snapshot {
  const text = texts.get(keyOf(version, after), () => applyChange(after.text, invertChange(change)));
  return new Snapshot(after.path, text, version);
}

/** For a step that has only just been made, and that anchors are about to follow. */
export function cacheTextBefore(before: Snapshot, after: Snapshot): void {
  texts.get(keyOf(before.version, after), () => before.text);
}
