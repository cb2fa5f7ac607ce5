import { dirname } from "node:path";
import { contains, overlaps } from "../../src/model/board/geometry.ts";
import { BoardTab, card, edge, expect, frame, PATH, png, test } from "./fixtures.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

/** The saved members of each frame, in the file's order. */
function members(board: BoardTab): string[][] {
  const { nodes } = board.saved();
  const frames = nodes.filter(({ type }) => type === "group");
  return frames.map((outer) => nodes.filter((each) => each !== outer && contains(outer, each)).map(({ id }) => id));
}

test("a sentence survives its card being deleted and rewritten in the middle of a word (W5)", async ({
  board,
  page,
  desk,
}) => {
  await board.start([card("a", 100, 200, { text: "Plan.", width: 260 }), card("b", 100, 500)], [edge("a", "b")]);
  const agent = async (op: object) => {
    await desk.call("link_read", { link: `onlythis://project/${PATH}#a,b` });
    await desk.call("canvas_edit", { ops: [op] });
  };
  await board.doubleClick([200, 240]);
  await board.type("");
  await board.press("ArrowLeft");
  await board.type(" to fi");
  await board.expectSaved({ a: { text: "Plan to fi." } });
  const other = new BoardTab(await page.context().newPage(), desk);
  await other.open();
  await other.click([200, 260]);
  await other.press("Delete");
  await page.bringToFront();
  await expect(page.getByText("It is back, with your words")).toBeVisible();
  await board.type("nd the ti");
  await board.expectSaved({ a: { text: "Plan to find the ti." } });
  expect(board.saved().edges).toEqual([edge("a", "b")]);
  await agent({ op: "update", id: "a", text: "By the agent" });
  await expect(page.getByText("Your version is in a card beside it")).toBeVisible();
  await board.type("ming");
  const texts = () => board.saved().nodes.map(({ text }) => text);
  await expect.poll(texts).toEqual(["Card b", "By the agent", "Plan to find the timing."]);

  await board.click([150, 540]);
  await board.press("F2", "n");
  await agent({ op: "remove", id: "b" });
  await expect(board.card("b")).toHaveCount(0);
  await board.press("n", "Enter");
  await expect(page.getByText("so this was not saved: nn")).toBeVisible();
  await expect(board.surface.getByRole("article")).toHaveCount(2);
});

test("a cut is undone after a look at another document, and a resize keeps an agent's move", async ({
  board,
  page,
  desk,
}) => {
  desk.write("notes.md", "# Notes\n");
  await board.start([card("a", 100, 200), card("b", 400, 200)], [edge("a", "b")]);
  await board.drag([50, 150], [600, 320]);
  await board.press("ControlOrMeta+x");
  await expect.poll(() => board.saved().nodes).toEqual([]);
  await page.getByRole("treeitem", { name: "notes" }).click();
  await expect(board.surface).toHaveCount(0);
  await page.getByRole("treeitem", { name: "board" }).click();
  await board.shown();
  await board.click([50, 650]);
  await board.press("ControlOrMeta+z");
  await expect.poll(() => board.saved()).toMatchObject({ nodes: [{}, {}], edges: [{ id: "a-b" }] });

  await board.click([180, 240]);
  const agentMoves = async () => {
    await desk.call("canvas_edit", { ops: [{ op: "update", id: "a", x: 100, y: 500 }] });
    await board.expectSaved({ a: { y: 500, width: 160 } });
  };
  await board.drag([260, 280], [300, 330], { beforeDrop: agentMoves });
  await board.expectSaved({ a: { x: 100, y: 500, width: 200, height: 130 } });
});

