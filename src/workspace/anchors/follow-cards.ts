import { framesAround } from "../../model/board/board.ts";
import { picturesCutBy } from "../../model/board/framed-pictures.ts";
import { type Box, contains, type Size } from "../../model/board/geometry.ts";
import type { Card, ItemChange } from "../../model/board/types.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import type { CardsPointer } from "../../model/pointer.ts";
import { counted } from "../../model/text.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { boardChangeOf } from "../log/steps.ts";
import { searchedText } from "../passages/card-passages.ts";
import type { Follower, Standing } from "./follower.ts";
import type { Locator } from "./locator.ts";
import { isByPerson, type Route } from "./route.ts";

/** A card, frame or element that was pointed at. */
interface Named {
  id: string;
  words: string;
  isGone?: boolean;
}

/** What a frame encloses of a picture's card, from that card's corner. */
interface Enclosed extends Size {
  id: string;
  part: Box;
}

interface Place {
  named: Named[];
  /** With the members of frames. */
  held: string[];
  /** Members that someone other than the person has brought in from elsewhere on the board (P9). */
  strangers: string[];
  /** What was held before something named was deleted. If that was a frame, an undo brings its members back. */
  former?: string[];
  /** As the person last left them. */
  enclosed?: Enclosed[];
}

type CardChange = ItemChange & { byPerson: boolean };

const changesOn = new WeakMap<Route, Map<string, CardChange[]>>();

/** What happened to each card on the way, oldest first. */
function changesOf(route: Route): Map<string, CardChange[]> {
  const changes =
    changesOn.get(route) ??
    Map.groupBy(
      route.steps
        .flatMap((step) => (boardChangeOf(step) ?? []).map((item) => ({ ...item, byPerson: isByPerson(step) })))
        .filter(({ on }) => on === "card"),
      ({ id }) => id,
    );
  changesOn.set(route, changes);
  return changes;
}

const isMove = ({ before, after }: ItemChange) =>
  before && after && ["x", "y", "width", "height", "type"].some((key) => key in after);

const choosesFile = ({ after }: ItemChange) => after && ["file", "subpath", "type"].some((key) => key in after);

const wordsOf = (snapshot: Snapshot, id: string) =>
  HANDLERS[snapshot.kind].passageAt(snapshot, { card: id })?.text ?? "";

/** Refuses when the document cannot be read, which says nothing about the card. */
function exists(snapshot: Snapshot, id: string, locator: Locator): boolean {
  try {
    return !!locator.locateIn(snapshot, { kind: "cards", path: snapshot.path, ids: [id] });
  } catch (error) {
    if (error instanceof Refusal && error.code === "FRAME_SCOPE_UNAVAILABLE") return false;
    throw error;
  }
}

/** An id can be used again, so a card that was removed is back only when it says what it said. */
function followNamed({ id, words, isGone }: Named, route: Route, locator: Locator): Named {
  const changes = changesOf(route).get(id) ?? [];
  const removed = isGone ? undefined : changes.find(({ after }) => !after)?.before;
  const last = removed ? searchedText(removed) : words;
  if (!exists(route.end, id, locator)) return { id, words: last, isGone: true };
  const today = wordsOf(route.end, id);
  const added = changes.findLast(({ before }) => !before)?.after;
  const isSame = !(isGone || removed) || today === last || (added && searchedText(added) === last);
  return isSame ? { id, words: today } : { id, words: last, isGone: true };
}

/** A new card joins the frame that it is made in. One from elsewhere joins only by the person's own hand. */
function mayJoin(id: string, frames: string[], route: Route): boolean {
  const changes = changesOf(route);
  const own = changes.get(id) ?? [];
  const isNew = own.some(({ before }) => !before) && own.every(({ after }) => after);
  const moves = [...own, ...(isNew ? [] : frames.flatMap((frame) => changes.get(frame) ?? []))].filter(isMove);
  return (isNew || moves.length > 0) && moves.every(({ byPerson }) => byPerson);
}

const present = (named: Named[]) => named.flatMap(({ id, isGone }) => (isGone ? [] : id));

const cardsOf = (snapshot: Snapshot, named: Named[], locator: Locator): Card[] =>
  unlessRefused(() => locator.locateIn(snapshot, { kind: "cards", path: snapshot.path, ids: present(named) }).cards) ??
  [];

function enclosedBy(snapshot: Snapshot, members: Card[], held: string[]): Enclosed[] {
  const whole = new Set(held);
  return members
    .flatMap((frame) => picturesCutBy(snapshot.boardFile.board, frame))
    .flatMap(({ card: { id, x, y, width, height }, part }) =>
      whole.has(id) ? [] : { id, width, height, part: { ...part, x: part.x - x, y: part.y - y } },
    );
}

