import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { unlessRefused } from "../errors.ts";
import { Board, membersOf } from "./board.ts";
import { blocksOf } from "./content/blocks.ts";
import { layOut } from "./content/layout.ts";
import { plainCurve, pointsAlong } from "./edge-route.ts";
import { planOps, prepareEngine } from "./engine.ts";
import { contains, overlaps } from "./geometry.ts";
import type { BoardOp } from "./ops.ts";
import { sizeFor } from "./size.ts";
import { anyBoardData, boardOf, card, cardOn, edited, frame, opsFor, placingOp } from "./testing/boards.ts";
import { FLOW_IDS, flowChart, flowStages } from "./testing/flow-chart.ts";
import type { Card } from "./types.ts";

beforeAll(() => prepareEngine([{ op: "arrange" }]));

const memberIds = (board: Board, id: string) =>
  membersOf(board, cardOn(board, id))
    .map((member) => member.id)
    .sort();

/** Pairs that share some area, unless one is a frame that holds the other. */
function collisions(board: Board): string[] {
  const holds = (outer: Card, inner: Card) => outer.type === "group" && contains(outer, inner);
  return [...board.cards.values()].flatMap((a) =>
    board
      .cardsIn(a)
      .flatMap((b) => (a.id < b.id && overlaps(a, b) && !holds(a, b) && !holds(b, a) ? `${a.id} ${b.id}` : [])),
  );
}

