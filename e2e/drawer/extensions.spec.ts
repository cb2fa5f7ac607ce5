import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { echoToolResult, textsOf } from "../../src/agent/testing/scripted-provider.ts";
import type { Desk } from "../harness/index.ts";
import { DrawerPage, expect, test } from "./fixtures.ts";

const installExamples = (desk: Desk) =>
  cpSync(join(import.meta.dirname, "../../example/.pi"), join(desk.project, ".pi"), { recursive: true });

const marks = (name: string) => `import { writeFileSync } from "node:fs"; writeFileSync("${name}", "");`;
const ran = (desk: Desk, name: string) => existsSync(join(desk.project, name));

const ASKING_TOOL = `export default (api) => api.registerTool({
  name: "pick_colour", label: "Colour", description: "Ask for a colour", parameters: { type: "object" },
  async execute(_id, _params, _signal, _onUpdate, ctx) {
    return { content: [{ type: "text", text: "Picked " + (await ctx.ui.select("Which colour?", ["Red", "Teal"])) }] };
  },
});`;

test("A4: an untrusted extension never runs, and a change to a file it imports asks again", async ({
  desk,
  model,
  drawer,
  page,
}) => {
  desk.write("lib/word.ts", `export const word = "first";`);
  desk.write(
    ".pi/extensions/say.ts",
    `${marks("extension-ran")} import { word } from "../../lib/word.ts";
     export default (api) => api.registerCommand("say", { handler: async (args, ctx) => ctx.ui.notify(word + " " + args) });`,
  );
  desk.write(".onlythis/agents/editor/agent.ts", `${marks("agent-ran")} export default { name: "Editor" };`);
  await drawer.open(desk, "plan.md");
  model.play({ text: "Hello." });
  await drawer.send("Hi");
  await expect(drawer.answers).toHaveText("Hello.");
  await drawer.send("/say it");
  await expect(drawer.root.getByRole("alert")).toContainText("waiting to be trusted");
  await drawer.root.getByRole("combobox", { name: "Agent" }).selectOption("editor");
  await drawer.send("Edit");
  await expect(drawer.root.getByRole("alert")).toContainText("agent.ts is not trusted");
  await drawer.root.getByRole("combobox", { name: "Agent" }).selectOption("");
  expect((await desk.cli("call", "anything")).code).toBe(1);
  expect([ran(desk, "extension-ran"), ran(desk, "agent-ran")]).toEqual([false, false]);

  await drawer.button("Review").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("listitem")).toHaveText([/say\.ts/, /lib\/word\.ts/, /agent\.ts/]);
  await dialog.getByRole("button", { name: "Trust and run" }).click();
  await drawer.send("/say it");
  await expect(drawer.log.getByRole("note")).toContainText("first it");
  expect(ran(desk, "extension-ran")).toBe(true);

  desk.write("lib/word.ts", `${marks("change-ran")} export const word = "second";`);
  await drawer.send("/say again");
  await expect(drawer.root).toContainText("has changed since you trusted it");
  await drawer.button("Review").click();
  await expect(dialog.getByRole("listitem").filter({ hasText: "Changed" })).toContainText("lib/word.ts");
  desk.write("lib/word.ts", `${marks("change-ran")} export const word = "swapped";`);
  await dialog.getByRole("button", { name: "Trust and run" }).click();
  await expect(page.getByText("changed while you were looking")).toBeVisible();
  expect(ran(desk, "change-ran")).toBe(false);
});