/** Other pixels come into a frame only by the person's own hand (P9). `strayed` are the pictures of which some have. */
function followEnclosed(before: Enclosed[], today: Enclosed[], isPersons: (id: string) => boolean) {
  const isKnown = ({ id, width, height, part }: Enclosed) =>
    before.some((old) => old.id === id && old.width === width && old.height === height && contains(old.part, part));
  const placed = new Set(today.map(({ id }) => id).filter(isPersons));
  return {
    enclosed: [...before.filter(({ id }) => !placed.has(id)), ...today.filter(({ id }) => placed.has(id))],
    strayed: today.flatMap((each) => (placed.has(each.id) || isKnown(each) ? [] : each.id)),
  };
}

function standingOf(snapshot: Snapshot, place: Place): Standing<CardsPointer, Place> {
  const { named, held, strangers } = place;
  const say = (some: Named[]) => some.map(({ words }) => words).join("\n");
  const pointerTo = (ids: string[]): CardsPointer => ({ kind: "cards", path: snapshot.path, ids });
  const gone = named.filter(({ isGone }) => isGone);
  const isLost = gone.length === named.length;
  const which = named.length === 1 ? "The card or frame" : `${gone.length} of the ${counted(named.length, "card")}`;
  const losses = gone.length > 0 ? [`${which} ${gone.length === 1 ? "has" : "have"} been deleted.`] : [];
  let ids = isLost ? named.map(({ id }) => id) : present(named);
  if (strangers.length > 0) {
    // A frame's id brings all of its members, so those that are held are named one by one.
    const { board } = snapshot.boardFile;
    const around = strangers.flatMap((id) => board.cards.get(id) ?? []).flatMap((card) => framesAround(board, card));
    ids = held.filter((id) => !around.some((frame) => frame.id === id));
    losses.push(
      `The frame has taken in ${counted(strangers.length, "card")} from elsewhere. Only its earlier cards count.`,
    );
  }
  const loss = losses.length > 0 ? { what: losses.join(" "), words: say(gone) } : undefined;
  if (ids.length === 0) return { pointer: pointerTo(present(named)), words: say(named), isLost: true, loss, place };
  return { pointer: pointerTo(ids), words: say(named), isLost, loss, place };
}

export const cardsFollower: Follower<CardsPointer, CardsPointer, Place> = {
  start(snapshot, { ids }, locator) {
    const named = ids.map((id) => ({ id, words: wordsOf(snapshot, id), isGone: !exists(snapshot, id, locator) }));
    const members = cardsOf(snapshot, named, locator);
    const held = members.map(({ id }) => id);
    return standingOf(snapshot, { named, held, strangers: [], enclosed: enclosedBy(snapshot, members, held) });
  },

  follow({ place, retargeted }, route, locator, fellows) {
    const named = place.named.map((each) => followNamed(each, route, locator));
    const members = cardsOf(route.end, named, locator);
    const frames = members.filter(({ type }) => type === "group").map(({ id }) => id);
    const known = new Set([...place.held, ...(place.former ?? []), ...present(named)]);
    const isFellow = (id: string) =>
      fellows().some((each) => (each.place as Partial<Place> | null)?.held?.includes(id));
    const isHeld = (id: string) =>
      known.has(id) || isFellow(id) || (!place.strangers.includes(id) && mayJoin(id, frames, route));
    const { held = [], strangers = [] } = Object.groupBy(
      members.map(({ id }) => id),
      (id) => (isHeld(id) ? "held" : "strangers"),
    );
    const former = named.some(({ isGone }) => isGone) ? [...known] : undefined;
    const isRetargeted = (id: string) => {
      const last = changesOf(route).get(id)?.findLast(choosesFile);
      return last ? !last.byPerson : retargeted?.includes(id);
    };
    const isPersons = (id: string) => {
      const causes = [id, ...frames]
        .flatMap((each) => changesOf(route).get(each) ?? [])
        .filter((change) => isMove(change) || choosesFile(change));
      if (causes.length > 0) return causes.every(({ byPerson }) => byPerson);
      // It may have come out from under another card.
      return !retargeted?.includes(id) && route.steps.length > 0 && route.steps.every(isByPerson);
    };
    const { enclosed, strayed } = followEnclosed(place.enclosed ?? [], enclosedBy(route.end, members, held), isPersons);
    const standing = standingOf(route.end, { named, held, strangers, former, enclosed });
    return { ...standing, retargeted: [...held.filter(isRetargeted), ...strayed] };
  },
};
