import { expect, test } from "../harness/index.ts";
import { markupTo, navigationsTo, scriptTo, startWitnesses } from "../mock-up/ways-out.ts";
import { firefox, Programs, webKit } from "./browsers.ts";
import { Tab } from "./tab.ts";

const BUTTON = `<button style="position: fixed; inset: 0; width: 100%; height: 60%">Buy</button>`;
/** The driver cannot look into the frame, but the app lists what a mock-up says. */
const SAY_WHEN_TRIED = `<script>setInterval(() => document.querySelectorAll("output")[1] && alert("Tried all"), 50)</script>`;

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webKit }))
  test(`${name}, A5: a mock-up's element is picked and drawn, and none of its requests gets out`, async ({ desk }) => {
    const { seen, host, daemon, udp, close } = await startWitnesses((await desk.start()).port);
    const programs = new Programs(desk);
    try {
      desk.write("a.html", `<p>Outside</p>\n${BUTTON}`);
      const tab = new Tab(await launch(programs));
      await tab.driver.goto(Object.assign(new URL(await desk.signInUrl("a.html")), { host: daemon }).href);
      await tab.click("[role=application][aria-busy=false]");
      await tab.click("[role=toolbar] button", "Add to chat");
      await expect.poll(async () => (await desk.request("queue.get", {})).items).toHaveLength(1);
      const { text, content } = await desk.call("canvas_pull");
      expect(text).toContain(BUTTON);
      expect(text).not.toContain("Outside");
      expect(content.map(({ type }) => type)).toContain("image");

      const attempts = [host, daemon].map((each) => markupTo(each) + scriptTo(each, udp)).join("") + SAY_WHEN_TRIED;
      desk.write("a.html", attempts);
      const listed = () => tab.run(() => document.querySelector("[aria-label=Blocked]")?.textContent ?? "");
      await expect.poll(listed).toContain(`It was kept from ${host}.`);
      expect(seen.connections).toBe(0);
      await desk.request("scripts.set", { path: "a.html", files: [] });
      await expect.poll(listed).toContain("Tried all");
      desk.write("a.html", `<script>onload = () => ${navigationsTo(host)[0]}</script>`);
      await expect.poll(listed).toContain(`It tried to go to ${host}.`);
      // Connections are not counted again: these browsers let a script's `preconnect` open an empty one.
      expect(seen).toMatchObject({ paths: [], datagrams: 0 });
      expect(seen.toDaemon.match(/(GET|POST) \S*leak\S*/g)).toBeNull();

      // The witness does see what is let through.
      await desk.request("hosts.set", { host, accepted: true });
      desk.write("a.html", attempts);
      await expect.poll(() => seen.paths).toContain("/leak/fetch");
    } catch (error) {
      console.error(programs.output);
      throw error;
    } finally {
      await programs.end();
      close();
    }
  });
