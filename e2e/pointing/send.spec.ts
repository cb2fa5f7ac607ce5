import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeExample } from "../../scripts/example.ts";
import { textsOf } from "../../src/agent/testing/scripted-provider.ts";
import { bellOf } from "../../src/model/bell.ts";
import { WAKE_MESSAGE } from "../../src/model/own-tools.ts";
import { expect, test } from "../drawer/fixtures.ts";
import { app } from "../shell/app.ts";

const remark = (desk, note) =>
  desk.request("queue.add", {
    pointers: [{ kind: "section", path: "plan.md", heading: ["Risks"] }],
    note,
    callId: note,
  });

test("Send says whether it delivered, and reaches a waiting call and the drawer's open chat", async ({
  desk,
  drawer,
  model,
  page,
}, info) => {
  const send = page.getByRole("button", { name: "Send", exact: true });
  const delivery = page.getByRole("status", { name: "Delivery" });
  await desk.open(page, "plan.md");
  await remark(desk, "Which printer?");
  await send.click();
  await expect(delivery).toContainText("Not delivered");
  await page.screenshot({ path: info.outputPath("waits.png") });

  const agent = await desk.mcp({ name: "planner" });
  const answer = agent.call("review_request", { path: "plan.md" });
  await expect(page.getByRole("button", { name: "Approve" })).toBeEnabled();
  await expect.poll(() => desk.request("review.list", {})).toMatchObject([{ isAwaited: true }]);
  await send.click();
  expect((await answer).text).toMatch(/^Still waiting.*Which printer\?/s);
  await expect(delivery).toHaveText("Delivered to planner.");
  await agent.close();
  await expect(page.getByText("No agent is connected")).toBeVisible();

  model.play({ text: "Hello" }, { text: "A faster one" });
  await drawer.show();
  await drawer.send("Hi");
  await expect(drawer.answers).toHaveText([/Hello/]);
  await drawer.composer.fill("Half a thought");
  await remark(desk, "Buy another?");
  await drawer.button("Queue 1").waitFor();
  await page.keyboard.press("ControlOrMeta+Alt+s");
  await expect(drawer.answers).toHaveText([/Hello/, /A faster one/]);
  expect(textsOf(model.requests[1], "user").at(-1)).toMatch(/printer is slow.*Buy another\?/s);
  await expect(drawer.composer).toHaveValue("Half a thought");
  expect((await desk.request("queue.get", {})).items).toEqual([]);

  // With a client connected too, the person chooses. The wake does not name its conversation.
  const bell = desk.write(bellOf(desk.env.ONLYTHIS_HOME, "idle"), "");
  const idle = await desk.mcp({ name: "claude-code" });
  await idle.call("session_cleared", { session: "idle" });
  await idle.call("roots_describe");
  await remark(desk, "Or rent one?");
  await drawer.button("Queue 1").waitFor();
  await page.keyboard.press("ControlOrMeta+Alt+s");
  await page.getByRole("button", { name: "Wake the client" }).click();
  await expect.poll(() => readFileSync(bell, "utf8")).not.toBe("");
  expect((await idle.call("prompt_context", { session: "idle", prompt: WAKE_MESSAGE })).text).toContain("Or rent one?");
  await expect(delivery).toHaveText("Delivered to claude-code.");
  await idle.call("prompt_context", { session: "idle", prompt: "Price a printer" });
  await expect(app(page).agents.filter({ hasText: /Price a printer/ })).toBeVisible();
});

test("the example opens on a review that needs no agent, and on no code to trust", async ({ desk, page }, info) => {
  await desk.stop();
  await makeExample(desk.project, desk.env);
  await desk.open(page, "README.md");
  await page.getByRole("button", { name: "Show the document" }).click();
  await expect(page.locator(".cm-content")).toContainText("Watering reminders");
  await page.screenshot({ path: info.outputPath("example.png") });
  expect((await desk.request("queue.get", {})).pulled.map(({ state }) => state)).toEqual(["answered", "answered"]);
  expect((await desk.request("trust.get", {})).files).toEqual([]);
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("status", { name: "Verdict" })).toContainText("You approved spec.md");
});

test("the drawer's agent waits for a verdict too, and one given after Stop goes with its next message", async ({
  desk,
  drawer,
  model,
  page,
}) => {
  const review = { call: ["review_request", { path: "plan.md" }] };
  model.play(review, review, { text: "Thanks" });
  await drawer.open(desk, "plan.md");
  await drawer.send("Plan it");
  await page.getByRole("button", { name: "Request changes" }).click();
  await expect(page.getByText("round 2")).toBeVisible();
  expect(textsOf(model.requests[1], "tool").at(-1)).toMatch(/^Changes requested/);
  await drawer.button("Stop").click();
  await expect(page.getByText("not waiting now")).toBeVisible();
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByRole("status", { name: "Verdict" }).waitFor();
  await drawer.send("Go on");
  await expect(drawer.answers.last()).toContainText("Thanks");
  expect(textsOf(model.requests.at(-1), "user").at(-1)).toContain("Approved: plan.md");
});

test("an agent that started before the project was ever opened is offered the queue", async ({ desk, page }) => {
  await (await desk.mcp({ name: "planner" })).listTools();
  await desk.open(page);
  await expect(app(page).agents.filter({ hasText: /planner/ })).toBeVisible();
});

test("the command that the app offers works from a clone, with no onlythis on the path", async ({
  context,
  desk,
  page,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await desk.open(page);
  await page.getByRole("button", { name: "Copy the command" }).click();
  await expect(page.getByText("Command copied")).toBeVisible();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const env = { ...desk.env, PATH: join(desk.folder, "bin") };
  mkdirSync(env.PATH);
  symlinkSync(process.execPath, join(env.PATH, "node"));
  expect(execSync(`${command} --help`, { env, encoding: "utf8" })).toContain("Usage: onlythis install");
});
