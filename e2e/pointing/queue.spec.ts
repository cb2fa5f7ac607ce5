import { expect, test } from "../harness/index.ts";
import { app, boardOf } from "../shell/app.ts";

const card = (id: string) => ({ kind: "cards" as const, path: "board.canvas", ids: [id] });

test.beforeEach(async ({ desk }) => {
  desk.write("board.canvas", boardOf({ a: "apricot", b: "banana", c: "cherry" }));
  for (const id of ["a", "b"]) await desk.request("queue.add", { pointers: [card(id)], callId: id });
});

test("P7: the person removes an item from the queue, and the agent never gets it", async ({ desk, page }) => {
  const ui = app(page);
  const agent = await desk.mcp();
  await desk.open(page);
  await ui.queue.filter({ hasText: "apricot" }).getByRole("button", { name: "Remove from the queue" }).click();
  await expect(ui.queue).toHaveCount(1);
  await ui.queue.getByRole("textbox", { name: "Note for the agent" }).pressSequentially("shorten this");
  await expect.poll(async () => (await desk.request("queue.get", {})).items[0]?.note).toBe("shorten this");

  const { text } = await agent.call("canvas_pull");
  expect(text).toMatch(/banana/);
  expect(text).toMatch(/shorten this/);
  expect(text).not.toMatch(/apricot|cherry/);
  await expect(page.getByText("Nothing is queued")).toBeVisible();

  await ui.button("Send again").click();
  await expect(ui.queue).toContainText(["banana"]);
  expect((await agent.call("canvas_pull")).text).toMatch(/banana/);
});

test("P1: hovering over an item lights up what it holds, and opening it shows the very text", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  await desk.open(page);
  const item = ui.queue.filter({ hasText: "banana" });
  await item.hover();
  await expect(page.locator("[data-mark=lit]")).toHaveAttribute("data-card-id", "b");
  await ui.tree.hover();
  await expect(page.locator("[data-mark=lit]")).toHaveCount(0);

  await item.getByRole("button", { expanded: false }).click();
  const preview = item.getByRole("region", { name: "What the agent will get" });
  await expect(preview).toContainText("banana");
  await desk.call("canvas_edit", { ops: [{ op: "update", id: "b", text: "ripe banana" }] });
  await expect(preview).toContainText("ripe banana");
  const shown = (await preview.textContent()) ?? "";
  await expect(item).toContainText(`${shown.length} characters`);
  expect((await desk.call("canvas_pull")).text).toContain(shown);
});

test("P2: an item whose card is gone says so", async ({ desk, page }) => {
  await desk.open(page);
  await expect(app(page).queue).toHaveCount(2);
  await desk.call("canvas_edit", { ops: [{ op: "remove", id: "a" }] });
  await expect(app(page).queue.first().getByRole("alert")).toBeVisible();
  await expect(app(page).queue.last().getByRole("alert")).toHaveCount(0);
});

test("P9: the queue and the fence say which part is gone, with its old words, until that is undone", async ({
  desk,
  page,
}) => {
  const plan = "# Plan\n\n## Risks\n\nThe van is late.\n\n## Pay\n\nThe band gets 300.\n";
  desk.write("plan.md", plan);
  const pointers = [
    { kind: "section" as const, path: "plan.md", heading: ["Risks"] },
    { ...card("b"), ids: ["b", "c"] },
  ];
  await desk.request("queue.add", { pointers, callId: "both" });
  await desk.request("fence.set", { pointers });
  await desk.open(page);
  await desk.call("canvas_edit", { ops: [{ op: "remove", id: "c" }] });
  desk.write("plan.md", plan.replace("## Risks\n\nThe van is late.\n\n", ""));
  const losses = [/section has been deleted.*The van is late/s, /1 of the 2 cards has been deleted.*cherry/s];
  const places = [app(page).queue, app(page).banner("Fence")];
  for (const place of places) await expect(place.getByRole("alert")).toContainText(losses);
  desk.write("plan.md", plan);
  for (const place of places) await expect(place.getByRole("alert")).toHaveText(losses.slice(1));
});

test("the person picks which of two conversations the queue is for", async ({ desk, page }) => {
  const [first, second] = [await desk.mcp({ name: "first-client" }), await desk.mcp({ name: "second-client" })];
  for (const agent of [first, second]) await agent.call("roots_describe");
  await desk.open(page);
  await expect(page.getByRole("radio", { name: /first-client active .* project/ })).toBeVisible();
  await page.getByRole("radio", { name: /second-client/ }).click();
  await expect(page.getByRole("radio", { name: /second-client/ })).toBeChecked();

  expect((await first.call("canvas_pull")).text).not.toMatch(/apricot/);
  expect((await second.call("canvas_pull")).text).toMatch(/apricot/);
  await first.close();
  await expect(page.getByRole("radio", { name: /first-client/ })).toBeHidden();
  await second.close();
  await expect(page.getByRole("radio", { name: /second-client not connected/ })).toBeChecked();
});

test("one agent is named, with nothing to choose unless it has been chosen", async ({ desk, page }, info) => {
  await (await desk.mcp({ name: "first-client" })).call("roots_describe");
  await desk.open(page);
  await expect(app(page).agents).toContainText("first-client");
  await page.screenshot({ path: info.outputPath("one.png") });
  await expect(page.getByText("The queue is for")).toBeHidden();
  await expect(page.getByRole("radio")).toHaveCount(0);

  const second = await desk.mcp({ name: "second-client" });
  await second.call("roots_describe");
  await page.getByRole("radio", { name: /first-client/ }).click();
  await second.close();
  await expect(page.getByRole("radio")).toHaveCount(2);
  await page.getByRole("radio", { name: "Whichever agent asks" }).click();
  await expect(page.getByRole("radio")).toHaveCount(0);
});

test("P8: Only this fences agents to the queue, across a restart, until the banner lifts it", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  const readCherry = async () => (await desk.call("link_read", { link: "onlythis://project/board.canvas#c" })).text;
  await desk.open(page);
  await page.getByRole("tabpanel", { name: "Queue" }).getByRole("button", { name: "Only this" }).click();
  await expect(ui.banner("Fence")).toBeVisible();
  expect(await readCherry()).toMatch(/^OUTSIDE_FENCE/);

  await desk.kill();
  await desk.open(page);
  await ui
    .banner("Fence")
    .getByRole("button", { name: /banana/ })
    .hover();
  await expect(ui.card("b")).toHaveAttribute("data-mark", "lit");
  await ui.button("Lift the fence").click();
  await expect(ui.banner("Fence")).toBeHidden();
  expect(await readCherry()).toMatch(/cherry/);
});

test("P8: when the state is lost, the person is told, and agents wait for their word", async ({ desk, page }) => {
  const ui = app(page);
  await desk.request("fence.set", { pointers: [card("a")] });
  const { stateFolder } = await desk.start();
  await desk.stop();
  desk.write(`${stateFolder}/state.db`, "this is no database ".repeat(500));

  await desk.open(page);
  await expect(ui.banner("Fence")).toContainText("Agents are waiting for you");
  await expect(ui.card("a")).toContainText("apricot");
  expect((await desk.call("canvas_list")).isError).toBe(true);
  await ui.banner("Notice").getByRole("button", { name: "Dismiss" }).click();
  await expect(ui.banner("Notice")).toBeHidden();

  await ui.button("Lift the fence").click();
  await expect(ui.banner("Fence")).toBeHidden();
  expect((await desk.call("canvas_list")).text).toMatch(/cherry/);
});
