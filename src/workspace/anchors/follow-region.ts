import type { RegionPointer } from "../../model/pointer.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Follower } from "./follower.ts";

/** Nothing says where pixels have gone, so a region holds only for as long as its file has the same bytes (P9). */
function standingIn({ path, version }: Snapshot, given: RegionPointer) {
  const pointer = { ...given, path, version: given.version ?? version };
  const standing = { pointer, words: "", place: null };
  if (pointer.version === version) return standing;
  return { ...standing, isLost: true, loss: { what: "The file has been replaced.", words: "" } };
}

export const regionFollower: Follower<RegionPointer, RegionPointer, null> = {
  start(snapshot, pointer, locator) {
    const standing = standingIn(snapshot, pointer);
    if (!("isLost" in standing)) locator.locateIn(snapshot, pointer);
    return standing;
  },
  follow: ({ pointer }, { end }) => standingIn(end, pointer),
};