describe("placing", () => {
  test("whatever is asked of a tidy board, no card comes to overlap another or straddle a frame", async () => {
    await fc.assert(
      fc.property(
        fc.array(fc.array(placingOp, { minLength: 1, maxLength: 8 }), { minLength: 2, maxLength: 8 }),
        (rounds) => {
          let board = new Board();
          for (const [round, makers] of rounds.entries()) {
            const ops = opsFor(board, makers, `r${round}n`);
            board = unlessRefused(() => edited(board, ops)) ?? board;
            expect(collisions(board), JSON.stringify(ops)).toEqual([]);
            for (const { x, y, width, height } of board.cards.values())
              expect([x, y, width, height].every(Number.isInteger)).toBe(true);
          }
        },
      ),
      { seed: 4, numRuns: 400 },
    );
  });

  test("on any board, a card that is not named stays where it is and enters no frame", async () => {
    await fc.assert(
      fc.property(anyBoardData, placingOp, (data, maker) => {
        const before = new Board(data);
        const [op] = opsFor(before, [maker]);
        const after = op && unlessRefused(() => edited(before, [op]));
        if (!op || !after) return;
        const ids =
          "cards" in op
            ? (op.cards ?? [])
            : op.op === "arrange"
              ? [op.in ?? ""]
              : "id" in op && op.op !== "add"
                ? [op.id ?? ""]
                : [];
        const named = new Set([
          ...ids,
          ...ids.flatMap((id) => (before.cards.get(id)?.type === "group" ? memberIds(before, id) : [])),
        ]);
        const isFilled = (home: Card) => {
          const held = home.type === "group" ? memberIds(before, home.id) : [];
          const isParent = ids.every((id) => contains(home, cardOn(before, id)));
          return held.length > 0 && held.every((id) => ids.includes(id)) && !isParent;
        };
        if (op.op === "frame") for (const home of [...before.cards.values()].filter(isFilled)) named.add(home.id);
        for (const old of before.cards.values()) {
          if (named.has(old.id)) continue;
          const now = cardOn(after, old.id);
          if (old.type === "group") expect(contains(now, old)).toBe(true);
          else expect(now).toEqual(old);
          const homes = [...after.cards.values()].filter(
            (home) => home.type === "group" && home !== now && contains(home, now),
          );
          for (const home of homes) expect(before.cards.has(home.id) && memberIds(before, home.id)).toContain(old.id);
        }
        if (op.op === "frame") expect(memberIds(after, op.id ?? "")).toEqual([...named].sort());
        if (op.op === "add" && op.in) expect(memberIds(after, op.in)).toContain(op.id);
      }),
      { seed: 5, numRuns: 1500 },
    );
  });

  test("cards added one by one follow each other in rows", () => {
    let board = new Board();
    for (let at = 0; at < 20; at++) board = edited(board, [{ op: "add", id: `c${at}`, text: "Note" }]);
    expect(cardOn(board, "c1")).toMatchObject({ x: 210, y: 0 });
    expect(board.bounds()).toEqual({ x: 0, y: 0, width: 1210, height: 350 });
  });

  test("a new card follows the default anchor, but not into its frame", () => {
    const board = boardOf(frame("f", 0, 0, 900, 900), card("a", 40, 40), card("far", 9000, 0));
    expect(cardOn(edited(board, [{ op: "add", id: "n", text: "" }], { near: "a" }), "n")).toMatchObject({
      x: 950,
      y: 0,
    });
    expect(memberIds(edited(board, [{ op: "add", id: "n", text: "", near: "a" }]), "f")).toEqual(["a", "n"]);
  });

  test("a full frame grows where there is room, and is refused when there is none", () => {
    const full = [frame("f", 0, 0, 280, 180), card("a", 40, 40)];
    const [right, below, left, above] = [card("r", 290, 0), card("b", 0, 190), card("l", -210, 0), card("t", 0, -110)];
    const add: BoardOp[] = [{ op: "add", id: "n", text: "More", in: "f" }];
    const grown = edited(boardOf(...full, right, below, above), add);
    expect([memberIds(grown, "f"), collisions(grown)]).toEqual([["a", "n"], []]);
    expect(() => edited(boardOf(...full, right, below, left, above), add)).toThrow(/no room .* in the frame "f"/);
  });

  test("a frame leaves cards in place if it can, and else takes them away from the card between them", () => {
    const board = boardOf(card("a", 0, 0), card("between", 300, 0), card("b", 600, 0), card("c", 900, 0));
    expect(planOps(board, [{ op: "frame", label: "F", cards: ["b", "c"] }]).change).toHaveLength(1);
    const apart = edited(board, [{ op: "frame", id: "f", label: "F", cards: ["a", "b"] }]);
    expect([memberIds(apart, "f"), cardOn(apart, "between")]).toEqual([["a", "b"], card("between", 300, 0)]);
  });

  test("a frame around all the cards of another takes that frame in, rather than empty it", () => {
    const board = edited(new Board(), [
      ...["a", "b", "c"].map((id): BoardOp => ({ op: "add", id, text: id })),
      { op: "frame", id: "inner", label: "Inner", cards: ["a", "b"] },
      { op: "frame", id: "outer", label: "Outer", cards: ["a", "b", "c"] },
    ]);
    expect(memberIds(board, "inner")).toEqual(["a", "b"]);
    expect(memberIds(board, "outer")).toEqual(["a", "b", "c", "inner"]);
  });

  test.each([
    ["right", "x", 1, "right"],
    ["left", "x", -1, "left"],
    ["down", "y", 1, "bottom"],
    ["up", "y", -1, "top"],
  ] as const)("arrange %s turns a chain and its edges that way", (direction, axis, sign, fromSide) => {
    const chain = edited(boardOf(card("a", 0, 0), card("b", 900, 700), card("c", 300, -400)), [
      { op: "arrange", cards: ["a", "b", "c"], direction },
      { op: "connect", id: "e", from: "a", to: "b" },
      { op: "connect", from: "b", to: "c" },
    ]);
    const [a = 0, b = 0, c = 0] = ["a", "b", "c"].map((id) => sign * cardOn(chain, id)[axis]);
    expect([a < b && b < c, chain.edges.get("e")?.fromSide]).toEqual([true, fromSide]);
  });
});

