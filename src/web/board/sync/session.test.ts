import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diffBoards } from "../../../model/board/change.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import { Refusal } from "../../../model/errors.ts";
import { card, Tab, WiredBoard } from "../testing/wired-board.ts";

async function openTab(text = "one\n\ntwo") {
  const daemon = new WiredBoard([card("a", text), card("b", "b", 500)]);
  const tab = new Tab(daemon);
  await daemon.settle();
  const texts = () => [...daemon.board.cards.values()].map((each) => each.text);
  return { daemon, tab, texts };
}

test("W5, W6: however messages interleave and connections drop, each edit counts once and every tab ends on the file's board", async () => {
  const action = fc.constantFrom("move", "move", "add", "type", "agent", "up", "up", "down", "down", "drop");
  const steps = fc.array(fc.tuple(fc.nat(1), action), { maxLength: 50, size: "max" });
  const property = fc.asyncProperty(steps, async (script) => {
    const daemon = new WiredBoard([card("shared"), card("0", ""), card("1", "")]);
    const tabs = [new Tab(daemon), new Tab(daemon)];
    await daemon.settle();
    const done = { moves: 0, adds: 0, typed: ["", ""] };
    for (const [place, [who, what]] of script.entries()) {
      const tab = tabs[who];
      if (what === "up") await tab.deliverUp();
      else if (what === "down") await tab.deliverDown();
      else if (what === "drop") tab.reconnect();
      else if (what === "type") {
        tab.type(String(who), (text) => `${text}${place} `);
        done.typed[who] += `${place} `;
      } else if (what === "add") {
        tab.session.edit([{ op: "add", ...card(`new${++done.adds}`) }]);
        tab.session.edit([{ op: "move", ids: [`new${done.adds}`], dx: 7, dy: 0 }]);
      } else {
        (what === "agent" ? daemon : tab.session).edit([{ op: "move", ids: ["shared"], dx: 1, dy: 0 }]);
        done.moves++;
      }
    }
    await daemon.settle();
    const { cards } = daemon.board;
    expect(cards.get("shared")?.x).toBe(done.moves);
    expect([...cards.values()].filter(({ id, x }) => id.startsWith("new") && x === 7)).toHaveLength(done.adds);
    expect([cards.get("0")?.text, cards.get("1")?.text]).toEqual(done.typed);
    for (const tab of tabs) {
      expect(diffBoards(tab.scene.board, daemon.board)).toEqual([]);
      expect(tab).toMatchObject({ hasUnsent: false, notices: [] });
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});

test.for(["unsent", "under way"])(
  "W5: typing that is %s merges with an edit to other words of the card",
  async (stage) => {
    const { daemon, tab, texts } = await openTab();
    tab.type("a", (text) => `${text} more`);
    if (stage === "under way") void tab.session.saved();
    daemon.edit([{ op: "update", id: "a", text: "ONE\n\ntwo" }]);
    await tab.deliverDown();
    expect(tab.scene.board.cards.get("a")?.text).toBe("ONE\n\ntwo more");
    tab.type("a", (text) => `${text}!`);
    await daemon.settle();
    expect(texts()).toEqual(["ONE\n\ntwo more!", "b"]);
  },
);

test.for(["unsent", "under way"])(
  "W5: typing that is %s and meets an edit to the same words is kept beside it, never blended",
  async (stage) => {
    const { daemon, tab, texts } = await openTab("Due Monday");
    tab.type("a", () => "Due Tuesday");
    if (stage === "under way") void tab.session.saved();
    tab.type("a", () => "Due Tuesday noon");
    daemon.edit([{ op: "update", id: "a", text: "Due Friday" }]);
    await tab.deliverDown();
    await daemon.settle();
    expect(texts()).toEqual(["Due Friday", "b", "Due Tuesday noon"]);
    expect(tab.notices[0]).toContain("Your version");
  },
);

test.for(["unsent", "under way"])(
  "W5: a card deleted under typing that is %s comes back with the words",
  async (stage) => {
    const { daemon, tab, texts } = await openTab("draft");
    tab.type("a", (text) => `${text} two`);
    if (stage === "under way") void tab.session.saved();
    daemon.edit([{ op: "remove", id: "a" }]);
    await tab.deliverDown();
    await daemon.settle();
    expect(texts()).toEqual(["b", "draft two"]);
    expect(tab.notices).toHaveLength(1);
  },
);

test("a move of several cards stands when one of them was deleted meanwhile", async () => {
  const { daemon, tab } = await openTab();
  tab.session.edit([{ op: "move", ids: ["a", "b"], dx: 5, dy: 0 }]);
  daemon.edit([{ op: "remove", id: "a" }]);
  await daemon.settle();
  expect(daemon.board.toData().cards).toMatchObject([{ id: "b", x: 505 }]);
  expect(diffBoards(tab.scene.board, daemon.board)).toEqual([]);
});

test("W2: an edit that could not be saved stays, says so, and is saved on a retry", async () => {
  const { daemon, tab } = await openTab();
  daemon.fault = new Refusal("SAVE_FAILED", "The disk is full.");
  tab.session.edit([{ op: "move", ids: ["a"], dx: 5, dy: 0 }]);
  await daemon.settle();
  expect(tab).toMatchObject({ hasUnsent: true, stuck: { message: "The disk is full." } });
  expect(tab.scene.board.cards.get("a")?.x).toBe(5);
  const [failure] = await Promise.all([tab.session.saved(), daemon.settle()]);
  expect(failure?.code).toBe("SAVE_FAILED");
  daemon.fault = undefined;
  await daemon.settle();
  expect(tab).toMatchObject({ hasUnsent: false, stuck: undefined });
  expect(daemon.board.cards.get("a")?.x).toBe(5);
});

test("an edit that is refused is taken off the screen, with the reason", async () => {
  const { daemon, tab } = await openTab();
  daemon.fault = new Refusal("READ_ONLY", "The folder is read-only.");
  tab.session.edit([{ op: "remove", id: "a" }]);
  await daemon.settle();
  expect(diffBoards(tab.scene.board, daemon.board)).toEqual([]);
  expect(tab).toMatchObject({ hasUnsent: false, notices: ["The folder is read-only."] });
});

test("W5: typing that is under way when the connection drops does not overwrite an edit made meanwhile", async () => {
  const { daemon, tab, texts } = await openTab();
  tab.type("a", (text) => `${text} more`);
  void tab.session.saved();
  daemon.edit([{ op: "update", id: "a", text: "ONE\n\ntwo" }]);
  tab.reconnect();
  await daemon.settle();
  expect(texts()).toEqual(["ONE\n\ntwo more", "b"]);
});

/** The person has typed on in card `a`, and the first words are saved. */
async function writing(stage: string) {
  const opened = await openTab("Plan:");
  const { daemon, tab } = opened;
  tab.writingIn = "a";
  tab.type("a", (text) => `${text} ship on Mon`);
  await daemon.settle();
  if (stage !== "saved") tab.type("a", (text) => `${text}day`);
  if (stage === "under way") void tab.session.saved();
  /** Makes the agent's edit, and types the rest of the sentence wherever the caret is by then. */
  const interrupt = async (op: BoardOp) => {
    daemon.edit([op]);
    if (stage === "offline") tab.reconnect();
    while ((await tab.deliverDown()) || (stage === "offline" && (await tab.deliverUp())));
    tab.type(tab.writingIn ?? "", (text) => text.replace(/Mon(day)?/, "Monday, early"));
    await daemon.settle();
    expect(diffBoards(tab.scene.board, daemon.board)).toEqual([]);
  };
  return { ...opened, interrupt };
}

describe.for(["saved", "unsent", "under way", "offline"])(
  "W5: with the caret in a card whose last keys are %s",
  (stage) => {
    test("a deletion brings the card back, and the sentence goes on", async () => {
      const { tab, texts, interrupt } = await writing(stage);
      await interrupt({ op: "remove", id: "a" });
      expect(texts()).toEqual(["b", "Plan: ship on Monday, early"]);
      expect(tab.notices).toEqual([expect.stringContaining("It is back")]);
    });

    test("the card comes back with its edges, but for one whose other end has gone too", async () => {
      const { daemon, tab } = await writing("saved");
      const ends = [
        ["a", "b"],
        ["b", "a"],
        ["a", "a"],
        ["a", "c"],
      ];
      daemon.edit([
        { op: "add", ...card("c", "c", 900) },
        ...ends.map(([from, to]): BoardOp => ({ op: "connect", id: from + to, from, to, label: "asks" })),
      ]);
      await daemon.settle();
      const { edges } = daemon.board.toData();
      if (stage !== "saved") tab.type("a", (text) => `${text}day`);
      if (stage === "under way") void tab.session.saved();
      daemon.edit(["a", "c"].map((id) => ({ op: "remove", id })));
      if (stage === "offline") tab.reconnect();
      await daemon.settle();
      expect(new Set(daemon.board.edges.values())).toEqual(new Set(edges.slice(0, 3)));
      expect(diffBoards(tab.scene.board, daemon.board)).toEqual([]);
    });

    test.for(["Something else", "Plan:", "Plan: hold on Mon"])(
      "the text %j moves the whole sentence to one card",
      async (text) => {
        const { tab, texts, interrupt } = await writing(stage);
        await interrupt({ op: "update", id: "a", text });
        expect(texts()).toEqual([text, "b", "Plan: ship on Monday, early"]);
        expect(tab.notices).toEqual([expect.stringContaining("Your version")]);
      },
    );

    test("edits to other words merge, also to words that the agent has just added", async () => {
      const { daemon, tab, texts, interrupt } = await writing(stage);
      await interrupt({ op: "update", id: "a", text: "# Draft\nPlan: ship on Mon" });
      daemon.edit([{ op: "update", id: "a", text: "# Final\nPlan: ship on Monday, early" }]);
      await daemon.settle();
      expect([texts(), tab.notices]).toEqual([["# Final\nPlan: ship on Monday, early", "b"], []]);
    });
  },
);

test("a card that the caret has left may be rewritten and deleted", async () => {
  const { daemon, tab, texts } = await writing("saved");
  tab.writingIn = undefined;
  daemon.edit([{ op: "update", id: "a", text: "Rewritten" }]);
  daemon.edit([{ op: "remove", id: "a" }]);
  await daemon.settle();
  expect([texts(), tab.notices]).toEqual([["b"], []]);
});

test("a resize and a frame's move that were under way keep what an agent did meanwhile", async () => {
  const { daemon, tab } = await openTab();
  daemon.edit([{ op: "add", id: "f", type: "group", x: 480, y: -20, width: 400, height: 400 }]);
  await daemon.settle();
  tab.session.edit([{ op: "resize", id: "a", dx: -30, width: 130 }]);
  tab.session.edit([{ op: "move", ids: ["f"], dx: 1000, dy: 0, fit: true }]);
  daemon.edit([{ op: "update", id: "a", x: 0, y: 900, height: 75 }]);
  daemon.edit([{ op: "add", ...card("new", "new", 700) }]);
  await daemon.settle();
  expect(daemon.board.toData().cards).toMatchObject([
    { x: -30, y: 900, width: 130, height: 75 },
    { x: 1500 },
    { x: 1480 },
    { x: 1700 },
  ]);
});
