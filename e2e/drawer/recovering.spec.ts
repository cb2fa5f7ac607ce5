import { heldText, textsOf } from "../../src/agent/testing/scripted-provider.ts";
import { DrawerPage, expect, PLAN, test } from "./fixtures.ts";

test("P6: Send again acts on the page that the message came from, and the run's card keeps up", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  desk.write("other.md", "# Other\n\nNot this one.\n");
  await drawer.open(desk, "plan.md");
  model.play({ error: [402, "Out of credit"] });
  await drawer.send("Add a checklist to this page");
  await expect(drawer.messages).toContainText("Not answered");
  await page.getByRole("treeitem", { name: "other" }).click();
  await expect(page.getByText("Not this one.")).toBeVisible();
  const edits = [{ old: "Monday", new: "Friday" }];
  model.play(
    { call: ["current_page_read", {}] },
    { call: ["file_patch", { path: "plan.md", edits }] },
    { text: "Done." },
  );
  await drawer.button("Send again").click();
  await expect(drawer.answers).toHaveText("Done.");
  await expect(drawer.messages).toHaveText(["Add a checklist to this page"]);
  expect(JSON.stringify(model.requests)).toContain("The printer is slow");
  expect(JSON.stringify(model.requests)).not.toContain("other.md");

  const card = drawer.log.getByRole("region", { name: "Changed files" });
  await card.getByRole("button", { name: "Undo" }).click();
  await expect(card).toContainText("Undone");
  expect(desk.read("plan.md")).toBe(PLAN);
  await page.getByRole("button", { name: "Redo" }).click();
  await expect(card.getByRole("button", { name: "Undo" })).toBeVisible();
  await page.getByRole("treeitem", { name: "plan" }).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await expect(page.getByRole("tree").getByRole("textbox")).toBeFocused();
  await page.keyboard.type("launch\n");
  await expect(card).toContainText("launch.md");
});

test("P8: a draft keeps its fence, mode and chips through a reload, another chat and another tab", async ({
  desk,
  model,
  drawer,
  page,
  chat,
}) => {
  model.play({ text: "Noted." }, heldText("Working on it"));
  await chat.ask("An earlier chat");
  await drawer.open(desk, "plan.md");
  await drawer.button("Only this").click();
  await drawer.button("Plan").click();
  await drawer.composer.fill("Keep to this");
  const expectDraft = async (view: DrawerPage) => {
    await expect(view.composer).toHaveValue("Keep to this");
    await expect(view.root.getByRole("list", { name: "Attached" })).toHaveText("plan.md");
    for (const name of ["Only this", "Plan"]) await expect(view.button(name)).toHaveAttribute("aria-pressed", "true");
  };
  await page.reload();
  await drawer.show();
  await expectDraft(drawer);

  await drawer.button("Chats: New chat").click();
  await expect(page.getByRole("option", { name: "An earlier chat" })).toContainText(/\d:\d\d/);
  await page.keyboard.type("zebra");
  await expect(page.getByText("No chat has that name.")).toBeVisible();
  await page.getByRole("combobox", { name: "Find a chat" }).fill("EARLIER");
  await page.keyboard.press("Enter");
  await expect(drawer.answers).toHaveText("Noted.");
  await expect(drawer.composer).toHaveValue("");
  await drawer.button("Chat actions").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Old notes");
  await page.keyboard.press("Enter");
  await expect(drawer.button("Chats: Old notes")).toBeVisible();
  await drawer.button("New chat").click();
  await expectDraft(drawer);

  const second = new DrawerPage(await page.context().newPage());
  await second.open(desk, "plan.md");
  await expectDraft(second);
  await second.button("Send").dblclick({ delay: 150 });
  await expect(second.answers).toHaveText("Working on it");
  await expect(drawer.composer).toHaveValue("");
  expect((await desk.request("drawer.list", {}))[0]).toMatchObject({
    status: "working",
    settings: { mode: "plan", fence: [{ label: "plan.md" }] },
  });
});

test("P7: a draft's chip from the queue outlives a reload, but not its place in the queue", async ({
  desk,
  drawer,
  page,
}) => {
  desk.write("other.md", "# Other\n");
  for (const path of ["plan.md", "other.md"])
    await desk.request("queue.add", { pointers: [{ kind: "whole", path }], callId: path });
  await drawer.open(desk, "plan.md");
  await drawer.button("Queue 2").click();
  const chips = drawer.root.getByRole("list", { name: "Attached" }).getByRole("listitem");
  await expect(chips).toHaveCount(2);
  await page.getByRole("tab", { name: "Queue" }).click();
  await page.reload();
  const { items } = await desk.request("queue.get", {});
  await desk.request("queue.remove", { ids: [items[0].id] });
  await expect(page.getByRole("tab", { name: "Queue" })).toContainText("1");
  await drawer.show();
  await expect(chips).toHaveCount(1);
  await expect(chips.getByTitle("other.md")).toBeVisible();
});

