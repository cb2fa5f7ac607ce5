import { BoardTab, card, edge, expect, frame, PATH, test } from "./fixtures.ts";

const link = (ids: string) => `onlythis://project/${PATH}#${ids}`;

test("two tabs and an agent never undo each other, and undo takes back only one's own step (W5)", async ({
  board,
  desk,
  context,
}) => {
  await board.start([card("a", 100, 200), card("b", 400, 200), card("c", 400, 500)]);
  const other = new BoardTab(await context.newPage(), desk);
  await other.open();
  const othersEdit = async () => {
    await other.drag([450, 240], [483, 287]);
    await desk.call("canvas_edit", {
      ops: [
        { op: "update", id: "a", text: "By the agent" },
        { op: "remove", id: "c" },
      ],
    });
    await expect(board.card("c")).toHaveCount(0);
  };
  await board.drag([150, 240], [150, 640], { beforeDrop: othersEdit });
  await board.expectSaved({ a: { y: 600, text: "By the agent" }, b: { x: 433, y: 247 } });
  await expect(other.card("a")).toHaveCSS("top", "600px");
  await board.press("ControlOrMeta+z");
  await board.expectSaved({ a: { y: 200, text: "By the agent" }, b: { x: 433, y: 247 } });
  expect(board.saved().nodes).toHaveLength(2);
});

test("edits made while the daemon is away are kept, and merge with what the file gained meanwhile (W5, W6)", async ({
  board,
  page,
  desk,
}) => {
  await board.start([card("a", 100, 200, { text: "first\n\nlast", height: 140 }), card("b", 400, 500)]);
  await expect(board.card("a")).toBeVisible();
  await board.doubleClick([200, 320]);
  await board.type("");
  await desk.kill();
  await expect(page.getByRole("status", { name: "Connection" })).toBeVisible();
  await board.type(" word");
  await board.drag([450, 540], [523, 587]);
  desk.write(PATH, desk.read(PATH).replace("first", "FIRST"));
  const wouldWarn = () => page.evaluate(() => !window.dispatchEvent(new Event("beforeunload", { cancelable: true })));
  expect(await wouldWarn()).toBe(true);

  await desk.start();
  await board.expectSaved({ a: { text: "FIRST\n\nlast word" }, b: { x: 473, y: 547 } });
  await expect(board.card("a")).toContainText("FIRST");
  await expect.poll(wouldWarn).toBe(false);
});

test("an agent's cards announce themselves without moving the view, and an outside edit shows live", async ({
  board,
  page,
  desk,
}) => {
  await board.start([card("a", 100, 200)]);
  const agent = await desk.mcp({ name: "helper" });
  await agent.call("canvas_edit", { ops: [{ op: "add", id: "near", text: "Near", x: 400, y: 200 }] });
  await expect(board.card("near")).toHaveAttribute("data-mark", "revealed");
  await agent.call("canvas_edit", { ops: [{ op: "add", id: "far", text: "Far", x: 9000, y: 9000 }] });
  await expect(page.getByText("1 new card from helper")).toBeVisible();
  expect(await board.viewport()).toEqual({ x: 0, y: 0, zoom: 1 });
  await page.getByRole("button", { name: "Show", exact: true }).click();
  await expect(board.card("far")).toBeInViewport();
  desk.write(PATH, desk.read(PATH).replace('"Far"', '"Edited outside"'));
  await expect(board.card("far")).toHaveText("Edited outside");
});

test("the first cards of a board that did not exist come into view", async ({ board, page, desk }) => {
  await board.open();
  await expect(page.getByText("This board is empty")).toBeVisible();
  await desk.call("canvas_edit", { ops: [{ op: "add", id: "first", text: "First", x: 5000, y: 5000 }] });
  await expect(board.card("first")).toBeInViewport();
});

test("the queue, a hover and the fence mark exactly a frame's members (P3)", async ({ board, page, desk }) => {
  const cards = [
    frame("f", 100, 200, 400, 200),
    card("in", 130, 230),
    card("straddles", 420, 280),
    card("out", 130, 500),
  ];
  await board.start(cards, [edge("in", "out")]);
  await board.click([120, 185]);
  await expect.poll(async () => (await desk.call("selection_read")).text).toContain("Card in");
  await board.selectionBar.getByRole("button", { name: "Add to chat" }).click();
  await expect.poll(() => board.idsWith("data-mark")).toEqual(["in"]);
  await expect(board.card("in")).toHaveAttribute("data-mark", "queued");
  await expect.poll(() => board.paintAt([300, 403])).toEqual([0x74, 0x36, 0xdd]);
  await page.getByRole("list", { name: "Queue" }).getByRole("listitem").hover();
  await expect(board.card("in")).toHaveAttribute("data-mark", "lit");
  await page.getByRole("button", { name: "Remove from the queue" }).click();
  await expect.poll(() => board.idsWith("data-mark")).toEqual([]);

  await board.selectionBar.getByRole("button", { name: "Only this" }).click();
  await expect.poll(() => board.idsWith('data-mark="fenced"')).toEqual(["in"]);
  expect((await desk.call("link_read", { link: link("out") })).text).toMatch(
    /^(OUTSIDE_FENCE|FRAME_SCOPE_UNAVAILABLE)/,
  );
});

test("pointing first saves what was typed (P4)", async ({ board, page, desk }) => {
  await board.start([card("a", 100, 200)]);
  await board.doubleClick([150, 240]);
  await board.type(" just typed");
  await board.press("ControlOrMeta+Shift+l");
  await expect(page.getByRole("list", { name: "Queue" }).getByRole("listitem")).toHaveCount(1);
  expect((await desk.call("canvas_pull")).text).toContain("Card a just typed");
});

test("a copied link, pasted on the board, goes there; an agent's reveal leaves the caret alone", async ({
  board,
  page,
  desk,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await board.start([card("a", 100, 200), card("far", 9000, 9000)]);
  await board.doubleClick([150, 240]);
  await board.type(" one");
  await desk.call("reference_open", { link: link("far") });
  await expect(board.card("far")).toBeInViewport();
  await board.type(" two");
  await board.expectSaved({ a: { text: "Card a one two" } });

  await board.card("far").click();
  await board.selectionBar.getByRole("button", { name: "Copy link" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(link("far"));
  await board.press("Alt+ArrowLeft");
  await expect(board.card("far")).toHaveCount(0);
  await board.press("ControlOrMeta+v");
  await board.expectSelected("far");
  expect(board.saved().nodes).toHaveLength(2);
});
