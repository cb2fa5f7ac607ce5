import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import type { Desk } from "../harness/index.ts";

/** The parts of the Changes view, as a person would name them. */
export function changesView(page: Page) {
  const list = page.getByRole("region", { name: "Changed files" });
  return {
    list,
    header: (path: string) => list.getByRole("group", { name: path, exact: true }),
    line: (text: string) => list.locator(".changes-line", { hasText: text }),
    hunk: (line: number) => list.getByRole("group", { name: `Change at line ${line}`, exact: true }),
    async compareWith(base: string | RegExp) {
      await page.getByRole("button", { name: /^Base/ }).click();
      await page.getByRole("menuitem", { name: base }).click();
    },
  };
}

/** Writes the files, and waits until history has a copy of each. */
export async function startWith(desk: Desk, files: Record<string, string | Uint8Array>): Promise<void> {
  for (const [path, content] of Object.entries(files)) desk.write(path, content);
  for (const path of Object.keys(files)) await desk.request("document.open", { path });
}

/** As an agent's shell would. */
export function shell(desk: Desk, script: string): void {
  const who = { GIT_AUTHOR_NAME: "t", GIT_COMMITTER_NAME: "t", EMAIL: "t@example.com" };
  execFileSync("sh", ["-ec", script], { cwd: desk.project, env: { ...desk.env, ...who }, stdio: "pipe" });
}
