import { setImmediate as nextTick } from "node:timers/promises";
import { AxeBuilder } from "@axe-core/playwright";
import { echoToolResult, heldText, textsOf } from "../../src/agent/testing/scripted-provider.ts";
import { DrawerPage, expect, PLAN, test } from "./fixtures.ts";

test("P6: the model reads the sending tab's page, and answers in its own bubble", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  desk.write("other.md", "# Other\n\nNot this one.\n");
  await drawer.open(desk, "plan.md");
  await expect(drawer.root.getByRole("list", { name: "Examples" }).getByRole("button")).toHaveCount(5);
  const otherTab = await page.context().newPage();
  model.play(async () => {
    // By the time the tool is called, another pane is the one last used.
    await desk.open(otherTab, "other.md");
    await otherTab.getByText("Not this one.").click();
    return { thinking: "A private thought.", call: ["current_page_read", {}] };
  }, echoToolResult);
  await drawer.send("What does this page say?");

  await expect(drawer.answers).toContainText("We ship on Monday.");
  await expect(drawer.answers).not.toContainText("private thought");
  await expect(drawer.log.getByText("A private thought.")).toBeHidden();
  await expect(drawer.messages).toHaveText("What does this page say?");
  await expect(drawer.group("Tool current_page_read").locator("summary")).toHaveText(/plan\.md$/);
  const [sent] = textsOf(model.requests[0] ?? { messages: [] }, "user");
  expect(sent).toMatch(/plan\.md/);
  expect(sent).toMatch(/Launch plan/);
  expect(sent, "P7: no content without a chip").not.toContain("Monday");
  expect((await new AxeBuilder({ page }).include('[aria-label="Agent drawer"]').analyze()).violations).toEqual([]);
});

test("W8: a patch appears in the open editor, and the turn's Undo takes it back", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  await drawer.open(desk, "plan.md");
  model.play(
    { call: ["file_patch", { path: "plan.md", edits: [{ old: "Monday", new: "Friday" }] }] },
    { text: "Moved." },
  );
  await drawer.send("Ship on Friday");
  await expect(page.locator(".cm-content")).toContainText("Friday");
  await expect(drawer.group("Tool file_patch").locator("summary")).toContainText(/\+1/);

  const changes = drawer.log.getByRole("region", { name: "Changed files" });
  await expect(changes).toContainText("plan.md");
  await changes.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator(".cm-content")).not.toContainText("Friday");
  await expect(changes).toContainText("Undone");
  expect(desk.read("plan.md")).toBe(PLAN);
});

test("A2, P8: bash, a path outside the roots, a write in Plan mode and a read outside the fence are refused", async ({
  desk,
  model,
  drawer,
}) => {
  const outside = desk.write("../outside.md", "Beyond the roots.");
  desk.write("salaries.md", "Beyond the fence.");
  await drawer.open(desk, "plan.md");

  model.play({ call: ["bash", { command: "echo hello" }] }, { call: ["file_read", { path: outside }] }, echoToolResult);
  await drawer.send("Look around");
  await expect(drawer.group("Tool bash")).toContainText("no tool named bash");
  await expect(drawer.answers.last()).toContainText("OUTSIDE_ROOTS");
  expect(JSON.stringify(model.requests)).not.toContain("Beyond the roots");

  await drawer.button("Plan").click();
  model.play({ call: ["file_patch", { path: "plan.md", edits: [{ old: "Monday", new: "never" }] }] }, echoToolResult);
  await drawer.send("Change it");
  await expect(drawer.answers.last()).toContainText("READ_ONLY");
  await expect(drawer.group("Tool file_patch")).toContainText("Plan mode");
  expect(desk.read("plan.md")).toBe(PLAN);

  await drawer.button("Build").click();
  await drawer.button("Only this").click();
  await expect(drawer.log).toContainText("The model still has what this chat read earlier");
  model.play({ call: ["file_read", { path: "salaries.md" }] }, echoToolResult);
  await drawer.send("Read the salaries");
  await expect(drawer.answers.last()).toContainText("OUTSIDE_FENCE");
  expect(JSON.stringify(model.requests)).toContain("The printer is slow.");
  expect(JSON.stringify(model.requests)).not.toContain("Beyond the fence");
  expect((await desk.call("file_read", { path: "salaries.md" })).text, "other agents are not fenced").toContain(
    "Beyond",
  );

  await drawer.button("Receipts").click();
  await expect(drawer.root.getByRole("region", { name: "Receipts" })).toContainText(
    /OUTSIDE_FENCE.*READ_ONLY.*OUTSIDE_ROOTS.*NOT_FOUND/,
  );
});

