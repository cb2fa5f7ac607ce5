import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { mock } from "node:test";
import { mediaUrl } from "../../src/daemon/project/tokens.ts";
import { expect, test } from "../harness/index.ts";
import { app } from "./app.ts";

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>';

/** It sends `/passed-on` to itself under another name. */
async function servePictures() {
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    if (url.startsWith("/passed-on")) response.writeHead(302, { location: `http://localhost:${port}/elsewhere` }).end();
    else if (/\.(wav|webm)$/.test(url)) response.setHeader("content-type", "audio/wav").end(silence());
    else response.writeHead(200, { "content-type": "image/svg+xml" }).end(PICTURE);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { asked, server, port };
}

test("A5: the browser itself loads from accepted hosts alone, and a GIF shows with no reload", async ({
  desk,
  page,
}) => {
  const { asked, server, port } = await servePictures();
  const host = `127.0.0.1:${port}`;
  // As a renderer would that forgot to ask.
  const loads = (path: string) =>
    page.evaluate(
      (src) =>
        Object.assign(new Image(), { src })
          .decode()
          .then(
            () => true,
            () => false,
          ),
      `http://${host}${path}`,
    );
  try {
    const ui = app(page);
    desk.write("a.md", `${"Line.\n\n".repeat(200)}![far](http://${host}/far.gif)\n\nEnd.`);
    await desk.open(page, "a.md");
    await ui.editor("a.md").press("ControlOrMeta+End");
    expect(await loads("/early")).toBe(false);
    await page.keyboard.type(" Typed.");
    await page.getByRole("button", { name: `Load from ${host}` }).click();
    await expect(page.getByTitle("far", { exact: true }).contentFrame().getByRole("img")).toHaveJSProperty(
      "naturalWidth",
      40,
    );
    await expect
      .poll(() => page.getByTitle("far", { exact: true }).boundingBox())
      .toMatchObject({ width: 40, height: 30 });
    await ui.editor("a.md").press("ControlOrMeta+z");
    await expect(page.getByText("End.", { exact: true })).toBeInViewport();
    expect(await loads("/unframed")).toBe(false);
    await page.reload();
    await expect(ui.editor("a.md")).toBeVisible();
    expect([await loads("/accepted"), await loads("/passed-on")]).toEqual([true, false]);

    await ui.button("Settings").click();
    await page.getByRole("textbox", { name: "Host to accept" }).fill("*.example");
    await page.keyboard.press("Enter");
    await expect(ui.dialog("Settings").getByRole("alert")).toContainText("not a host name");
    await ui.button(`Stop loading from ${host}`).click();
    await expect(ui.dialog("Settings")).toContainText("There are none yet");
    expect(await loads("/late")).toBe(false);
    expect([...new Set(asked)]).toEqual(["/far.gif", "/accepted", "/passed-on"]);
  } finally {
    server.close().closeAllConnections();
  }
});

test("A5: accepting a host for a picture reloads nothing, and opens no other host", async ({ desk, page }) => {
  const { asked, server, port } = await servePictures();
  const at = `http://127.0.0.1:${port}`;
  const text = `Start.\n\n![far](${at}/far) ![wide|80](${at}/far) ![moved](${at}/passed-on)\n\nEnd.`;
  const boxOf = (name: string) => page.getByRole("img", { name }).boundingBox();
  try {
    desk.write("a.md", text);
    await desk.open(page, "a.md");
    const editor = app(page).editor("a.md");
    await editor.press("ControlOrMeta+End");
    await page.keyboard.type(" Typed.");
    await expect.poll(() => desk.read("a.md")).toContain("Typed.");
    await page.getByRole("button", { name: "far Load from" }).click();
    await expect.poll(() => boxOf("far")).toMatchObject({ width: 40, height: 30 });
    await expect.poll(() => boxOf("wide")).toMatchObject({ width: 80, height: 60 });
    await expect(page.getByText("moved could not be shown.")).toBeVisible();
    await editor.press("ControlOrMeta+z");
    await expect.poll(() => desk.read("a.md")).toBe(text);
    expect(new Set(asked)).toEqual(new Set(["/far", "/passed-on"]));

    await desk.request("hosts.set", { host: `127.0.0.1:${port}`, accepted: false });
    await expect(page.getByRole("button", { name: "far Load from" })).toBeVisible();
  } finally {
    server.close().closeAllConnections();
  }
});

