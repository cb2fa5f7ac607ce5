import type { Locator, Page } from "@playwright/test";
import type { Card } from "../../src/model/board/types.ts";

/** The parts of the app, as a person would name them. */
export function app(page: Page) {
  const tree = page.getByRole("tree", { name: "Files" });
  const queue = page.getByRole("list", { name: "Queue" }).getByRole("listitem");
  return {
    tree,
    queue,
    /** The one that is connected, or those to choose from. */
    agents: page.getByLabel(/^(Connected|The queue is for)$/),
    row: (name: string) => tree.getByRole("treeitem", { name, exact: true }),
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    banner: (name: string) => page.getByRole("status", { name, exact: true }),
    dialog: (name: string | RegExp) => page.getByRole("dialog", { name }),
    view: (path: string) => page.locator(`[data-document=${JSON.stringify(path)}]`),
    editor: (path: string) => page.locator(`[data-document=${JSON.stringify(path)}] .cm-content`),
    card: (id: string) => page.locator(`[data-card-id="${id}"]`),
    tabs: page.locator("[data-pane] nav").getByRole("listitem"),
    async choose(target: Locator, item: string) {
      await target.click({ button: "right" });
      await page.getByRole("menuitem", { name: item, exact: true }).click();
    },
    async runCommand(title: string) {
      // No shortcut fires in a dialog, and one may close only when the daemon has answered.
      await page.locator("[role=dialog]:focus-within").waitFor({ state: "hidden" });
      await page.keyboard.press("ControlOrMeta+k");
      await page.getByRole("combobox", { name: "Commands" }).fill(title);
      await page.getByRole("option", { name: title }).first().click();
    },
    async showHistory() {
      await page.getByRole("tab", { name: "History" }).click();
      return page.getByRole("tabpanel", { name: "History" });
    },
  };
}

/** A board's text, with one card for each entry, side by side. */
export function boardOf(texts: Record<string, string>): string {
  const nodes = Object.entries(texts).map(
    ([id, text], place): Card => ({ id, type: "text", text, x: place * 240, y: 0, width: 200, height: 100 }),
  );
  return JSON.stringify({ nodes, edges: [] }, null, "\t");
}