test("a command runs from the palette with no model; its four cards survive a reload and take the first answer", async ({
  desk,
  drawer,
  page,
}) => {
  installExamples(desk);
  desk.write(".pi/extensions/broken.ts", `export default (pi) => pi.registerShortcut("x");`);
  expect((await desk.cli("trust")).stdout).toContain("decision.ts");
  await desk.open(page, "plan.md");
  await expect(page.getByText("We ship on Monday.")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("option", { name: /\/decision.*Extension/ }).click();
  await expect(drawer.root.getByRole("alert")).toContainText(/broken\.ts.*registerShortcut is not supported/);
  await drawer.group("What was decided?").getByRole("textbox").fill("Print <b>less</b>");
  await page.keyboard.press("Enter");

  await expect(drawer.group("Why?")).toBeVisible();
  await page.reload();
  await drawer.show();
  await drawer.group("Why?").getByRole("textbox").fill("It is slow.");
  await drawer.button("OK").click();

  const other = new DrawerPage(await page.context().newPage());
  await other.open(desk, "plan.md");
  await other.button("Accepted").click();
  await expect(drawer.group("How firm is it?")).toContainText("Answered: Accepted");
  const [{ id: chat } = { id: "" }] = await desk.request("drawer.list", {});
  await desk.request("drawer.answer", { chat, id: 2, answer: "Proposed" });

  await expect(drawer.group("Add it to decisions.md?")).toContainText("Accepted: Print <b>less</b>");
  await drawer.button("Yes").click();
  await expect(drawer.log.getByRole("note")).toContainText("Added to decisions.md.");
  expect(desk.read("decisions.md")).toMatch(/## Print <b>less<\/b>\n\nAccepted on [\d-]+\. It is slow\./);
  await expect(drawer.messages).toHaveCount(0);
  await expect(drawer.answers).toHaveCount(0);
});

test("cancelled cards give undefined, and Stop cancels the card of a command and of a tool", async ({
  desk,
  model,
  drawer,
}) => {
  desk.write(".pi/extensions/colour.ts", ASKING_TOOL);
  desk.write(
    ".pi/extensions/quiz.ts",
    `export default (api) => api.registerCommand("quiz", { description: "Ask things", handler: async (_args, { ui }) =>
       ui.notify([await ui.select("Pick", ["a"]), await ui.input("Type"), await ui.confirm("Sure?", "")].map(String).join(), "warning") });`,
  );
  await desk.cli("trust");
  await drawer.open(desk, "plan.md");
  await drawer.composer.fill("/qu");
  await expect(drawer.root.getByRole("option", { name: /\/quiz/ })).toContainText("Extension");
  await drawer.composer.press("Enter");
  await drawer.group("Pick").getByRole("button", { name: "Cancel" }).click();
  await expect(drawer.group("Type").getByRole("textbox")).toBeFocused();
  await drawer.group("Type").getByRole("button", { name: "Cancel" }).click();
  await drawer.button("No").click();
  await expect(drawer.log.getByRole("note")).toContainText("undefined,undefined,false");

  await drawer.send("/quiz ");
  await expect(drawer.status).toHaveText("Waiting for you");
  await drawer.button("Stop").click();
  await expect(drawer.group("Pick").last()).toContainText("Cancelled");
  expect(model.requests).toEqual([]);

  model.play({ call: ["pick_colour", {}] }, { call: ["pick_colour", {}] }, echoToolResult);
  await drawer.send("Ask me");
  await expect(drawer.group("Which colour?")).toBeVisible();
  await drawer.button("Stop").click();
  await expect(drawer.group("Which colour?")).toContainText("Cancelled");
  await expect(drawer.status).toHaveText("Ready");
  await drawer.send("Ask me again");
  await drawer.button("Teal").click();
  await expect(drawer.answers).toContainText("Picked Teal");
});

test("P8: an extension's tool leaves receipts and works with `onlythis call`; Plan mode and fences withhold it", async ({
  desk,
  model,
  chat,
}) => {
  installExamples(desk);
  desk.write("todo.md", "- [x] Book the hall\n- [ ] Order paper\n");
  await desk.cli("trust");
  expect((await desk.cli("call", "open_tasks", '{"word":"paper"}')).stdout).toContain("todo.md:2: Order paper");
  expect((await desk.cli("call", "open_tasks", '{"word":1}')).stderr).toContain("word must be string");
  const attempt = async (...rest: [settings?: Parameters<typeof chat.ask>[1]]) => {
    model.play({ call: ["open_tasks", {}] }, { text: "Done." });
    const row = (await chat.ask("Tasks?", ...rest)).at(-2);
    return { row, offered: model.requests[0]?.tools?.some((tool) => tool.function.name === "open_tasks") };
  };
  const withheld = (code: string) => ({
    offered: false,
    row: { state: "refused", output: expect.stringContaining(code) },
  });
  expect(await attempt()).toMatchObject({ offered: true, row: { output: expect.stringContaining("Order paper") } });
  expect(await attempt({ mode: "plan" })).toMatchObject(withheld("READ_ONLY"));
  const pointer = { kind: "whole" as const, path: "plan.md" };
  expect(await attempt({ fence: [{ pointer, label: "plan.md" }] })).toMatchObject(withheld("OUTSIDE_FENCE"));
  await desk.request("fence.set", { pointers: [pointer] });
  expect(await attempt()).toMatchObject(withheld("OUTSIDE_FENCE"));
  expect((await desk.cli("call", "open_tasks")).stderr).toContain("OUTSIDE_FENCE");
  const receipts = await desk.request("history.list", { conversation: chat.id });
  expect(receipts.filter(({ tool }) => tool === "open_tasks")).toHaveLength(4);

  await desk.request("fence.lift", {});
  await desk.cli("trust", "--revoke");
  expect((await desk.cli("call", "open_tasks")).stderr).toContain("NOT_FOUND");
});

test("an agent brings its instructions, model, tools and extensions, and only to its own chats", async ({
  desk,
  model,
  chat,
}) => {
  await desk.request("models.addEndpoint", { ...model.endpoint, models: ["scripted", "careful"] });
  desk.write(".onlythis/agents/editor/.pi/extensions/colour.ts", ASKING_TOOL);
  desk.write(
    ".onlythis/agents/editor/agent.ts",
    `import { defineAgent } from "onlythis/agent-kit";
     import { Type } from "typebox";
     export default defineAgent({ name: "Copy editor", instructions: "Cut every adverb.", model: "careful", customTools: [{
       name: "count_words", description: "Count words", parameters: Type.Object({ text: Type.String() }),
       execute: async (_id, { text }) => ({ content: [{ type: "text", text: text.split(" ").length + " words" }] }),
     }] });`,
  );
  await desk.cli("trust");
  model.play({ call: ["count_words", { text: "a b c" }] }, echoToolResult, { text: "Plain." });
  expect((await chat.ask("Count", { agent: "editor" })).at(-1)).toMatchObject({ text: "The tool said: 3 words" });
  await chat.ask("And now?");
  const seen = model.requests.map((request) => ({
    model: request.model,
    instructed: textsOf(request, "system").join().includes("Cut every adverb."),
    tools: request.tools?.filter((tool) => /count_words|pick_colour/.test(tool.function.name)).length,
  }));
  expect([seen[0], seen[2]]).toEqual([
    { model: "careful", instructed: true, tools: 2 },
    { model: "scripted", instructed: false, tools: 0 },
  ]);
  expect(await desk.request("history.list", { conversation: chat.id })).toContainEqual(
    expect.objectContaining({ tool: "count_words" }),
  );
});