test("A5: a new host's audio and video play with no reload, in a page and on a board", async ({ desk, page }) => {
  const { asked, server, port } = await servePictures();
  const at = `http://127.0.0.1:${port}`;
  const inFrame = (name: string | RegExp) =>
    page.locator("iframe").and(page.getByTitle(name)).contentFrame().locator("audio, video, img");
  try {
    const nodes = ["card.webm", "card.wav", "card.gif"].map((name, index) => ({
      id: name,
      type: "link",
      url: `${at}/${name}`,
      x: 320 * index,
      y: 0,
      width: 300,
      height: 200,
    }));
    desk.write("b.canvas", JSON.stringify({ nodes, edges: [] }));
    desk.write("a.md", `Start.\n\n![talk](${at}/a.wav) ![clip](${at}/a.webm) ![moved](${at}/passed-on.webm)`);
    await desk.open(page, "a.md");
    await page.evaluate(() => Object.assign(window, { isSameTab: true }));
    await page.getByRole("button", { name: "clip Load from" }).click();
    for (const name of ["talk", "clip"]) await expect(inFrame(name)).toHaveJSProperty("duration", 600);
    await expect(page.getByText("moved could not be shown.")).toBeVisible();

    await page.getByRole("treeitem", { name: "b" }).click();
    await expect(inFrame(/card\.gif/)).toHaveJSProperty("naturalWidth", 40);
    for (const name of [/card\.wav/, /card\.webm/]) await expect(inFrame(name)).toHaveJSProperty("duration", 600);
    const video = page.locator("[data-card-id='card.webm']");
    await video.click({ position: { x: 60, y: 30 } });
    await expect(video).toHaveAttribute("data-selected");
    expect(await page.evaluate(() => "isSameTab" in window)).toBe(true);
    expect(asked).not.toContain("/elsewhere");
  } finally {
    server.close().closeAllConnections();
  }
});

