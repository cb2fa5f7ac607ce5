import type { Locator, Page } from "@playwright/test";
import { orNothing } from "../../src/model/errors.ts";
import { type Desk, expect } from "../harness/index.ts";

export const editorOf = (scope: Page | Locator): Locator => scope.locator(".cm-content");

export const lineWith = (scope: Page | Locator, text: string): Locator => scope.locator(".cm-line", { hasText: text });

export const saveMark = (page: Page): Locator => page.locator("[data-save-mark]");

/** Until the names for the last key have come, the list shows earlier ones and takes no click. */
export const chooseOffered = (page: Page, name: string | RegExp): Promise<void> =>
  page.locator(".cm-tooltip:not(.cm-tooltip-autocomplete-disabled)").getByRole("option", { name }).click();

export async function openPage(desk: Desk, page: Page, content: string | Uint8Array, path = "plan.md"): Promise<void> {
  desk.write(path, content);
  await desk.open(page, path);
  await expect(editorOf(page)).toBeFocused();
}

/** Clicks at the end of the short line that holds `text`: after it, or where the next line runs on from it. */
export async function caretAfter(scope: Page | Locator, text: string): Promise<void> {
  const line = lineWith(scope, text);
  const position = await line.evaluate((shown, text) => {
    const box = shown.getBoundingClientRect();
    const before = new Range();
    before.selectNodeContents(shown);
    for (const join of shown.querySelectorAll(".page-join")) {
      before.setEndBefore(join);
      const { left, top, height } = join.getBoundingClientRect();
      if (before.toString().includes(text)) return { x: left - box.left - 1, y: top - box.top + height / 2 };
    }
    return { x: box.width - 4, y: box.height / 2 };
  }, text);
  await line.click({ position });
}

/** Selects the last characters of the line that holds `text`. */
export async function selectEndOf(page: Page, text: string, count = text.length): Promise<void> {
  await caretAfter(page, text);
  for (let pressed = 0; pressed < count; pressed++) await page.keyboard.press("Shift+ArrowLeft");
}

export const expectFile = (desk: Desk, content: string, path = "plan.md"): Promise<void> =>
  expect.poll(() => orNothing(() => desk.read(path))).toBe(content);

export async function patch(desk: Desk, old: string, replacement: string, path = "plan.md"): Promise<void> {
  const result = await desk.call("file_patch", { path, edits: [{ old, new: replacement }] });
  expect(result.isError, result.text).toBe(false);
}

/** Puts a gate in the page's socket. While it is shut, what the page sends waits. Call it before the page loads. */
export async function gateRequests(page: Page, named = ""): Promise<{ shut(): void; open(): void }> {
  let waiting: (() => void)[] | undefined;
  await page.routeWebSocket(/\/api\/socket/, (socket) => {
    const daemon = socket.connectToServer();
    socket.onMessage((message) =>
      waiting && message.includes(named) ? waiting.push(() => daemon.send(message)) : daemon.send(message),
    );
  });
  return {
    shut() {
      waiting = [];
    },
    open() {
      for (const send of waiting ?? []) send();
      waiting = undefined;
    },
  };
}

export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==",
  "base64",
);

export const expectLoaded = (image: Locator): Promise<void> =>
  expect.poll(() => image.evaluate((shown: HTMLImageElement) => shown.naturalWidth)).toBeGreaterThan(0);
