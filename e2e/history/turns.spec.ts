import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, type McpClient, test } from "../harness/index.ts";
import { app, boardOf } from "../shell/app.ts";

const PLAN = "# Plan\n\nShip on Monday.\n\nThe budget is small.\n";

const prompt = (client: McpClient, session: string, text: string) =>
  client.call("prompt_context", { session, prompt: text });
const patch = (client: McpClient, old: string, text: string) =>
  client.call("file_patch", { path: "plan.md", edits: [{ old, new: text }] });

test.beforeEach(({ desk }) => {
  desk.write("plan.md", PLAN);
  desk.write("other.md", "Elsewhere.\n");
});

test("two chats of one client differ by title, a turn is undone alone, and silent hooks are explained", async ({
  desk,
  page,
}) => {
  await desk.open(page, "plan.md");
  const [first, second] = [await desk.mcp({ name: "codex" }), await desk.mcp({ name: "codex" })];
  await prompt(second, "b", "Look around");
  await prompt(first, "a", "Move the date");
  await first.call("file_read", { path: "other.md" });
  await patch(first, "Monday", "Friday");
  await prompt(first, "a", "Now raise the budget");
  await patch(first, "small", "generous");
  await expect(page.getByRole("radio", { name: /Move the date/ })).toBeVisible();
  await expect(page.getByRole("radio", { name: /Look around/ })).toBeVisible();

  const history = await app(page).showHistory();
  await expect(history.getByRole("heading", { level: 2 })).toHaveText(["Move the date", "Look around"]);
  const chat = history.getByRole("region", { name: "Move the date" });
  const turn = chat.getByRole("group", { name: "Turn 1" });
  await expect(turn.getByRole("listitem")).toHaveText([/plan\.md/]);
  await turn.getByRole("button", { name: "2 reads other.md" }).click();
  await expect(turn.getByRole("listitem")).toHaveText([/plan\.md/, /other\.md/, /With the prompt/]);
  await turn.getByRole("button", { name: "Undo turn" }).click();
  await expect.poll(() => desk.read("plan.md")).toBe(PLAN.replace("small", "generous"));

  await chat.getByText("1 of 3 hooks heard").click();
  await expect(chat.getByText("Not heard: The fence binds its own tools")).toBeVisible();
  await expect(chat.getByText(/^node .*onlythis\.js.? install codex$/)).toBeVisible();
});

test("P10: Only change this is set from a menu and the shell, switched, and narrowed to one conversation", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  const banner = ui.banner("Fence");
  await desk.open(page, "plan.md");
  const [bound, free] = [await desk.mcp({ name: "claude-code" }), await desk.mcp({ name: "codex" })];
  const mayRead = async (client: McpClient) => !(await client.call("file_read", { path: "other.md" })).isError;
  await prompt(bound, "a", "Rewrite the plan");
  await ui.choose(ui.row("plan"), "Only change this");
  await expect(banner).toContainText("Only change this.");
  expect(await mayRead(free)).toBe(true);
  expect((await free.call("file_write", { path: "new.md", content: "x" })).text).toMatch(/^OUTSIDE_FENCE/);
  await expect(banner).toContainText("No hook has been heard from codex");

  await ui.button("Switch to Only this").click();
  await expect(banner).toContainText("Only this.");
  // The second half of a double click finds the opposite button, and must not switch back.
  await ui.button("Switch to Only change this").dispatchEvent("click", { detail: 2 });
  const label = await banner.getByRole("option", { name: /Rewrite the plan/ }).innerText();
  await banner.getByRole("combobox", { name: "The fence binds" }).selectOption({ label });
  await expect(banner).toContainText("The others are free");
  expect([await mayRead(bound), await mayRead(free)]).toEqual([false, true]);
  await prompt(bound, "cleared", "Start again");
  expect(await mayRead(bound)).toBe(false);
  await expect(banner.getByRole("option", { name: /Ended: .*Rewrite the plan/ })).toBeAttached();

  expect((await desk.cli("fence", "--writes", "onlythis://project/other.md")).stdout).toContain(
    "Agents are fenced to changing",
  );
  await expect(banner).toContainText("Only change this.");
});

test("canvas_open and canvas_show use the tab that is open, and hand out no sign-in link", async ({ desk, page }) => {
  desk.write("a.canvas", boardOf({ a: "apricot" }));
  desk.write("b.canvas", boardOf({ b: "banana" }));
  await desk.open(page, "plan.md");
  await expect(app(page).editor("plan.md")).toBeVisible();
  const agent = await desk.mcp();
  for (const [tool, board] of Object.entries({ canvas_open: "a.canvas", canvas_show: "b.canvas" })) {
    expect((await agent.call(tool, { board })).text).toMatch(/^Opened [^#]*$/);
    await expect(app(page).view(board)).toBeVisible();
  }
});

test("W10: a client's own read, edit and commands are listed, and a change during a command is marked", async ({
  desk,
  page,
}) => {
  await desk.open(page, "plan.md");
  const client = await desk.mcp({ name: "claude-code" });
  const own = async (tool: string, input: object, run = () => {}) => {
    const call = { session: "a", cwd: desk.project, tool, call: randomUUID(), input: JSON.stringify(input) };
    await client.call("before_tool", call);
    run();
    await client.call("after_tool", call);
  };
  const file_path = join(desk.project, "plan.md");
  await prompt(client, "a", "Move the date");
  await own("Read", { file_path, offset: 3, limit: 3 });
  await own(
    "Edit",
    { file_path, old_string: "Monday", new_string: "Friday" },
    () => void desk.write("plan.md", PLAN.replace("Monday", "Friday")),
  );
  await own("Bash", { command: "npm test" });
  await desk.request("fence.set", { pointers: [{ kind: "whole", path: "plan.md" }], writesOnly: true });
  await own("Bash", { command: "npm run format" }, () => void desk.write("other.md", "Formatted.\n"));
  await expect(app(page).banner("Changed outside the fence")).toContainText(
    "other.md, while a tool ran for “Move the date”",
  );

  const history = await app(page).showHistory();
  await expect(history.getByText("All hooks live")).toBeVisible();
  await history.getByRole("button", { name: /2 reads/ }).click();
  await expect(history.getByRole("listitem")).toHaveText([
    /other\.md.*outside the fence.*while “npm run format” ran/,
    /npm test.*shell command/,
    /plan\.md.*Edit · \+1/,
    /plan\.md.*Read · lines 3–5/,
    /With the prompt/,
  ]);
  await history.getByRole("button", { name: "Undo turn" }).click();
  await expect.poll(() => [desk.read("plan.md"), desk.read("other.md")]).toEqual([PLAN, "Elsewhere.\n"]);
  await expect(page.getByText("Undone in 2 documents. other.md changed while a tool ran")).toBeVisible();
});
