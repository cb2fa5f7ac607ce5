import { join } from "node:path";
import { mock } from "node:test";
import type { Page } from "@playwright/test";
import { build } from "rolldown";
import { sign } from "../../src/daemon/project/tokens.ts";
import { VIEW_GRANT, type ViewGrant } from "../../src/model/wire/view.ts";
import { type Desk, expect, type McpClient, test } from "../harness/index.ts";

const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } } };
const SVG =
  '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80"><rect width="120" height="80" fill="teal"/></svg>';

async function setUp(desk: Desk) {
  desk.write("logo.svg", SVG);
  desk.write("clip.mp4", "not really a film");
  const client = await desk.mcp({ capabilities, stateless: true });
  const size = { width: 220, height: 130 };
  await client.call("canvas_edit", {
    ops: [
      { op: "add", id: "plan", text: "# Plan\n\nShip $x^2$ on Monday", x: 0, y: 0, ...size },
      { op: "add", id: "risk", text: "Zanzibar is far", x: 260, y: 0, ...size },
      { op: "add", id: "logo", file: "logo.svg", x: 0, y: 170, ...size },
      { op: "add", id: "clip", file: "clip.mp4", x: 260, y: 170, ...size },
    ],
  });
  const result = await client.callTool({ name: "canvas_show", arguments: {} });
  return { client, result, grant: result._meta?.[VIEW_GRANT] as ViewGrant };
}

/** Loads the resource that `canvas_show` names into a host with a strict policy. */
async function showInHost(page: Page, client: McpClient, result: object) {
  const { tools } = await client.listTools();
  const ui = tools.find(({ name }) => name === "canvas_show")?._meta?.ui as { resourceUri: string };
  const [resource] = (await client.readResource({ uri: ui.resourceUri })).contents;
  const html = resource && "text" in resource ? resource.text : "";
  expect(resource?.mimeType).toBe("text/html;profile=mcp-app");
  expect(Buffer.byteLength(html)).toBeLessThan(2_000_000);

  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  const input = join(import.meta.dirname, "host-page.ts");
  const { output } = await build({
    input,
    write: false,
    platform: "browser",
    output: { format: "iife", codeSplitting: false },
    logLevel: "silent",
  });
  await page.exposeFunction("callTool", (params: { name: string }) => client.callTool(params));
  await page.route("http://localhost/chat", (route) =>
    route.fulfill({ contentType: "text/html", body: "<title>Chat</title>" }),
  );
  await page.goto("http://localhost/chat");
  await page.addScriptTag({ content: output[0].code });
  await page.evaluate(([html, result]) => window.host.show(html, result as never), [html, result] as const);

  const view = page.frameLocator("iframe");
  return { view, problems, card: (id: string) => view.locator(`[data-card-id="${id}"]`) };
}