test("P10: Only change this lets a chat read anything, and change only its chips", async ({ desk, drawer, model }) => {
  desk.write("other.md", "Beyond the fence\n");
  await drawer.open(desk, "plan.md");
  await drawer.button("Only change this").click();
  const patch = { path: "other.md", edits: [{ old: "Beyond", new: "Past" }] };
  model.play({ call: ["file_read", { path: "other.md" }] }, { call: ["file_patch", patch] }, echoToolResult);
  await drawer.send("Change the other page");
  await expect(drawer.answers.last()).toContainText("OUTSIDE_FENCE");
  expect(JSON.stringify(model.requests)).toContain("Beyond the fence");
  expect(desk.read("other.md")).toBe("Beyond the fence\n");
});

test("P7: chips carry the selection, a document and the queue, and citations open their place", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  desk.write("budget.md", "# Budget\n\nPaper costs twelve crowns.\n");
  desk.write("venue.md", "# Venue\n\nThe hall seats ninety.\n");
  await desk.request("queue.add", {
    pointers: [{ kind: "whole", path: "venue.md" }],
    note: "Is it enough?",
    callId: "q",
  });
  await drawer.open(desk, "plan.md");
  await page.getByText("The printer is slow.").click({ clickCount: 3 });
  await drawer.button("Selection").click();
  await drawer.button("Queue 1").click();
  await drawer.composer.pressSequentially("Compare with @budg");
  await drawer.root.getByRole("option", { name: "budget.md" }).click();
  await expect.poll(async () => (await desk.call("knowledge_query", { query: "crowns" })).text).toContain("budget.md");
  model.play({ call: ["knowledge_query", { query: "crowns" }] }, (request) => ({
    text: `See [the budget](${/onlythis:\/\/\S+/.exec(textsOf(request, "tool").join())?.[0]}).`,
  }));
  await drawer.composer.press("Enter");

  await expect(drawer.group("Tool knowledge_query").locator("summary")).toContainText("1 citation");
  const [sent] = textsOf(model.requests[0] ?? { messages: [] }, "user");
  for (const part of ["printer is slow", "seats ninety", "Is it enough?", "twelve crowns"])
    expect(sent).toContain(part);
  expect(sent).not.toContain("Monday");
  expect((await desk.request("queue.get", {})).items).toEqual([]);
  await drawer.answers.getByText("the budget").click();
  await expect(page.locator(".cm-content")).toContainText("twelve crowns");
});

test("a reload picks the stream up, a message can follow meanwhile, and Stop keeps the text", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  await drawer.open(desk, "plan.md");
  const first = heldText("One **two** ", "three.");
  model.play(first, heldText("Half of a second answer"));
  await drawer.send("Count");
  await expect(drawer.answers.locator("strong")).toHaveText("two");
  await page.reload();
  await drawer.show();
  await expect(drawer.answers).toHaveText("One two");

  await drawer.send("And then?");
  await expect(drawer.messages.last()).toContainText("after this step");
  first.release();
  await expect(drawer.answers).toHaveText(["One two three.", "Half of a second answer"]);
  expect(textsOf(model.requests[1] ?? { messages: [] }, "user").at(-1)).toMatch(/plan\.md.*And then\?/s);

  await drawer.send("Never delivered");
  await expect(drawer.messages).toHaveCount(3);
  await drawer.button("Stop").click();
  await expect(drawer.answers.last()).toHaveText(/Half of a second answer\s*Stopped/);
  await expect(drawer.messages.last()).toContainText("Not sent");
  await expect(drawer.status).toHaveText("Ready");

  model.play({ text: "Here again." });
  await drawer.send("Hello?");
  await expect(drawer.answers.last()).toHaveText("Here again.");
  expect(JSON.stringify(model.requests)).not.toContain("Never delivered");
});