describe("a flow chart of 30 cards in one edit", () => {
  test.each<[string, BoardOp[]]>([
    ["with no arrange", []],
    ["arranged", [{ op: "arrange", cards: FLOW_IDS }]],
    ["arranged down", [{ op: "arrange", cards: FLOW_IDS, direction: "down" }]],
    ["arranged right", [{ op: "arrange", cards: FLOW_IDS, direction: "right" }]],
    ["in frames", flowStages()],
  ])("%s fits a screen, and no edge is hidden behind a card", (_, more) => {
    const board = edited(new Board(), [...flowChart(), ...more]);
    expect(collisions(board)).toEqual([]);
    const { width = 0, height = 0 } = board.bounds() ?? {};
    expect(Math.min(1440 / width, 900 / height)).toBeGreaterThan(0.45);
    const hidden = [...board.edges.values()].filter((edge) => {
      const route = plainCurve(edge, cardOn(board, edge.fromNode), cardOn(board, edge.toNode));
      const points = pointsAlong(route).slice(1, -1);
      return points.some((point) =>
        board.cardsIn({ ...point, width: 0, height: 0 }).some(({ type }) => type !== "group"),
      );
    });
    expect(hidden).toEqual([]);
  });
});

test("in a small flow with a framed loop, no side of a card has edges going both ways", () => {
  const board = edited(new Board(), [
    ...[..."012345678"].map(
      (id): BoardOp => ({ op: "add", id, text: "**Step**\n\nWhat happens at this step of the checkout." }),
    ),
    ..."01 12 23 34 35 45 48 83 56 67".split(" ").map(([from = "", to = ""]): BoardOp => ({ op: "connect", from, to })),
    { op: "frame", label: "Paying", cards: ["3", "4", "8"] },
  ]);
  const edges = [...board.edges.values()];
  const exits = new Set(edges.map((edge) => edge.fromNode + edge.fromSide));
  expect(edges.filter((edge) => exits.has(edge.toNode + edge.toSide))).toEqual([]);
});

describe("sizes", () => {
  const sized = (text: string) => cardOn(edited(new Board(), [{ op: "add", id: "a", text }]), "a");

  test.each(["Short", "word ".repeat(150), "发布计划已定".repeat(60), "# Title\n\n- one\n- two\n- three"])(
    "a card holds its text",
    (text) => {
      const { width, height } = sized(text);
      const spare = height - 2 - layOut(blocksOf({ text }), width, height).height;
      expect(spare).toBeGreaterThanOrEqual(0);
      expect(spare).toBeLessThan(10);
    },
  );

  test("code and tables get the width that keeps their lines whole", () => {
    expect(sized(`\`\`\`\n${"x".repeat(60)}\n\`\`\``).width).toBeGreaterThanOrEqual(60 * 7.8 + 32);
    expect(
      sized("| Quarter | Revenue | Costs | Margin | Growth |\n|-|-|-|-|-|\n|1|2|3|4|5|").width,
    ).toBeGreaterThanOrEqual(400);
  });

  test("an update grows a card only when asked to fit, and covers nothing", () => {
    const update = { op: "update", id: "a", text: "word ".repeat(60) } as const;
    expect(cardOn(edited(boardOf(card("a", 0, 0)), [update]), "a").height).toBe(100);
    expect(cardOn(edited(boardOf(card("a", 0, 0)), [{ ...update, fit: true }]), "a").height).toBeGreaterThan(100);
    expect(collisions(edited(boardOf(card("a", 0, 0), card("b", 0, 110)), [{ ...update, fit: true }]))).toEqual([]);
  });

  describe("a card that is hemmed in, and whose text is lengthened,", () => {
    const lines = (count: number) => "- item\n".repeat(count);
    const grid = (text: string) =>
      boardOf(
        frame("f", -40, -40, 530, 330),
        { ...card("a", 0, 0), text },
        card("right", 250, 0),
        card("below", 0, 150),
        card("outside", 0, 340),
      );
    const lengthen = (count: number): BoardOp[] => [{ op: "update", id: "a", text: lines(count), fit: true }];

    test("P11: shows all of it, and what is in the way moves along in its frame", () => {
      const after = edited(grid(lines(2)), lengthen(12));
      const a = cardOn(after, "a");
      expect(a.height).toBe(sizeFor(a, a.width).height);
      expect([memberIds(after, "f"), collisions(after), cardOn(after, "right").y]).toEqual([
        ["a", "below", "right"],
        [],
        0,
      ]);
    });

    test("takes room only for the new lines if it was kept small", () => {
      const { height } = cardOn(edited(grid(lines(40)), lengthen(41)), "a");
      expect(height).toBeGreaterThan(100);
      expect(height).toBeLessThanOrEqual(130);
    });

    test("P8: moves nothing beyond a fence", () => {
      const { change } = planOps(grid(lines(2)), lengthen(12), { visible: new Set(["f", "a", "right", "below"]) });
      expect(change).toEqual([expect.objectContaining({ id: "a", after: { text: lines(12) } })]);
    });
  });
});

