import { kindOfPath } from "../kinds.ts";
import type { Board } from "./board.ts";
import { type Box, bottomOf, centreOf, contains, overlapOf, rightOf, type Size } from "./geometry.ts";
import type { Card } from "./types.ts";

/** The part of a picture's card that lies in a frame which does not hold all of it. */
export interface Cut {
  card: Card;
  part: Box;
}

export const isPictureCard = ({ type, file = "" }: Card): boolean => type === "file" && kindOfPath(file) === "picture";

/** A picture that another card hides there is left out, since the person cannot have meant it (P3). */
export function picturesCutBy(board: Board, frame: Card): Cut[] {
  const near = frame.type === "group" ? board.cardsIn(frame).filter(({ type }) => type !== "group") : [];
  const isOver = (upper: Card, lower: Card) =>
    [...board.cards.values()].find((card) => card === upper || card === lower) === lower;
  return near.flatMap((card) => {
    const part = isPictureCard(card) && !contains(frame, card) && overlapOf(frame, card);
    if (!part || near.some((other) => other !== card && contains(other, part) && isOver(other, card))) return [];
    return { card, part };
  });
}

/** Where a picture of this size is drawn in its card: whole, and in the middle. */
export function pictureBoxIn(card: Box, size: Size): Box {
  const scale = Math.min(card.width / size.width, card.height / size.height);
  const [width, height] = [size.width * scale, size.height * scale];
  return { x: centreOf(card).x - width / 2, y: centreOf(card).y - height / 2, width, height };
}

/** So that an edge which is meant to lie between two pixels does not lose one to rounding. */
const SLACK = 1e-6;

/** The pixels that lie wholly in the cut. */
export function pixelsOf({ card, part }: Cut, size: Size): Box | undefined {
  const drawn = pictureBoxIn(card, size);
  const scale = size.width / drawn.width;
  const [x, y] = [part.x - drawn.x, part.y - drawn.y].map((start) => Math.ceil(start * scale - SLACK)) as [
    number,
    number,
  ];
  const width = Math.floor((rightOf(part) - drawn.x) * scale + SLACK) - x;
  const height = Math.floor((bottomOf(part) - drawn.y) * scale + SLACK) - y;
  return overlapOf({ x: 0, y: 0, width: size.width, height: size.height }, { x, y, width, height });
}