test("a killed daemon loses no message and no Undo, and a draft's chips stay with their files", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  const edits = [{ old: "Monday", new: "Friday" }];
  model.play({ call: ["file_patch", { path: "plan.md", edits }] }, heldText("Halfway"));
  await drawer.open(desk, "plan.md");
  await drawer.send("Ship on Friday");
  await expect(drawer.answers).toHaveText("Halfway");
  await drawer.send("And a title");
  await expect(drawer.messages).toHaveCount(2);
  await desk.kill();
  await expect(page.getByText("The daemon is not answering")).toBeVisible();
  await drawer.send("Are you there?");
  await expect(drawer.root.getByRole("alert")).toContainText("nothing was sent");
  await expect(drawer.composer).toHaveValue("Are you there?");

  await desk.start();
  await expect(drawer.log.getByRole("alert")).toContainText("onlythis ended while the agent was working");
  await drawer.button("Undo").click();
  await expect.poll(() => desk.read("plan.md")).toBe(PLAN);
  model.play({ text: "One." }, { text: "Two." });
  await drawer.button("Send again").click();
  await expect(drawer.messages).toHaveText(["Ship on Friday", "And a title"]);
  await expect(drawer.status).toHaveText("Ready");

  await drawer.button("This page").click();
  await drawer.button("New chat").click();
  await drawer.button("Only this").click();
  await desk.request("file.move", { from: "plan.md", to: "launch.md", callId: "move" });
  desk.write("plan.md", "Another file.\n");
  const attached = drawer.root.getByRole("list", { name: "Attached" });
  await expect(attached).toHaveText("launch.md");
  model.play({ text: "Read." });
  await drawer.send("Read it");
  await expect(drawer.answers).toHaveText("Read.");
  expect(textsOf(model.requests[0], "user").join()).toContain("The printer is slow");
  await drawer.button("Chats: Read it").click();
  await page.getByRole("option", { name: "Ship on Friday" }).click();
  await expect(drawer.composer).toHaveValue("Are you there?");
  await expect(attached).toHaveText("launch.md");

  // With no tab open, and a new file under the old name.
  await page.goto("about:blank");
  await desk.request("file.move", { from: "launch.md", to: "release.md", callId: "second" });
  await desk.request("file.move", { from: "plan.md", to: "launch.md", callId: "third" });
  await drawer.open(desk, "launch.md");
  await expect(attached).toHaveText("release.md");
});

test("the model, a connection's settings and the budget change only when asked to", async ({
  desk,
  provider,
  drawer,
  page,
}) => {
  const price = { input: 3, output: 15 };
  await desk.request("models.addEndpoint", {
    ...provider.endpoint,
    key: "old-key",
    models: ["first one", "second", "third"],
    contextTokens: 9_000,
    price,
  });
  desk.write(".onlythis/agents/editor/agent.ts", `export default { name: "Editor", model: "third" };`);
  await desk.cli("trust");
  await drawer.open(desk, "plan.md");
  const [models, agents] = ["Model", "Agent"].map((name) => drawer.root.getByRole("combobox", { name }));
  await models.selectOption({ label: "second" });
  await agents.selectOption({ label: "Editor" });
  await expect(models).toHaveValue(/third$/);
  await drawer.button("Settings").click();
  await drawer.button("Edit").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toBeHidden();
  await expect(models.getByRole("option")).toHaveText(["first one", "second", "third"]);
  await expect(models).toHaveValue(/third$/);
  await agents.selectOption({ label: "Default agent" });
  await expect(models).toHaveValue(/second$/);

  await drawer.button("Ollama or URL").click();
  await dialog.getByLabel("URL").fill(`${provider.url}/`);
  await dialog.getByLabel("API key").fill("new-key");
  await dialog.getByRole("button", { name: "Connect", exact: true }).click();
  await drawer.button("Edit").click();
  await expect(dialog.getByLabel("Context, tokens")).toHaveValue("9000");
  await expect(dialog.getByLabel("$ per million out")).toHaveValue("15");
  await dialog.getByRole("button", { name: "Save" }).click();

  await drawer.button("Budget: $2").click();
  await page.getByLabel("Turns").clear();
  await page.keyboard.type("5000\n");
  await expect(page.getByRole("alert")).toContainText("It stays at 25");
  await page.getByLabel("Dollars").fill("4");
  await page.keyboard.press("Escape");

  const long = "word ".repeat(6_000).trim();
  await drawer.send(long);
  await expect(drawer.log.getByRole("alert")).toContainText("has room for about");
  await drawer.messages.getByRole("button", { name: "Edit" }).click();
  await expect(drawer.composer).toHaveValue(long);
  provider.play({ text: "Hello." });
  await drawer.send("Hi");
  await expect(drawer.answers).toHaveText("Hello.");
  expect(provider.requests).toMatchObject([{ model: "second", authorization: "Bearer new-key" }]);
  expect(textsOf(provider.requests[0], "user")).toHaveLength(1);
  expect(await desk.request("drawer.list", {})).toMatchObject([{ settings: { budget: { dollars: 4, turns: 25 } } }]);
});
