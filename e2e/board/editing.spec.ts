import { card, edge, expect, frame, test } from "./fixtures.ts";

test("a double click writes a card that grows with its text, as one undoable step; an empty one goes away", async ({
  board,
}) => {
  await board.open("new.canvas");
  await expect(board.page.getByText("This board is empty")).toBeVisible();
  await board.doubleClick([300, 200]);
  await board.type("# Plan\none\ntwo\nthree\nfour **bold**");
  await board.press("Escape");
  await expect(board.surface.getByRole("heading", { name: "Plan" })).toBeVisible();
  await expect.poll(() => board.saved().nodes).toMatchObject([{ text: "# Plan\none\ntwo\nthree\nfour **bold**" }]);
  await expect.poll(() => board.saved().nodes[0].height).toBeGreaterThan(120);

  await board.doubleClick([600, 500]);
  await board.type("");
  await board.click([600, 650]);
  await expect(board.surface.getByRole("article")).toHaveCount(1);
  await board.press("ControlOrMeta+z");
  await expect.poll(() => board.saved().nodes).toEqual([]);
  await board.press("ControlOrMeta+Shift+z");
  await expect.poll(() => board.saved().nodes).toMatchObject([{ text: expect.stringContaining("four") }]);
});

test("keys typed straight after the double click all land in the card", async ({ board }) => {
  await board.start([card("a", 100, 100, { text: "" })]);
  await board.doubleClick([180, 140]);
  await board.page.keyboard.type("find the tip, then mend it", { delay: 25 });
  await board.expectSaved({ a: { text: "find the tip, then mend it" } });
});

test("clicks, Shift, a box and select all choose cards, and Delete takes their edges too", async ({ board }) => {
  await board.start([card("a", 100, 200), card("b", 350, 200), card("c", 350, 450)], [edge("a", "b"), edge("a", "c")]);
  await board.click([150, 240]);
  await board.expectSelected("a");
  await board.holding("Shift", () => board.click([400, 490]));
  await board.expectSelected("a", "c");
  await board.holding("Shift", () => board.click([150, 240]));
  await board.expectSelected("c");
  await board.press("ControlOrMeta+a");
  await board.expectSelected("a", "b", "c");
  await board.press("Escape");
  await board.drag([650, 600], [480, 260]);
  await board.expectSelected("b", "c");
  await board.press("Delete");
  await expect.poll(() => board.saved()).toMatchObject({ nodes: [{ id: "a" }], edges: [] });
  await board.press("ControlOrMeta+z");
  await expect.poll(() => board.saved().edges.length).toBe(2);
});

test("a drag moves a card, snaps to its neighbour, keeps to an axis with Shift, and Escape cancels it", async ({
  board,
}) => {
  await board.start([card("a", 100, 200), card("b", 500, 400)], [edge("a", "b")]);
  await board.drag([150, 240], [187, 291]);
  await board.expectSaved({ a: { x: 137, y: 251 }, b: { x: 500, y: 400 } });
  const showsGuide = () => expect(board.page.locator("[data-guide]").first()).toBeVisible();
  await board.drag([187, 291], [187, 436], { beforeDrop: showsGuide });
  await board.expectSaved({ a: { x: 137, y: 400 } });
  await board.drag([187, 440], [400, 100], { beforeDrop: () => board.press("Escape") });
  await board.holding("Shift", () => board.drag([187, 440], [200, 640]));
  await board.expectSaved({ a: { x: 137, y: 600 } });
  await board.press("ArrowRight", "Shift+ArrowUp");
  await board.expectSaved({ a: { x: 141, y: 576 } });
  await board.page.reload();
  await board.shown();
  await expect(board.card("a")).toHaveCSS("left", "141px");
});

test("corners and sides resize a card, down to a least size", async ({ board }) => {
  await board.start([card("a", 200, 200)]);
  await board.hover([280, 240]);
  await board.dragHandle("a", "resize 1 1", [460, 380]);
  await board.expectSaved({ a: { x: 200, y: 200, width: 260, height: 180 } });
  await board.dragHandle("a", "resize -1 0", [700, 290]);
  await board.expectSaved({ a: { x: 400, y: 200, width: 60, height: 180 } });
});

test("an edge is drawn, labelled, given arrowheads, attached elsewhere and deleted", async ({ board, page }) => {
  await board.start([card("a", 100, 200), card("b", 500, 200), card("c", 500, 500)]);
  const expectEdge = (fields: object) => expect.poll(() => board.saved().edges).toMatchObject([fields]);
  await board.hover([180, 240]);
  await board.dragHandle("a", "connect right", [510, 240]);
  await expectEdge({ fromNode: "a", fromSide: "right", toNode: "b", toSide: "left" });

  await board.doubleClick([380, 240]);
  await page.getByLabel("Edge label").fill("<b>needs</b>");
  await board.press("Enter");
  await expectEdge({ label: "<b>needs</b>" });
  await board.selectionBar.getByRole("button", { name: "Arrowheads" }).click();
  await page.getByRole("menuitem", { name: "Arrowheads at both ends" }).click();
  await expectEdge({ fromEnd: "arrow" });

  await board.dragHandle(board.saved().edges[0].id, "end to", [580, 505]);
  await expectEdge({ fromNode: "a", toNode: "c", toSide: "top" });
  await board.press("Backspace");
  await expect.poll(() => board.saved().edges).toEqual([]);
  expect(board.saved().nodes).toHaveLength(3);
});

test("an edge let go on empty ground makes a card to write in", async ({ board }) => {
  await board.start([card("a", 100, 200)]);
  await board.hover([180, 240]);
  await board.dragHandle("a", "connect bottom", [180, 450]);
  await board.type("Next");
  await expect.poll(() => board.saved().nodes[1]).toMatchObject({ text: "Next", y: 450 });
  expect(board.saved().edges).toMatchObject([{ fromNode: "a", toNode: board.saved().nodes[1].id, toSide: "top" }]);
});

