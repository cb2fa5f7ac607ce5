import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Desk, expect } from "../harness/index.ts";
import { app } from "./app.ts";

export function copyExample(desk: Desk): void {
  cpSync(join(import.meta.dirname, "../../example"), desk.project, { recursive: true });
}

/** A little real work in the example: an agent's read and patch, and a queue. */
async function workOnExample(desk: Desk): Promise<void> {
  copyExample(desk);
  const agent = await desk.mcp({ name: "my-agent" });
  await agent.call("file_read", { path: "notes/decisions.md" });
  const edits = [{ old: "a sensible time", new: "eight in the morning" }];
  expect((await agent.call("file_patch", { path: "notes/spec.md", edits })).isError).toBe(false);
  await desk.request("queue.add", {
    pointers: [{ kind: "cards", path: "board.canvas", ids: ["first-release"] }],
    note: "Break this into tasks",
    callId: "frame",
  });
  await desk.request("queue.add", {
    pointers: [{ kind: "section", path: "notes/spec.md", heading: ["Schedule"] }],
    note: "How much longer in winter?",
    callId: "section",
  });
}

/** Goes through each view of the shell, and calls `visit` while it is on screen. */
export async function tour(desk: Desk, page: Page, visit: (view: string) => Promise<void>): Promise<void> {
  const ui = app(page);
  const stopAt = async (view: string, text: string | RegExp) => {
    await expect(page.getByText(text).first()).toBeVisible();
    await visit(view);
  };
  const inDialog = async (command: string, view: string, text: string | RegExp) => {
    await ui.runCommand(command);
    await stopAt(view, text);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  };

  await workOnExample(desk);
  desk.write("old draft.md", "draft\n");
  await desk.request("file.trash", { path: "old draft.md", callId: "trash" });
  await desk.request("hosts.set", { host: "images.test", accepted: true });
  await desk.request("roots.allow", { folder: join(desk.write("../vault/note.md", "note\n"), ".."), writable: false });

  await page.goto((await desk.start()).url);
  await stopAt("signed-out", "not signed in");

  await desk.open(page);
  await expect(page.getByRole("application")).toHaveAttribute("aria-busy", "false");
  await ui.row("notes").click();
  await ui.row("spec").click({ button: "right" });
  await stopAt("board", "Move to the trash");
  await page.keyboard.press("Escape");

  await inDialog("Open a document", "quick-open", "opens in the other pane");
  await inDialog("Settings", "settings", "images.test");
  await inDialog("Open the trash", "trash", "old draft.md");
  await page.keyboard.press("ControlOrMeta+k");
  await stopAt("palette", "New board");
  await page.keyboard.press("Escape");

  await ui.row("spec").click();
  await ui.runCommand("Only this: fence agents to the queue");
  if (!(await ui.queue.first().isVisible())) await ui.runCommand("Show or hide the queue");
  await ui.queue.last().getByRole("button", { expanded: false }).click();
  await expect(page.locator("[data-mark=lit]").first()).toBeAttached();
  await stopAt("queue", "The agent gets exactly this");

  desk.write("notes/spec.md", desk.read("notes/spec.md").replace("eight", "nine"));
  await expect(ui.banner("Changed outside the fence")).toBeVisible();
  const agentWork = (await ui.showHistory()).getByRole("region", { name: "my-agent" });
  await agentWork.getByRole("button", { name: /spec\.md/ }).click();
  await stopAt("history", /^Line \d+/);
  await agentWork.getByRole("button", { name: "Undo", exact: true }).click();
  await stopAt("overlap", "Later work overlaps");
  await page.keyboard.press("Escape");
  await ui.button("Lift the fence").click();
  await expect(ui.banner("Changed outside the fence")).toBeHidden();

  await ui.button("Ask the built-in agent").click();
  await stopAt("drawer", /connect a model/i);

  desk.write(
    "leaf.svg",
    '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200"><circle cx="100" cy="100" r="90" fill="#5a5"/></svg>',
  );
  await ui.runCommand("Show the files");
  await ui.row("leaf.svg").click();
  await expect(page.getByRole("img", { name: "leaf.svg" })).toHaveJSProperty("naturalWidth", 200);
  await desk.kill();
  await stopAt("media-offline", "not answering");
}