test("the board in a chat is live, can be edited, and adds to the queue, all through tool calls", async ({
  desk,
  page,
}) => {
  const { client, result } = await setUp(desk);
  const { view, card, problems } = await showInHost(page, client, result);
  await expect(card("plan")).toContainText("x^2");
  await expect(card("logo").locator("img")).toHaveAttribute("src", /^data:image\/svg/);
  await expect(card("logo").locator("img")).toHaveJSProperty("naturalWidth", 120);
  await expect(card("clip")).toContainText(/browser/i);

  await client.call("canvas_edit", { ops: [{ op: "update", id: "plan", text: "Ship on Friday" }] });
  await expect(card("plan")).toContainText("Ship on Friday");

  await card("plan").dblclick();
  await expect(view.locator(".cm-content")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(" at noon");
  await page.keyboard.press("Escape");
  await expect.poll(() => desk.read("board.canvas")).toContain("Ship on Friday at noon");
  expect((await desk.request("history.list", { kind: "change" }))[0]?.conversation.kind).toBe("person");

  await card("plan").click();
  await view
    .getByRole("toolbar", { name: "Selection" })
    .getByRole("button", { name: "Add to chat", exact: true })
    .click();
  await expect(view.getByText("1 queued")).toBeVisible();
  const { text } = await client.call("canvas_pull");
  expect(text).toContain("at noon");
  expect(text).not.toContain("Zanzibar");
  await expect(view.getByText("1 queued")).toBeHidden();

  await desk.kill();
  await client.call("canvas_edit", { ops: [{ op: "update", id: "risk", text: "Back again" }] });
  await expect(card("risk")).toContainText("Back again");
  expect(problems).toEqual([]);
});

test("it follows the host's theme, goes fullscreen, opens the browser, and leaves when torn down", async ({
  desk,
  page,
}) => {
  const { client, result } = await setUp(desk);
  const { view, card } = await showInHost(page, client, result);
  await card("risk").click();
  await expect.poll(async () => (await client.call("selection_read")).text).toContain("Zanzibar");

  await page.evaluate(() => window.host.change({ theme: "dark" }));
  await expect(view.locator("html")).toHaveAttribute("data-theme", "dark");
  await view.getByRole("button", { name: "Fullscreen" }).click();
  await view.getByRole("button", { name: "Leave fullscreen" }).click();
  await expect(page.locator("iframe")).toHaveCSS("height", "520px");

  await view.getByRole("banner").getByRole("button", { name: "Open in browser" }).click();
  await expect
    .poll(() => page.evaluate(() => window.host.openedLinks))
    .toEqual([expect.stringMatching(/doc=board\.canvas#ticket=/)]);

  await page.evaluate(() => window.host.teardown());
  await expect.poll(async () => (await client.call("current_page_read")).text).toMatch(/^NOTHING_OPEN/);
});

test("A6: the view's key reaches no model, and no client that cannot show the view", async ({ desk }) => {
  const { result, grant } = await setUp(desk);
  expect(JSON.stringify(result.content)).not.toContain(grant.key.split(".")[2]);
  expect(JSON.stringify(result.content)).not.toContain("ticket");
  const plain = await (await desk.mcp()).callTool({ name: "canvas_show", arguments: {} });
  expect(plain._meta?.[VIEW_GRANT]).toBeUndefined();
  expect(JSON.stringify(plain.content)).toContain("http://127.0.0.1:");
});

test("P8: only the key acts as the person, and only as far as one board needs", async ({ desk }) => {
  const { key } = (await setUp(desk)).grant;
  const client = await desk.mcp();
  const [project, , signature] = key.split(".");
  for (const wrong of ["", "guess", [project, btoa("other.canvas"), signature].join(".")]) {
    expect((await client.call("canvas_view", { key: wrong, call: { action: "open" } })).text).toMatch(/^READ_ONLY/);
  }

  await client.call("canvas_enqueue", { nodes: [{ id: "plan" }], board: "board.canvas" });
  await client.call("canvas_enqueue", { nodes: [{ id: "risk" }], key });
  expect((await desk.request("queue.get", {})).items.map(({ byPerson }) => byPerson)).toEqual([false, true]);

  const cards = (...ids: string[]) => [{ kind: "cards" as const, path: "board.canvas", ids }];
  await desk.request("fence.set", { pointers: cards("plan") });
  const view = async (call: object) => JSON.parse((await client.call("canvas_view", { key, call })).text);
  const { session } = await view({ action: "open" });
  const messages = Object.entries({
    "fence.lift": {},
    "fence.set": { pointers: cards("plan", "risk") },
    "roots.allow": { folder: desk.home, writable: true },
    "board.edit": { path: "other.canvas", ops: [{ op: "add", text: "x" }], callId: "x" },
  }).map(([method, params], id) => JSON.stringify({ id, method, params }));
  await view({ action: "send", session, messages });
  const answers = (await view({ action: "poll", session, seen: 0 })).messages.map((json: string) => JSON.parse(json));
  expect(answers.flatMap((answer: { error?: { code: string } }) => answer.error?.code ?? [])).toEqual(
    Array(4).fill("READ_ONLY"),
  );
});

test("a view's key expires after a week, but a view that is open is given new ones", async ({ desk, page }) => {
  const { client, result, grant } = await setUp(desk);
  const { tokens } = await desk.start();
  const keyFrom = (daysAgo: number) => {
    const then = Date.now() - daysAgo * 24 * 3_600_000;
    const clock = mock.method(Date, "now", () => then);
    const key = grant.key.replace(/[^.]+$/, sign(tokens, "view", grant.board));
    clock.mock.restore();
    return key;
  };
  expect((await client.call("canvas_view", { key: keyFrom(8), call: { action: "open" } })).text).toMatch(/expired/);

  const calls = mock.method(client, "callTool");
  const key = keyFrom(6);
  await showInHost(page, client, { ...result, _meta: { [VIEW_GRANT]: { ...grant, key } } });
  const keysUsed = () => [...new Set(calls.mock.calls.map((call) => call.arguments[0]?.arguments?.key))];
  await expect.poll(keysUsed).toEqual([key, keyFrom(0)]);
});
