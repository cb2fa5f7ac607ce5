import * as fc from "fast-check";
import { beforeAll, expect, test, vi } from "vitest";
import { type Board, framesAround, membersOf } from "../../model/board/board.ts";
import { diffBoards } from "../../model/board/change.ts";
import { prepareEngine } from "../../model/board/engine.ts";
import { centreOf, overlaps } from "../../model/board/geometry.ts";
import type { BoardOp } from "../../model/board/ops.ts";
import { anyBoardData, card, cardOn, copyOf, frame } from "../../model/board/testing/boards.ts";
import type { Card } from "../../model/board/types.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { setTransport } from "../connection/transport.ts";
import { useToasts } from "../ui/toast.ts";
import { addContents, addCopies, frameSelection, writeCard } from "./actions/create.ts";
import { align, distribute, dropSelection, duplicateSelection, nameItem, nudge, tidy } from "./actions/selection.ts";
import { BoardEditor } from "./editor.ts";
import { withMembers } from "./scene/scene.ts";
import { takeUndo } from "./sync/kept-undo.ts";
import { Tab, WiredBoard } from "./testing/wired-board.ts";

beforeAll(async () => {
  vi.stubGlobal("window", new EventTarget());
  vi.stubGlobal("document", {});
  vi.stubGlobal("matchMedia", () => ({ matches: true }));
  vi.stubGlobal("cancelAnimationFrame", () => {});
  await prepareEngine([{ op: "arrange" }]);
});

/** The app's own editor, on a board that an agent edits too. */
async function open(cards: Card[]) {
  const daemon = new WiredBoard(cards);
  setTransport(new Tab(daemon).transport);
  // No board starts with the steps of an earlier test's.
  takeUndo("b.canvas");
  const editor = new BoardEditor("b.canvas");
  editor.camera.resize(1000, 800);
  await daemon.settle();
  useToasts.setState([], true);
  return { daemon, editor };
}

const held = (board: Board, id: string) =>
  membersOf(board, cardOn(board, id))
    .map((each) => each.id)
    .sort();

const lastNotice = () => useToasts.getState().at(-1)?.message;

/** A step may be refused, as a command's is. */
async function attempt(step: () => unknown): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

interface Turn {
  editor: BoardEditor;
  agent(op: BoardOp): void;
  /** The selection. `a` is also the card that a step on one card takes. */
  a: Card;
  b: Card;
  c: Card;
  by: { x: number; y: number };
}

/** Each step, and which of `a`, `b` and `c` it means to put somewhere else. No other card may enter or leave a frame. */
const STEPS: Record<string, [sent: ("a" | "b" | "c")[], run: (turn: Turn) => unknown]> = {
  drag: [["a", "b", "c"], ({ editor, by }) => dropSelection(editor, by)],
  nudge: [["a", "b", "c"], ({ editor, by }) => nudge(editor, by.x > 0 ? "right" : "top", 24)],
  wrap: [["a", "b", "c"], ({ editor }) => frameSelection(editor)],
  duplicate: [[], ({ editor }) => duplicateSelection(editor)],
  dragCopy: [
    [],
    ({ editor, a, by }) => addCopies(editor, withMembers(editor.scene.board, [a.id]), by, { mayCover: true }),
  ],
  paste: [[], ({ editor, a, by }) => addCopies(editor, withMembers(editor.scene.board, [a.id]), by)],
  write: [[], ({ editor, a }) => addContents(editor, [{ type: "text", text: "Note" }], centreOf(a))],
  type: [[], ({ editor, a, by }) => a.type === "text" && editor.type(a.id, `${a.text}!`, a.height + Math.abs(by.y))],
  title: [[], ({ editor, a }) => nameItem(editor, a.id, "A title that takes more than one line")],
  enlarge: [
    [],
    ({ editor, a, by }) =>
      a.type === "text" &&
      editor.edit([{ op: "resize", id: a.id, dx: Math.min(0, by.x), width: a.width + Math.abs(by.x) }]),
  ],
  align: [[], ({ editor, by }) => align(editor, by.x > 0 ? "x" : "y", 0)],
  distribute: [[], ({ editor }) => distribute(editor, "x")],
  tidy: [[], ({ editor }) => tidy(editor, "right")],
  agentAdds: [[], ({ agent, a }) => agent({ op: "add", text: "Note", [a.type === "group" ? "in" : "near"]: a.id })],
  agentWrites: [[], ({ agent, a }) => agent({ op: "update", id: a.id, text: "word ".repeat(80), fit: true })],
  agentEnlarges: [
    [],
    ({ agent, a, by }) => agent({ op: "update", id: a.id, height: a.height + Math.abs(by.y), fit: true }),
  ],
  agentArranges: [[], ({ agent, a, b, c }) => agent({ op: "arrange", cards: [a.id, b.id, c.id] })],
  agentRefits: [[], ({ agent, a }) => agent({ op: "arrange", in: a.id })],
  agentMoves: [["a"], ({ agent, a, by }) => agent({ op: "update", id: a.id, x: a.x + by.x, y: a.y + by.y, fit: true })],
  agentSends: [["a"], ({ agent, a, b }) => agent({ op: "update", id: a.id, near: b.id, fit: true })],
};

