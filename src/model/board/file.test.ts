import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { applyChange, fits, invertChange } from "../change/text.ts";
import { Refusal, unlessRefused } from "../errors.ts";
import { finish } from "../work.ts";
import { planOps, prepareEngine } from "./engine.ts";
import { BoardFile } from "./file.ts";
import type { BoardOp } from "./ops.ts";
import { anyBoardData, anyOp, card, contentOf, opsFor } from "./testing/boards.ts";
import type { BoardData } from "./types.ts";

const prepare = (file, change) => finish(file.preparing(change));

beforeAll(() => prepareEngine([{ op: "arrange" }]));

function edit(text: string, ...ops: BoardOp[]): string {
  const file = BoardFile.parse(text);
  return applyChange(text, prepare(file, planOps(file.board, ops).change).text);
}

const lines = (items: object[]) =>
  items.length ? `\n\t\t${items.map((item) => JSON.stringify(item)).join(",\n\t\t")}\n\t` : "";
const obsidian = ({ cards, edges }: BoardData) => `{\n\t"nodes":[${lines(cards)}],\n\t"edges":[${lines(edges)}]\n}`;

const SPELLINGS: ((data: BoardData) => string)[] = [
  obsidian,
  ({ cards, edges }) => JSON.stringify({ nodes: cards, edges }),
  ({ cards, edges }) => `${JSON.stringify({ edges, metadata: { nodes: [1, "]"] }, nodes: cards }, null, 2)}\n`,
  (data) => `\uFEFF${obsidian(data).replaceAll("\n", "\r\n")}\r\n`,
  ({ cards }) => JSON.stringify({ nodes: cards }, null, "\t"),
  ({ cards }) => ` { "nodes" : [ ${cards.map((item) => JSON.stringify(item)).join(" , ")} ] , "edges" : null } `,
  ({ cards, edges }) =>
    obsidian({
      cards: [null, ...cards, { id: "sizeless", type: "text" }, ...cards.slice(0, 2)] as BoardData["cards"],
      edges: [...edges, { id: "stray", fromNode: "c0", toNode: "r0n0" }],
    }),
  () => "",
  () => "\uFEFF{ }",
];