describe("refusals", () => {
  const board = boardOf(card("a", 0, 0), frame("f", 500, 0, 400, 400));

  test.each<[unknown, RegExp]>([
    [{ op: "paint" }, /"op" must be one of/],
    [{ op: "add" }, /needs one of "text", "file" and "url"/],
    [{ op: "add", text: "t", url: "https://example.com" }, /only one of/],
    [{ op: "add", text: "t", x: 5 }, /both "x" and "y"/],
    [{ op: "add", text: "t", x: 1e300, y: 0 }, /"x" must be a number within/],
    [{ op: "add", text: "t", width: -1 }, /"width" must be a number above 0/],
    [{ op: "add", id: "a", text: "t" }, /"a" is taken/],
    [{ op: "add", text: "t", in: "a" }, /"in" needs a frame/],
    [{ op: "add", text: "t", from: "a" }, /add takes no "from"/],
    [{ op: "update", id: "f", text: "t" }, /is a frame/],
    [{ op: "update", id: "f", in: "f" }, /inside itself/],
    [{ op: "connect", from: "a" }, /"to" is missing/],
    [{ op: "connect", from: "a", to: "text of a" }, /no card "text of a". Nearest: id=a/],
    [{ op: "arrange" }, /one of "in" and "cards"/],
  ])("%j names its place and its cause", (op, cause) => {
    const attempt = () => planOps(board, [{ op: "add", text: "fine" }, op as BoardOp]);
    expect(attempt).toThrow(/^ops\[1\]: /);
    expect(attempt).toThrow(cause);
  });
});

describe("P8 hidden cards", () => {
  const board = edited(
    boardOf(frame("outer", -20, -20, 320, 220), frame("f", 0, 0, 280, 180), card("a", 40, 40), card("secret", 600, 0)),
    [{ op: "connect", id: "e", from: "a", to: "secret" }],
  );
  const plan = (op: BoardOp) => () => planOps(board, [op], { visible: new Set(["f", "a"]) });

  test("cannot be named or hinted at", () => {
    for (const id of ["secret", "secre", "e"])
      expect(plan({ op: "remove", id })).toThrow(/no card .* canvas_list gives the ids/);
    expect(plan({ op: "add", text: "", near: "secret" })).toThrow(/no card/);
  });

  test("are never changed: not their edges, nor a frame around the visible one", () => {
    expect(plan({ op: "remove", id: "a" })).toThrow(expect.objectContaining({ code: "OUTSIDE_FENCE" }));
    expect(plan({ op: "add", text: "More", in: "f" })).toThrow(/no room/);
  });
});

test(
  "5,000 operations on 95,000 cards place every card clear of the others",
  { tags: "slow" },
  () => {
    const cards = Array.from({ length: 95_000 }, (_, at) =>
      card(`c${at}`, (at % 300) * 250, Math.floor(at / 300) * 150),
    );
    const board = new Board({ cards, edges: [] });
    const ops = Array.from({ length: 5000 }, (_, at): BoardOp => ({ op: "add", text: "Note", near: `c${at * 19}` }));
    const { change, added } = planOps(board, ops);
    board.apply(change);
    expect(added.filter((id) => board.cardsIn(cardOn(board, id)).length === 1)).toHaveLength(5000);
    expect(() => planOps(board, [{ op: "add", text: "One too many" }])).toThrow(
      expect.objectContaining({ code: "TOO_LARGE" }),
    );
  },
  60_000,
);