test("a chat outlives the daemon, and can be resumed and deleted", async ({ desk, model, drawer, page }) => {
  await drawer.open(desk, "plan.md");
  model.play({ text: "Noted." }, { text: "Teal." });
  await drawer.send("My colour is teal");
  await expect(drawer.answers).toHaveText("Noted.");
  await desk.stop();

  const later = new DrawerPage(await page.context().newPage());
  await later.open(desk, "plan.md");
  await later.button("New chat").click();
  await expect(later.answers).toHaveCount(0);
  await later.button("Chats: New chat").click();
  await later.root.page().getByRole("option", { name: "My colour is teal" }).click();
  await later.send("Which colour?");
  await expect(later.answers).toHaveText(["Noted.", "Teal."]);
  expect(JSON.stringify(model.requests[1])).toContain("My colour is teal");

  await later.button("Chat actions").click();
  await later.root.page().getByRole("menuitem", { name: "Delete" }).click();
  await later.root.page().getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(later.answers).toHaveCount(0);
  expect(await desk.request("drawer.list", {})).toEqual([]);
});

test("a 100 kB answer costs under 3 times its size on the wire", async ({ desk, model, drawer, page }) => {
  let received = 0;
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      received += Buffer.byteLength(payload);
    }),
  );
  await drawer.open(desk, "plan.md");
  const answer = `${"A sentence of the long answer, which goes on.\n\n".repeat(2_130)}The end.`;
  async function* tokens() {
    for (let at = 0; at < answer.length; at += 4) yield nextTick(answer.slice(at, at + 4));
  }
  model.play({ text: tokens() });
  received = 0;
  await drawer.send("Write a lot");
  await expect(drawer.answers).toContainText("The end.", { timeout: 60_000 });
  await expect(drawer.status).toHaveText("Ready");
  test.info().annotations.push({ type: "bytes", description: `${received} for ${answer.length}` });
  expect(answer.length).toBeGreaterThan(100_000);
  expect(received).toBeGreaterThan(answer.length);
  expect(received).toBeLessThan(3 * answer.length);
});

test("a board can be attached, and one that the agent opens appears in the sending tab", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  await desk.call("canvas_add_text", { board: "ideas.canvas", content: "Paper boats" });
  await drawer.open(desk, "plan.md");
  await drawer.composer.pressSequentially("Extend @ideas");
  await drawer.root.getByRole("option", { name: "ideas.canvas" }).click();
  await drawer.button("Only this").click();
  model.play(
    { call: ["canvas_add_text", { board: "ideas.canvas", content: "Kites" }] },
    { call: ["canvas_open", { board: "ideas.canvas" }] },
    { text: "<think>Hidden.</think>Added." },
  );
  await drawer.composer.press("Enter");
  await expect(drawer.answers).toHaveText("Added.");
  await expect(page.getByRole("application")).toContainText("Kites");
  expect(JSON.stringify(model.requests[0])).toContain("Paper boats");
});

test("nothing is forked until the drawer is opened", async ({ desk, drawer, page }) => {
  const agentPid = async () => (await desk.request("drawer.diagnostics", { chat: "" })).pid;
  await desk.open(page, "plan.md");
  await expect(page.getByText("We ship on Monday.")).toBeVisible();
  expect(await agentPid()).toBeUndefined();
  await drawer.show();
  expect(await agentPid()).toBeGreaterThan(0);
});

test("ONLYTHIS_AGENT=0 removes the drawer, and outside agents work as before", async ({ desk, page }) => {
  desk.env.ONLYTHIS_AGENT = "0";
  await desk.open(page, "plan.md");
  await expect(page.getByText("We ship on Monday.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Ask the built-in agent" })).toHaveCount(0);
  await expect(desk.request("models.get", {})).rejects.toThrow("turned off");
  expect((await (await desk.mcp()).call("file_read", { path: "plan.md" })).text).toContain("Monday");
});