describe("W3 untouched bytes stay", () => {
  test("after any edits, the spliced text parses to the board in memory, and each splice can be inverted", async () => {
    const edits = fc.array(fc.array(anyOp, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.property(anyBoardData, fc.constantFrom(...SPELLINGS), edits, (data, spell, rounds) => {
        let text = spell(data);
        const file = BoardFile.parse(text);
        for (const [round, makers] of rounds.entries()) {
          const plan = unlessRefused(() => planOps(file.board, opsFor(file.board, makers, `r${round}n`)));
          const prepared = prepare(file, plan?.change ?? []);
          expect(fits(text, prepared.text)).toBe(true);
          const next = applyChange(text, prepared.text);
          expect(applyChange(next, invertChange(prepared.text))).toBe(text);
          prepared.commit();
          text = next;
          expect(contentOf(file.board)).toEqual(contentOf(BoardFile.parse(text).board));
        }
      }),
      { seed: 1, numRuns: 400 },
    );
  });

  test("a move rewrites two numbers, however the file is spelled", () => {
    for (const spell of SPELLINGS.slice(0, 7)) {
      const file = BoardFile.parse(spell({ cards: [card("a", 0, 0), card("b", 300, 40)], edges: [] }));
      const { text } = prepare(file, planOps(file.board, [{ op: "move", ids: ["b"], dx: 5, dy: -50 }]).change);
      expect(text.map(({ remove, insert }) => [remove, insert])).toEqual([
        ["300", "305"],
        ["40", "-10"],
      ]);
    }
  });

  test("what is added is written as its neighbours are", () => {
    const [a, b] = [card("a", 0, 0), card("b", 300, 0)];
    const edge = { id: "e", fromNode: "a", fromSide: "right", toNode: "b", toSide: "left" } as const;
    for (const spell of SPELLINGS.slice(0, 4)) {
      const text = edit(
        spell({ cards: [a], edges: [] }),
        { op: "add", ...b },
        { op: "connect", id: "e", from: "a", to: "b" },
      );
      expect(text).toBe(spell({ cards: [a, b], edges: [edge] }));
      expect(edit(text, { op: "remove", id: "a" })).toBe(spell({ cards: [b], edges: [] }));
    }
  });

  test.each(["", "{}"])("%j is an empty board, and grows in Obsidian's style", (text) => {
    expect(BoardFile.parse(text).board.cards.size).toBe(0);
    expect(edit(text, { op: "add", ...card("a", 0, 0) })).toBe(obsidian({ cards: [card("a", 0, 0)], edges: [] }));
  });

  test("unknown keys, odd numbers and escapes survive an edit of the same card", () => {
    const spelled = (color: string) =>
      `{"nodes":[{"zIndex":1e2,"__proto__":{"a":1},"height":50.50,"width":200,"y":0,"x":0,"text":"\\u0041","type":"text","id":"a"${color}}]}`;
    expect(edit(spelled(""), { op: "update", id: "a", color: "2" })).toBe(spelled(',"color":"2"'));
    expect(edit(spelled(',"color":"2"'), { op: "update", id: "a", color: null })).toBe(spelled(""));
  });

  test("quoted numbers and bare ids are understood, and left as they are", () => {
    const spelled = (x: string) =>
      `{"nodes":[{"id":7,"type":"text","text":"","x":${x},"y":"0","width":"200","height":"50"}],"edges":[{"id":8,"fromNode":7,"toNode":7}]}`;
    expect(BoardFile.parse(spelled('"10"')).problems).toEqual([]);
    expect(edit(spelled('"10"'), { op: "move", ids: ["7"], dx: 5, dy: 0 })).toBe(spelled("15"));
  });

  test("a change is refused if another was committed while it was being prepared", () => {
    const nodes = Array.from({ length: 300 }, (_, index) => card(`c${index}`, index * 500, 0));
    const file = BoardFile.parse(JSON.stringify({ nodes }));
    const work = file.preparing(
      planOps(file.board, [{ op: "move", ids: nodes.map(({ id }) => id), dx: 1, dy: 0 }]).change,
    );
    expect(work.next().done).toBe(false);
    prepare(file, planOps(file.board, [{ op: "remove", id: "c0" }]).change).commit();
    expect(() => finish(work)).toThrow("The board has changed meanwhile.");
  });

  test("prepare alters nothing until commit", () => {
    const file = BoardFile.parse("{}");
    const { change } = planOps(file.board, [{ op: "add", ...card("a", 0, 0) }]);
    expect(prepare(file, change).text).toEqual(prepare(file, change).text);
    expect(file.board.cards.size).toBe(0);
  });
});

describe("W4 never save over what we could not read", () => {
  test("a stray comma is refused with its line", () => {
    const text = obsidian({ cards: Array.from({ length: 100 }, (_, at) => card(`c${at}`, at, 0)), edges: [] });
    expect(() => BoardFile.parse(text.replace('"c41",', '"c41",,'))).toThrow(/line 44, column 15: unexpected ","/);
    expect(() => BoardFile.parse(text.slice(0, -1))).toThrow(/ends too early/);
  });

  test.each(["[]", "null", '"text"', '{"nodes":{}}', '{"edges":3}'])("%s is not a board", (text) => {
    expect(() => BoardFile.parse(text)).toThrow(expect.objectContaining({ code: "UNREADABLE" }));
  });

  test("a card with no size, a repeated id and an edge to a missing card are named and kept", () => {
    const bad = ['{"id":"flat","type":"text","text":"kept","x":0,"y":0}', JSON.stringify(card("a", 900, 0))];
    const stray = '{"id":"e","fromNode":"a","toNode":"gone"}';
    const text = `{"nodes":[${JSON.stringify(card("a", 0, 0))},${bad.join(",")}],"edges":[${stray}]}`;
    const { board, problems } = BoardFile.parse(text);
    expect([[...board.cards.keys()], board.edges.size]).toEqual([["a"], 0]);
    expect(problems).toEqual([
      expect.stringContaining('Card 2 ("flat") has no "width"'),
      expect.stringContaining("repeats the id"),
      expect.stringContaining('missing card "gone"'),
    ]);
    const saved = edit(text, { op: "add", text: "new" }, { op: "move", ids: ["a"], dx: 1, dy: 1 });
    for (const item of [...bad, stray]) expect(saved).toContain(item);
  });

  test("a card whose unknown key nests without end is left out, and the rest works", () => {
    const deep = JSON.stringify(card("deep", 0, 0)).replace("}", `,"k":${"[".repeat(1e5)}${"]".repeat(1e5)}}`);
    const { board, problems } = BoardFile.parse(`{"nodes":[${deep},${JSON.stringify(card("a", 0, 0))}]}`);
    expect([[...board.cards.keys()], problems]).toEqual([["a"], [expect.stringContaining("nests over 100 deep")]]);
  });

  test("an edge comes alive when its missing card is added, and commit says so", () => {
    const file = BoardFile.parse(
      obsidian({ cards: [card("a", 0, 0)], edges: [{ id: "e", fromNode: "a", toNode: "b" }] }),
    );
    const gained = prepare(file, planOps(file.board, [{ op: "add", id: "b", text: "" }]).change).commit();
    expect(gained).toMatchObject([{ on: "edge", id: "e", before: null }]);
    expect(file.problems).toEqual([]);
  });

  test("damaged text either parses as JSON does or is refused at a place", async () => {
    const damage = fc.tuple(
      fc.nat(),
      fc.nat(3),
      fc.constantFrom("", ",", '"', "\\", "{", "}", "[", "]", ":", "\0", "-", "null", "1e999"),
    );
    await fc.assert(
      fc.property(anyBoardData, fc.constantFrom(...SPELLINGS.slice(0, 3)), damage, (data, spell, [at, cut, insert]) => {
        const whole = spell(data);
        const text = whole.slice(0, at % whole.length) + insert + whole.slice((at % whole.length) + cut);
        try {
          BoardFile.parse(text);
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
          expect(String(error)).toMatch(/line \d+, column \d+|not a JSON Canvas/);
          return;
        }
        const saved = edit(text, { op: "add", ...card("new", 0, 0) });
        expect(JSON.parse(saved).nodes).toEqual([...(JSON.parse(text).nodes ?? []), card("new", 0, 0)]);
      }),
      { seed: 2, numRuns: 1500 },
    );
  });

  test("one card past the limit is refused", () => {
    const text = `{"nodes":[${"0,".repeat(100_000)}0]}`;
    expect(() => BoardFile.parse(text)).toThrow(expect.objectContaining({ code: "TOO_LARGE" }));
  });
});