test("frames keep their members through a wrap, typing, a copy, a drop and an undo (P11)", async ({
  board,
  page,
  desk,
}) => {
  const row = [card("left", 60, 300), card("middle", 240, 300), card("right", 420, 300)];
  await board.start([...row, frame("f", 72, 472, 216, 236), card("a", 100, 500), card("b", 100, 600)]);
  await board.click([100, 340]);
  await board.holding("Shift", () => board.click([460, 340]));
  const typed = Promise.withResolvers<void>();
  await page.route("**/*dagre*", (route) => typed.promise.then(() => route.continue()));
  await board.press("ControlOrMeta+g");
  await page.keyboard.type("Ends");
  await expect(page.getByLabel("Loading", { exact: true })).toHaveValue("Ends");
  typed.resolve();
  await expect(page.getByLabel("Frame label")).toHaveValue("Ends");
  await board.press("Enter");
  const expected = [
    ["a", "b"],
    ["left", "right"],
  ];
  await expect.poll(() => members(board)).toEqual(expected);

  await board.card("a").dblclick();
  await board.type("\n2\n3\n4\n5\n6");
  await board.press("Escape", "Escape");
  await board.expectSaved({ a: { text: "Card a\n2\n3\n4\n5\n6" } });
  const saved = (id: string) => board.saved().nodes.find((each) => each.id === id) ?? card(id, 0, 0);
  await expect.poll(() => saved("a").height).toBeGreaterThan(140);
  expect([members(board), overlaps(saved("a"), saved("b"))]).toEqual([expected, false]);

  await board.drag([90, 457], [490, 457]);
  await board.expectSaved({ a: { x: 500 } });
  await desk.call("canvas_edit", {
    ops: [{ op: "add", id: "new", text: "New", x: 480, y: 474, width: 60, height: 24 }],
  });
  await expect(board.card("new")).toBeVisible();
  await board.press("ControlOrMeta+z");
  await board.expectSaved({ a: { x: 100 }, new: { x: 80 } });

  await board.click([90, 457]);
  await board.press("ControlOrMeta+d", "Shift+ArrowRight", "Escape");
  await expect.poll(() => members(board)[2]).toHaveLength(3);
  await board.drag([90, 457], [230, 270]);
  await expect(page.getByText("kept clear of cards")).toBeVisible();
  await expect.poll(() => saved("f").y).not.toBe(472);
  expect(members(board).slice(0, 2)).toEqual([
    ["a", "b", "new"],
    ["left", "right"],
  ]);
});

test("a double click on a tall frame's label names it, and Tidy keeps the frame in view", async ({ board, page }) => {
  const ids = [..."abcdez"];
  const chain = ids.slice(1).map((id, place) => edge(ids[place], id));
  const walls = [
    card("east", 560, -400, { width: 3000, height: 2000 }),
    card("west", -3000, -400, { width: 3200, height: 2000 }),
  ];
  await board.start(
    [frame("f", 260, 90, 240, 900), ...ids.map((id, place) => card(id, 300, 130 + 140 * place)), ...walls],
    chain,
  );
  await board.doubleClick([290, 75]);
  await expect(page.getByLabel("Frame label")).toBeFocused();
  await board.press("Escape");
  await expect(page.getByRole("list", { name: "Queue" }).getByRole("listitem")).toHaveCount(0);
  await board.press("t");
  await expect.poll(() => board.saved().nodes[0].width).toBeGreaterThan(1000);
  await expect(board.card("a")).toBeInViewport();
  await expect(board.card("z")).toBeInViewport();
});

test("pastes land apart, code keeps its indentation, and a dropped folder is named as one", async ({
  board,
  page,
  desk,
}) => {
  await board.start([]);
  await board.click([400, 300]);
  await page.evaluate(() => navigator.clipboard.writeText("if (a) {\n    b();\n}"));
  for (const count of [1, 2, 3]) {
    await board.press("ControlOrMeta+v");
    await expect(board.surface.locator("pre")).toHaveCount(count);
  }
  expect(await board.surface.locator("pre").first().textContent()).toContain("\n    b();");

  const picture = desk.write("shots/one.png", png(80, 80, [200, 0, 0]));
  const [x, y] = board.onPage([400, 300]);
  const data = { items: [], files: [dirname(picture), picture], dragOperationsMask: 1 };
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x, y, data });
  await expect(page.getByText("shots is a folder")).toBeVisible();
  await expect.poll(() => board.saved().nodes).toHaveLength(4);
  const { nodes } = board.saved();
  expect(nodes.filter((each) => nodes.some((other) => other !== each && overlaps(each, other)))).toEqual([]);
});
