import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "../harness/index.ts";
import { app } from "./app.ts";

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>';

test("A5: the browser itself loads from accepted hosts alone, and accepting one keeps the reader's place", async ({
  desk,
  page,
}) => {
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    if (url === "/passed-on") response.writeHead(302, { location: `http://localhost:${port}/elsewhere` }).end();
    else response.writeHead(200, { "content-type": "image/svg+xml" }).end(PICTURE);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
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
    desk.write("a.md", `${"Line.\n\n".repeat(200)}![far](http://${host}/far)\n\nEnd.`);
    await desk.open(page, "a.md");
    await ui.editor("a.md").press("ControlOrMeta+End");
    expect(await loads("/early")).toBe(false);
    await page.keyboard.type(" Typed.");
    await page.getByRole("button", { name: `Load from ${host}` }).click();
    await expect(page.getByRole("img", { name: "far" })).toHaveJSProperty("naturalWidth", 40);
    await expect(page.getByText("End. Typed.")).toBeInViewport();
    expect([await loads("/accepted"), await loads("/passed-on")]).toEqual([true, false]);

    await ui.button("Settings").click();
    await page.getByRole("textbox", { name: "Host to accept" }).fill("*.example");
    await page.keyboard.press("Enter");
    await expect(ui.dialog("Settings").getByRole("alert")).toContainText("not a host name");
    await ui.button(`Stop loading from ${host}`).click();
    await expect(ui.dialog("Settings")).toContainText("There are none yet");
    expect(await loads("/late")).toBe(false);
    expect([...new Set(asked)]).toEqual(["/far", "/accepted", "/passed-on"]);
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
