import { randomUUID } from "node:crypto";
import type { Locator, Page } from "@playwright/test";
import { type ScriptedProvider, startScriptedProvider } from "../../src/agent/testing/scripted-provider.ts";
import type { ChatSettings, Entry, OutgoingMessage } from "../../src/model/wire/drawer.ts";
import { test as base, type Desk, expect } from "../harness/index.ts";

export { expect };

export const PLAN = "# Launch plan\n\nWe ship on Monday.\n\n## Risks\n\nThe printer is slow.\n";

export const SETTINGS: ChatSettings = {
  mode: "build",
  model: null,
  agent: null,
  budget: { dollars: 2, turns: 25 },
  fence: null,
};

/** The drawer in one tab. */
export class DrawerPage {
  readonly root: Locator;
  readonly composer: Locator;
  readonly log: Locator;
  readonly status: Locator;
  readonly answers: Locator;
  readonly messages: Locator;
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
    this.root = page.getByRole("region", { name: "Agent drawer" });
    this.composer = this.root.getByRole("textbox", { name: "Message" });
    this.log = this.root.getByRole("log");
    this.status = this.root.locator("header").getByRole("status");
    this.answers = this.root.getByRole("article", { name: "Assistant" });
    this.messages = this.root.getByRole("article", { name: "You" });
  }

  async open(desk: Desk, path: string): Promise<void> {
    await desk.open(this.#page, path);
    await this.show();
  }

  async show(): Promise<void> {
    const button = this.#page.getByRole("button", { name: "Ask the built-in agent" });
    await button.waitFor();
    if ((await button.getAttribute("aria-expanded")) !== "true") await button.click();
    await expect(this.status).not.toHaveText("Starting");
  }

  async send(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.composer.press("Enter");
  }

  button(name: string): Locator {
    return this.root.getByRole("button", { name, exact: true });
  }

  /** A tool's row, or a question's card. */
  group(name: string): Locator {
    return this.log.getByRole("group", { name, exact: true });
  }
}

/** A chat driven by the requests that the drawer makes, for tests that need no screen. */
export class ChatClient {
  readonly id = randomUUID();
  readonly #desk: Desk;

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  send(text: string, settings: Partial<ChatSettings> = {}, rest: Partial<OutgoingMessage> = {}): Promise<void> {
    const message = { chat: this.id, text, chips: [], page: "plan.md", selection: null, callId: randomUUID() };
    return this.#desk.request("drawer.send", { ...message, settings: { ...SETTINGS, ...settings }, ...rest });
  }

  /** Sends, and gives the whole timeline once the chat is idle again. */
  async ask(...message: Parameters<ChatClient["send"]>): Promise<Entry[]> {
    await this.send(...message);
    return this.settled();
  }

  async settled(status = "idle"): Promise<Entry[]> {
    const current = async () => (await this.#desk.request("drawer.list", {})).find(({ id }) => id === this.id)?.status;
    await expect.poll(current, { intervals: [50], timeout: 45_000 }).toBe(status);
    return this.entries();
  }

  async agentPid(): Promise<number> {
    const { pid } = await this.#desk.request("drawer.diagnostics", { chat: this.id });
    if (pid === undefined) throw new Error("The agent is not running");
    return pid;
  }

  entries(): Promise<Entry[]> {
    return this.#desk.request("drawer.watch", { chat: this.id });
  }
}

interface Fixtures {
  /** A scripted server that the product has not been told of. */
  provider: ScriptedProvider;
  /** The same, connected. */
  model: ScriptedProvider;
  drawer: DrawerPage;
  chat: ChatClient;
}

export const test = base.extend<Fixtures>({
  desk: async ({ desk }, use) => {
    desk.write("plan.md", PLAN);
    await use(desk);
  },
  provider: async ({ desk }, use) => {
    const provider = await startScriptedProvider();
    // It tunnels nothing, so no test can reach a real provider, whatever goes wrong.
    desk.env.HTTPS_PROXY = new URL(provider.url).origin;
    await use(provider);
    provider.close();
  },
  model: async ({ desk, provider }, use) => {
    await desk.request("models.addEndpoint", provider.endpoint);
    await use(provider);
  },
  drawer: ({ page }, use) => use(new DrawerPage(page)),
  chat: ({ desk }, use) => use(new ChatClient(desk)),
});