/** Nested frames with rows of cards, as close as an agent sets them. */
const TIDY_BOARD = [
  frame("outer", -40, -60, 1240, 480),
  ...[0, 600, 1300].flatMap((x) =>
    [0, 500].flatMap((y) => [
      frame(`f${x}-${y}`, x, y, 530, 330),
      ...[0, 1, 2, 3].map((at) => card(`c${x}-${y}-${at}`, x + 40 + (at % 2) * 250, y + 40 + (at >> 1) * 150)),
    ]),
  ),
  ...[0, 250, 500].map((x) => card(`loose${x}`, x, 880)),
];

/** Every "card in frame", among the cards that both boards have. */
const pairsOf = (board: Board, other: Board, isLeftOut: (card: string, frame: string) => boolean = () => false) =>
  [...board.cards.values()]
    .filter(({ id, type }) => type === "group" && other.cards.has(id))
    .flatMap(({ id }) =>
      held(board, id).flatMap((each) => (other.cards.has(each) && !isLeftOut(each, id) ? `${each} in ${id}` : [])),
    )
    .sort();

test("P11: whatever the person or an agent does, only a card that was sent elsewhere enters or leaves a frame", async () => {
  const distance = fc.integer({ min: -700, max: 700 });
  const step = fc.record({
    name: fc.constantFrom(...Object.keys(STEPS)),
    picks: fc.array(fc.nat(999), { minLength: 1, maxLength: 3 }),
    by: fc.record({ x: distance, y: distance }, { noNullPrototype: true }),
  });
  const boards = fc.oneof(
    fc.constant(TIDY_BOARD),
    anyBoardData.map(({ cards }) => cards).filter(({ length }) => length > 0),
  );
  const effective = new Set<string>();
  const property = fc.asyncProperty(boards, fc.array(step, { minLength: 6, maxLength: 10 }), async (cards, steps) => {
    const { daemon, editor } = await open(cards);
    for (const { name, picks, by } of steps) {
      const before = copyOf(daemon.board);
      const all = [...before.cards.values()];
      const [a, b = a, c = a] = picks.map((roll) => all[roll % all.length]);
      const turn = { editor, agent: (op: BoardOp) => void unlessRefused(() => daemon.edit([op])), a, b, c, by };
      const [sends, run] = STEPS[name];
      editor.select([a.id, b.id, c.id]);
      await attempt(() => run(turn));
      await Promise.all([editor.session.saved(), daemon.settle()]);
      const after = daemon.board;
      expect(diffBoards(editor.scene.board, after)).toEqual([]);
      if (diffBoards(before, after).length > 0) effective.add(name);

      const sent = new Set(
        withMembers(
          before,
          sends.map((key) => turn[key].id),
        ).cards.map(({ id }) => id),
      );
      // A frame that is sent somewhere keeps its own members.
      const isMeant = (id: string, frame: string) => sent.has(id) && (name === "wrap" || !sent.has(frame));
      const emptied = (id: string) =>
        name === "wrap" && before.cards.get(id)?.type === "group" && held(before, id).every((each) => sent.has(each));
      const isLeftOut = (id: string, frame: string) => isMeant(id, frame) || emptied(id);
      expect(pairsOf(after, before, isLeftOut), name).toEqual(pairsOf(before, after, isLeftOut));
      for (const { id, type } of after.cards.values()) {
        if (type !== "group" || before.cards.has(id)) continue;
        const taken = held(after, id).filter((each) => before.cards.has(each) && !emptied(each));
        expect(taken, name).toEqual([...sent].filter((each) => !emptied(each)).sort());
      }
    }
    editor.close();
  });
  await fc.assert(property, { seed: 11, numRuns: 150 });
  expect([...effective].sort()).toEqual(Object.keys(STEPS).sort());
});

