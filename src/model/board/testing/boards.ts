import * as fc from "fast-check";
import { Board } from "../board.ts";
import { type PlanOptions, planOps } from "../engine.ts";
import type { BoardOp } from "../ops.ts";
import type { BoardData, Card } from "../types.ts";

export const card = (id: string, x: number, y: number, width = 200, height = 100): Card => ({
  id,
  type: "text",
  text: `text of ${id}`,
  x,
  y,
  width,
  height,
});

export const frame = (id: string, x: number, y: number, width: number, height: number): Card => ({
  id,
  type: "group",
  label: `label of ${id}`,
  x,
  y,
  width,
  height,
});

export const boardOf = (...cards: Card[]): Board => new Board({ cards, edges: [] });

export const copyOf = (board: Board): Board => new Board(board.toData());

/** A new board with the operations made. */
export function edited(board: Board, ops: BoardOp[], options?: PlanOptions): Board {
  const result = copyOf(board);
  result.apply(planOps(board, ops, options).change);
  return result;
}

export function cardOn(board: Board, id: string): Card {
  const found = board.cards.get(id);
  if (!found) throw new Error(`No card ${id}`);
  return found;
}

/** A board's items whatever their order. */
export const contentOf = ({ cards, edges }: Board) => ({
  cards: Object.fromEntries(cards),
  edges: Object.fromEntries(edges),
});

const awkwardText = fc.oneof(
  fc.constantFrom("", '"}],{"', "\\", '\\"', "$& $$", "a\r\nb", "发布计划", "😀", "# Title\n\n- one\n- two"),
  fc.string({ maxLength: 200 }),
);

/** Cards and frames anywhere, so that they also overlap, nest and straddle. Some carry keys that we do not know. */
export const anyBoardData: fc.Arbitrary<BoardData> = fc
  .tuple(
    fc.array(
      fc.record({
        isFrame: fc.integer({ min: 0, max: 3 }).map((roll) => roll === 0),
        place: fc.tuple(fc.integer({ min: -8, max: 8 }), fc.integer({ min: -8, max: 8 })),
        size: fc.tuple(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 4 })),
        text: awkwardText,
        hasExtra: fc.boolean(),
      }),
      { maxLength: 16, size: "max" },
    ),
    fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 10 }),
  )
  .map(([items, ends]) => ({
    cards: items.map(({ isFrame, place: [x, y], size: [width, height], text, hasExtra }, at) => ({
      ...(isFrame
        ? frame(`c${at}`, x * 110 - 300, y * 110 - 300, width * 330, height * 330)
        : { ...card(`c${at}`, x * 110, y * 110, width * 60, height * 40), text }),
      ...(hasExtra && { styleAttributes: { shape: ["pill", null] } }),
    })),
    edges: (items.length > 0 ? ends : []).map(([from, to], at) => ({
      id: `e${at}`,
      fromNode: `c${from % items.length}`,
      toNode: `c${to % items.length}`,
    })),
  }));

/** Given the ids that there are, an operation on them. It may still be refused. */
type OpMaker = (cards: string[], frames: string[], newId: string) => BoardOp;

const pick = (ids: string[], roll: number) => ids[roll % Math.max(1, ids.length)] ?? "none";

const maker = (make: (rolls: [number, number, number], text: string) => OpMaker) =>
  fc.tuple(fc.tuple(fc.nat(99), fc.nat(99), fc.nat(99)), awkwardText).map(([rolls, text]) => make(rolls, text));

/** Operations that leave all placing to the engine. */
export const placingOp: fc.Arbitrary<OpMaker> = fc.oneof(
  maker((_, text) => (_cards, _frames, id) => ({ op: "add", id, text })),
  maker(([a], text) => (cards, _, id) => ({ op: "add", id, text, near: pick(cards, a) })),
  maker(([a], text) => (_, frames, id) => ({ op: "add", id, text, in: pick(frames, a) })),
  maker(([a, b]) => (cards) => ({ op: "connect", from: pick(cards, a), to: pick(cards, b) })),
  maker((rolls) => (cards, _, id) => ({ op: "frame", id, label: id, cards: rolls.map((roll) => pick(cards, roll)) })),
  maker((rolls) => (cards) => ({ op: "arrange", cards: rolls.map((roll) => pick(cards, roll)) })),
  maker(([a]) => (_, frames) => ({ op: "arrange", in: pick(frames, a), direction: "right" })),
  maker(([a, b]) => (cards) => ({ op: "update", id: pick(cards, a), near: pick(cards, b) })),
  maker(([a, b]) => (cards, frames) => ({ op: "update", id: pick(cards, a), in: pick(frames, b) })),
  maker(([a], text) => (cards) => ({ op: "update", id: pick(cards, a), text, fit: true })),
  maker(([a]) => (cards) => ({ op: "remove", id: pick(cards, a) })),
);

export const anyOp: fc.Arbitrary<OpMaker> = fc.oneof(
  { weight: 3, arbitrary: placingOp },
  maker(([a, dx, dy]) => (cards) => ({ op: "move", ids: [pick(cards, a)], dx, dy })),
  maker(([a, b]) => (cards) => ({ op: "update", id: pick(cards, a), color: b % 2 ? "3" : null })),
  maker(([a]) => (cards) => ({ op: "remove", id: pick(cards, a) })),
);

/** Each operation may name the cards that those before it add. `tag` keeps the new ids of different edits apart. */
export function opsFor(board: Board, makers: OpMaker[], tag = "n"): BoardOp[] {
  let cards = [...board.cards.keys()];
  let frames = cards.filter((id) => board.cards.get(id)?.type === "group");
  return makers.flatMap((make, at) => {
    const op = make(cards, frames, `${tag}${at}`);
    if (JSON.stringify(op).includes('"none"')) return [];
    if (op.op === "add" || op.op === "frame") cards = [...cards, `${tag}${at}`];
    if (op.op === "frame") frames = [...frames, `${tag}${at}`];
    if (op.op === "remove") [cards, frames] = [cards.filter((id) => id !== op.id), frames.filter((id) => id !== op.id)];
    return op.op === "update" && op.text !== undefined && frames.includes(op.id) ? [] : op;
  });
}