for (const when of ["before", "after"])
  test(`A5: a player that was passed on stops asking a host that is removed, if accepted ${when} the tab opened`, async ({
    desk,
    page,
  }) => {
    const sound = silence();
    const asked: string[] = [];
    // It never sends the rest, so each jump is a new request.
    const server = createServer(({ url = "", headers }, response) => {
      if (url === "/talk.wav") return response.writeHead(302, { location: `http://${far}/far` }).end();
      asked.push(url);
      const from = Number(/\d+/.exec(headers.range ?? "")?.[0] ?? 0);
      const range = `bytes ${from}-${sound.length - 1}/${sound.length}`;
      response.writeHead(206, { "content-type": "audio/wav", "accept-ranges": "bytes", "content-range": range });
      return response.write(sound.subarray(from, from + 300_000));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address() as AddressInfo;
    const [near, far] = [`127.0.0.1:${port}`, `localhost:${port}`];
    const accept = async () => {
      for (const host of [far, near]) await desk.request("hosts.set", { host, accepted: true });
    };
    try {
      desk.write("a.md", `Start.\n\n![talk](http://${near}/talk.wav)`);
      if (when === "before") await accept();
      await desk.open(page, "a.md");
      await app(page).button("Settings").click();
      if (when === "after") await accept();
      const player = (when === "before" ? page : page.frameLocator("iframe[title=talk]")).locator("audio");
      await expect(player).toHaveJSProperty("duration", 600);
      await app(page).button(`Stop loading from ${far}`).click();
      await expect(page.getByText(far)).toBeHidden();
      const end = await player.evaluate(
        (audio: HTMLAudioElement) =>
          new Promise((resolve) => {
            audio.onseeked = () => resolve("loaded");
            audio.ownerDocument.addEventListener("securitypolicyviolation", () => resolve("refused"));
            audio.currentTime = 400;
          }),
      );
      expect([end, asked]).toEqual(["refused", ["/far"]]);
    } finally {
      server.close().closeAllConnections();
    }
  });

test("a new host's GIF keeps a clear ground when the theme changes", async ({ desk, page }) => {
  const { server, port } = await servePictures();
  try {
    desk.write("a.md", `Start.\n\n![far](http://127.0.0.1:${port}/far.gif)`);
    await page.emulateMedia({ colorScheme: "dark" });
    await desk.open(page, "a.md");
    await page.getByRole("button", { name: "far Load from" }).click();
    const frame = page.locator("iframe[title=far]");
    await expect(frame.contentFrame().locator("html")).toHaveCSS("color-scheme", "dark");
    await page.emulateMedia({ colorScheme: "light" });
    await expect(frame.contentFrame().locator("html")).not.toHaveCSS("color-scheme", "dark");
  } finally {
    server.close().closeAllConnections();
  }
});

test("a tab that has slept asks for its signed URLs again", async ({ desk, page }) => {
  desk.write("a.svg", PICTURE);
  let resolved = 0;
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      if (/media\.resolve.*\.\/a\.svg/.test(`${payload}`)) resolved++;
    }),
  );
  await page.clock.install();
  await desk.open(page, "a.svg");
  await expect(page.getByRole("img", { name: "a.svg" })).toHaveJSProperty("naturalWidth", 40);
  for (let day = 0; day < 3; day++) {
    const before = resolved;
    await page.clock.fastForward("24:00:00");
    await expect.poll(() => resolved).toBeGreaterThan(before);
  }
});

/** Ten minutes of silence. */
function silence(): Buffer {
  const header = "52494646 243e4900 57415645 666d7420 10000000 01000100 401f0000 401f0000 01000800 64617461 003e4900";
  return Buffer.concat([Buffer.from(header.replaceAll(" ", ""), "hex"), Buffer.alloc(4_800_000, 128)]);
}

test("a player keeps its place when its URL is signed again, paused or playing", async ({ desk, page }) => {
  desk.write("talk.wav", silence());
  const { tokens } = await desk.start();
  // The daemon's clock cannot be moved, so its URLs are signed again on their way, as they would be on a later day.
  let days = 0;
  function signedLater(url: string): string {
    const then = Date.now() + days * 24 * 3_600_000;
    const clock = mock.method(Date, "now", () => then);
    const later = mediaUrl(tokens, "talk.wav", new URLSearchParams(url).get("v") ?? "");
    clock.mock.restore();
    return later;
  }
  await page.routeWebSocket(/\/api\/socket/, (socket) =>
    socket.connectToServer().onMessage((message) => socket.send(`${message}`.replace(/\/media\?[^"]+/g, signedLater))),
  );
  await desk.open(page, "talk.wav");
  const player = page.locator("audio");
  await expect(player).toHaveJSProperty("duration", 600);
  await player.evaluate((audio: HTMLAudioElement) => {
    audio.currentTime = 300;
  });
  async function passDay(): Promise<void> {
    const before = (await player.getAttribute("src")) ?? "";
    days++;
    await page.clock.setFixedTime(Date.now() + days * 24 * 3_600_000);
    desk.write(`day-${days}.md`, "");
    await expect(player).not.toHaveAttribute("src", before);
  }
  await passDay();
  await expect(player).toHaveJSProperty("currentTime", 300);
  await player.press("Space");
  await expect(player).toHaveJSProperty("paused", false);
  await passDay();
  await expect
    .poll(() => player.evaluate((audio: HTMLAudioElement) => !audio.paused && audio.currentTime >= 300))
    .toBe(true);
});