test("P11: after any step of the person's and then an agent's new card, undo leaves that card in the frames that it was in", async () => {
  const own = Object.keys(STEPS).filter((name) => !name.startsWith("agent"));
  const [roll, distance] = [fc.nat(TIDY_BOARD.length - 1), fc.integer({ min: -700, max: 700 })];
  let undone = 0;
  const property = fc.asyncProperty(
    fc.constantFrom(...own),
    roll,
    roll,
    distance,
    distance,
    async (name, first, second, x, y) => {
      const { daemon, editor } = await open(TIDY_BOARD);
      const [a, b] = [TIDY_BOARD[first], TIDY_BOARD[second]];
      const start = copyOf(daemon.board);
      editor.select([a.id, b.id]);
      await attempt(() => STEPS[name][1]({ editor, agent() {}, a, b, c: a, by: { x, y } }));
      await Promise.all([editor.session.saved(), daemon.settle()]);
      const home = [a, ...framesAround(daemon.board, cardOn(daemon.board, a.id))].find(({ type }) => type === "group");
      unlessRefused(() => daemon.edit([{ op: "add", id: "new", text: "New", width: 20, height: 20, in: home?.id }]));
      await daemon.settle();
      const before = copyOf(daemon.board);
      editor.undoOrRedo("undo");
      const after = editor.scene.board;
      const isOld = (id: string) => id !== "new";
      expect(pairsOf(after, before, isOld), name).toEqual(pairsOf(before, after, isOld));
      if (diffBoards(before, after).length === 0) return;
      undone++;
      expect(pairsOf(after, start), name).toEqual(pairsOf(start, after));
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 200 });
  expect(undone).toBeGreaterThan(100);
});

const FITTED = [frame("f", 0, 0, 256, 156), card("a", 28, 28)];

test("P11: the copy of a fitted frame lands beside it, and is dragged away with its own cards", async () => {
  const { editor } = await open(FITTED);
  editor.select(["f"]);
  duplicateSelection(editor);
  dropSelection(editor, { x: 0, y: 600 });
  expect(editor.scene.board.toData().cards).toMatchObject([...FITTED, { x: 306, y: 600 }, { x: 334, y: 628 }]);
});

test("P11: a frame that is duplicated beside another, or dropped on its like, does not enter it", async () => {
  const { editor } = await open([
    ...FITTED,
    frame("wide", 280, -100, 900, 900),
    frame("twin", 0, 1000, 256, 156),
    card("b", 28, 1028),
  ]);
  editor.select(["f"]);
  duplicateSelection(editor);
  editor.select(["f"]);
  dropSelection(editor, { x: 10, y: 1010 });
  expect(["f", "wide", "twin"].map((id) => held(editor.scene.board, id))).toEqual([["a"], [], ["b"]]);
});

test("P11: a card that grows pushes its neighbour, its frame and what lies below, and one undo takes it all back", async () => {
  const cards = [
    frame("f", 0, 0, 280, 330),
    card("a", 40, 40),
    card("b", 40, 190),
    frame("g", 0, 380, 280, 180),
    card("c", 40, 420),
    card("aside", 400, 190),
  ];
  const { daemon, editor } = await open(cards);
  editor.startEditing({ id: "a", part: "text" });
  for (const height of [120, 200, 300]) editor.type("a", `${height}`, height);
  await Promise.all([editor.session.saved(), daemon.settle()]);
  expect(daemon.board.toData().cards).toMatchObject([
    { height: 480 },
    { height: 300 },
    { y: 360 },
    { y: 520 },
    { y: 560 },
    { y: 190 },
  ]);
  editor.undoOrRedo("undo");
  expect(editor.scene.board.toData().cards).toEqual(cards);
});

test("P11: undo and redo of a frame's move take along a card that was added since, and never cover one", async () => {
  const { daemon, editor } = await open([frame("f", 0, 0, 600, 300), card("a", 40, 40)]);
  const agentAdds = async (id: string, x: number, y: number) => {
    await daemon.settle();
    daemon.edit([{ op: "add", ...card(id, x, y) }]);
    await daemon.settle();
  };
  editor.select(["f"]);
  dropSelection(editor, { x: 0, y: 500 });
  await agentAdds("new", 300, 540);
  editor.undoOrRedo("undo");
  expect(editor.scene.board.toData().cards).toMatchObject([{ y: 0 }, { y: 40 }, { x: 300, y: 40 }]);
  await agentAdds("squatter", 300, 680);
  editor.undoOrRedo("redo");
  expect(held(editor.scene.board, "f")).toEqual(["a", "new"]);
  expect(lastNotice()).toContain('take "text of squatter" into the frame "label of f"');
});