test("a frame is drawn, named, wrapped in another, and dragged with its members alone (P3)", async ({
  board,
  page,
}) => {
  await board.start([card("in", 200, 300), card("straddles", 400, 400), card("out", 650, 650)]);
  await board.click([50, 650]);
  await board.press("f");
  await board.drag([170, 270], [470, 450]);
  await page.getByLabel("Frame label").fill("Inner");
  await board.press("Enter", "ControlOrMeta+g");
  await page.getByLabel("Frame label").fill("Outer");
  await board.press("Enter");
  await expect.poll(() => board.saved().nodes.map(({ label }) => label)).toContain("Outer");
  const [inner, outer] = board.saved().nodes.filter(({ type }) => type === "group");
  expect(inner).toMatchObject({ label: "Inner", x: 170, y: 270, width: 300, height: 180 });

  await board.click([50, 650]);
  await board.drag([outer.x + 20, outer.y - 15], [outer.x - 53, outer.y - 68]);
  await board.expectSaved({
    [outer.id]: { x: outer.x - 73, y: outer.y - 53 },
    [inner.id]: { x: 97, y: 217 },
    in: { x: 127, y: 247 },
    straddles: { x: 400, y: 400 },
    out: { x: 650, y: 650 },
  });
});

test("a box drawn inside a frame selects its cards and not the frame", async ({ board }) => {
  await board.start([frame("f", 100, 150, 600, 400), card("a", 200, 250), card("b", 450, 400)]);
  await board.drag([130, 200], [300, 300]);
  await board.press("Delete");
  await expect.poll(() => board.saved().nodes.map(({ id }) => id)).toEqual(["f", "b"]);
});

test("colours, titles and task boxes are saved", async ({ board, page }) => {
  await board.start([card("a", 200, 200, { text: "- [ ] ship" })]);
  await board.card("a").getByRole("checkbox").click();
  await board.expectSaved({ a: { text: "- [x] ship" } });
  await board.click([330, 265]);
  await board.selectionBar.getByRole("button", { name: "Colour" }).click();
  await page.getByRole("button", { name: "Green" }).click();
  await board.press("F2");
  await page.getByLabel("Card title").fill("Release");
  await board.press("Enter");
  await board.expectSaved({ a: { color: "4", title: "Release" } });
});

test("align, distribute and Tidy move the selected cards and no other", async ({ board, page }) => {
  const cards = [card("a", 60, 200), card("b", 240, 320), card("c", 600, 260), card("other", 60, 650)];
  await board.start(cards, [edge("c", "b"), edge("b", "a")]);
  const arrange = async (name: string) => {
    await board.selectionBar.getByRole("button", { name: "Arrange" }).click();
    await page.getByRole("menuitem", { name, exact: true }).click();
  };
  await board.drag([20, 150], [700, 450]);
  await arrange("Align top");
  await board.expectSaved({ a: { y: 200 }, b: { y: 200 }, c: { y: 200 } });
  await arrange("Distribute horizontally");
  await board.expectSaved({ a: { x: 60 }, b: { x: 330 }, c: { x: 600 } });
  await arrange("Tidy");
  const leftToRight = () =>
    board
      .saved()
      .nodes.slice(0, 3)
      .sort((p, q) => p.x - q.x)
      .map(({ id }) => id);
  await expect.poll(leftToRight).toEqual(["c", "b", "a"]);
  await board.expectSaved({ other: { x: 60, y: 650 } });
});

test("the context menu and the palette run the board's commands", async ({ board, page }) => {
  await board.start([card("a", 200, 200)]);
  await board.click([250, 240], "right");
  await page.getByRole("menuitem", { name: "Duplicate" }).click();
  await expect.poll(() => board.saved().nodes).toMatchObject([{ x: 200 }, { x: 224, text: "Card a" }]);
  await board.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").pressSequentially("colour: red");
  await board.press("Enter");
  await expect.poll(() => board.saved().nodes.map(({ color }) => color)).toEqual([undefined, "1"]);
});

test("a menu that opens under the pointer chooses nothing until that moves", async ({ board, page }) => {
  await page.setViewportSize({ width: 400, height: 800 });
  await board.start([card("a", 0, 200, { width: 400 })]);
  const duplicate = page.getByRole("menuitem", { name: "Duplicate" });
  await page.mouse.move(220, board.onPage([0, 240])[1]);
  await page.mouse.down({ button: "right" });
  await expect(duplicate).toBeVisible();
  await page.mouse.move(220, board.onPage([0, 246])[1]);
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.mouse.up({ button: "right" });
  await expect(duplicate).toBeVisible();
  await board.press("Escape");

  await page.mouse.down({ button: "right" });
  await duplicate.hover();
  await page.mouse.up({ button: "right" });
  await expect.poll(() => board.saved().nodes).toHaveLength(2);
});

test("a card offers names past its own rim, also after a link that was typed out", async ({ board, page, desk }) => {
  for (const name of ["north", "south", "west"]) desk.write(`${name}.md`, "");
  await board.start([card("a", 100, 100, { text: "" })]);
  await board.doubleClick([180, 140]);
  await board.type("[[nor");
  await expect(page.getByRole("option")).toHaveText(["north"]);
  await board.type("th]] [[");
  const west = page.getByRole("option", { name: "west" });
  await expect(west).toBeInViewport({ ratio: 1 });
  await west.click();
  await board.type(" end");
  await board.expectSaved({ a: { text: "[[north]] [[west]] end" } });
});
