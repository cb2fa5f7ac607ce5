import type { Pointer } from "../../model/pointer.ts";
import type { Loss } from "../../model/wire/attention.ts";
import type { Work } from "../../model/work.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Locator } from "./locator.ts";
import type { Route } from "./route.ts";

/** Where an anchor stands in one version of its document. It is stored as JSON. */
export interface Standing<P extends Pointer = Pointer, Place = unknown> {
  /** Names all that the anchor holds in that version, and no more. Once it is lost, what it last held. */
  pointer: P;
  /** The words that stand there, or last did. */
  words: string;
  /** Set when some or all of the target is gone. */
  loss?: Loss;
  isLost?: boolean;
  /** The pointer is a passage only because no heading names that much: the text must still stay in one section. */
  isSection?: boolean;
  /** Cards whose file, or the part of it that a frame encloses, someone other than the person has chosen since. They bring none of it (P9). */
  retargeted?: string[];
  /** An agent has been asked about it, so what a save writes in exactly its place is the answer, whatever its words. */
  mayBeReworded?: boolean;
  /** From its first such rewording on, the digest of the words that were pointed at. It holds no others. */
  pointedAt?: string;
  /** The digest of its words, while they are others. */
  rewording?: string;
  /** What the follower needs to go on from here. */
  place: Place;
}

/** How one kind of pointer is kept through changes. */
export interface Follower<Given extends Pointer, P extends Pointer, Place> {
  /** Refuses when the target is not there. */
  start(snapshot: Snapshot, pointer: Given, locator: Locator): Standing<P, Place>;
  /** `fellows` gives its holder's other anchors on the document. What moves between them does not come from outside. */
  follow(standing: Standing<P, Place>, route: Route, locator: Locator, fellows: () => Standing[]): Standing<P, Place>;
  /** The long part of `follow` that all its anchors share. It only fills caches, so the document may change meanwhile. */
  foresee?(route: Route): Work;
}