test("P11: undo takes a card back out of the frame that it was dragged into, and a frame stays large for a newer card", async () => {
  const { daemon, editor } = await open([...FITTED, card("out", 900, 0)]);
  editor.edit([{ op: "resize", id: "f", height: 600 }]);
  editor.select(["out"]);
  dropSelection(editor, { x: -870, y: 200 });
  daemon.edit([{ op: "add", ...card("new", 28, 400) }]);
  await daemon.settle();
  editor.undoOrRedo("undo");
  editor.undoOrRedo("undo");
  expect([held(editor.scene.board, "f"), cardOn(editor.scene.board, "out").x]).toEqual([["a", "new"], 900]);
});

test("P11: aligning does not take a card out of its frame, and says which", async () => {
  const { editor } = await open([...FITTED, card("out", 900, 400)]);
  editor.select(["a", "out"]);
  expect(() => align(editor, "y", 1)).toThrow('take "text of a" out of the frame "label of f"');
});

test("P11: an agent's frame takes its members along, and is not resized over or away from a card", async () => {
  const { daemon } = await open([...FITTED, card("out", 400, 28)]);
  const update = (fields: object) => () => daemon.edit([{ op: "update", id: "f", fit: true, ...fields }]);
  expect(update({ width: 700 })).toThrow('take "text of out" into the frame');
  expect(update({ width: 100 })).toThrow('take "text of a" out of the frame');
  expect(update({ x: 380 })).toThrow('take "text of out" into the frame');
  update({ y: 500 })();
  expect(cardOn(daemon.board, "a")).toMatchObject({ x: 28, y: 528 });
  daemon.edit([
    { op: "update", id: "a", y: 540, fit: true },
    { op: "update", id: "f", y: 520, fit: true },
  ]);
  expect(cardOn(daemon.board, "a").y).toBe(540);
});

test("cards that are added or pasted on one spot land apart, in the frame that is pointed at", async () => {
  const { editor } = await open(FITTED);
  const spot = { x: 100, y: 100 };
  for (const text of ["one", "two", "three"]) {
    await addContents(editor, [{ type: "text", text }], spot);
    writeCard(editor, spot);
    editor.type(editor.state.editing?.id ?? "", text);
  }
  const cards = [...editor.scene.board.cards.values()].slice(1);
  expect(cards.filter((each) => cards.some((other) => other !== each && overlaps(each, other)))).toEqual([]);
  expect(held(editor.scene.board, "f")).toHaveLength(7);
});

test("a title grows a card by its own room, and not a card that has room to spare", async () => {
  const { editor } = await open([card("tight", 0, 0, 200, 50), card("roomy", 300, 0, 200, 200)]);
  for (const id of ["tight", "roomy"]) await nameItem(editor, id, "Title");
  expect(cardOn(editor.scene.board, "tight").height).toBeGreaterThanOrEqual(50 + 22);
  expect(cardOn(editor.scene.board, "roomy").height).toBe(200);
  for (const _ of ["roomy", "tight"]) editor.undoOrRedo("undo");
  expect(cardOn(editor.scene.board, "tight")).toEqual(card("tight", 0, 0, 200, 50));
});

test.for([
  { hasFocus: false, typed: false, isBack: false },
  { hasFocus: false, typed: true, isBack: true },
  { hasFocus: true, typed: false, isBack: true },
])(
  "W5: an open card that is deleted comes back unless it was left untouched: %j",
  async ({ hasFocus, typed, isBack }) => {
    vi.stubGlobal("document", { hasFocus: () => hasFocus });
    const { daemon, editor } = await open([card("a", 0, 0)]);
    editor.surface = { contains: () => true } as unknown as HTMLElement;
    editor.startEditing({ id: "a", part: "text" });
    if (typed) editor.type("a", "Words");
    await Promise.all([editor.session.saved(), daemon.settle()]);
    daemon.edit([{ op: "remove", id: "a" }]);
    await daemon.settle();
    expect(daemon.board.cards.has("a")).toBe(isBack);
  },
);
