import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "../harness/index.ts";
import { firefox, Programs, webKit } from "./browsers.ts";
import { Tab } from "./tab.ts";

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><circle r="30"/></svg>';

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webKit }))
  test(`${name}: a newly accepted host's picture shows at its size, with no reload`, async ({ desk }) => {
    const server = createServer((_, response) =>
      response.writeHead(200, { "content-type": "image/svg+xml" }).end(PICTURE),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    desk.write("a.md", `Start\n\n![far](http://127.0.0.1:${(server.address() as AddressInfo).port}/far)\n`);
    const programs = new Programs(desk);
    try {
      const tab = new Tab(await launch(programs));
      await tab.driver.goto(await desk.signInUrl("a.md"));
      await tab.click("button.md-gate");
      const { height } = await tab.find('canvas[aria-label="far"][width="40"]');
      expect([await tab.run(() => document.querySelector(".md-copied")?.clientWidth), height]).toEqual([40, 30]);
    } finally {
      await programs.end();
      server.close().closeAllConnections();
    }
  });
