import { expect, test } from "../harness/index.ts";
import { firefox, Programs, webKit } from "./browsers.ts";
import { KEYS, Tab } from "./tab.ts";

const PLAN = "# Plan\r\n\r\nBook the hall\r\n\r\n| Item | Cost |\r\n| - | - |\r\n| Hall | $x^2$ |\r\n";
const CARD = { id: "a", type: "text", text: "A **badger**", x: 0, y: 0, width: 200, height: 80 };
const NOTE = 'textarea[aria-label="Note for the agent"]';

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webKit }))
  test(`${name}: a page, a board, a remark and a review`, async ({ desk }) => {
    desk.write("plan.md", PLAN);
    desk.write("map.canvas", JSON.stringify({ nodes: [CARD] }));
    await desk.request("viewport.set", { path: "map.canvas", viewport: { x: 200, y: 200, zoom: 1 } });
    const agent = await desk.mcp();
    const programs = new Programs(desk);
    let tab: Tab | undefined;
    try {
      tab = new Tab(await launch(programs));
      await tab.driver.goto(await desk.signInUrl("plan.md"));
      await tab.run(() => {
        const errors: string[] = [];
        Object.assign(window, { errors });
        window.addEventListener("error", ({ error }) => error && errors.push(`${error}`));
        window.addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason}`));
      });

      await tab.find("td .katex");
      await tab.click(".cm-line", "Book the hall");
      await tab.hasFocus(".cm-content");
      await tab.type(`${KEYS.end} today`);
      const typed = PLAN.replace("the hall", "the hall today");
      await expect.poll(() => desk.read("plan.md")).toBe(typed);

      await tab.type(KEYS.home, KEYS.shift);
      await tab.click("[role=toolbar] button", "Add to chat");
      await tab.click(NOTE);
      const { height } = await tab.find(NOTE);
      for (const word of ["which", "hall"]) {
        await tab.type(word);
        await tab.type(KEYS.enter, KEYS.shift);
      }
      await tab.type("exactly");
      expect((await tab.find(NOTE)).height).toBeGreaterThan(height + 25);
      await tab.type(KEYS.enter);
      await expect.poll(async () => JSON.stringify(await desk.request("queue.get", {}))).toContain("exactly");
      const { text } = await agent.call("canvas_pull");
      expect(text).toContain("Book the hall today");
      expect(text).toMatch(/which\W+hall\W+exactly/);
      expect(text).not.toContain("Cost");

      await tab.click("[role=treeitem]", "map");
      await tab.find('[data-card-id="a"] strong', "badger");
      await tab.dragDown('[data-card-id="a"]', 120);
      await expect.poll(() => JSON.parse(desk.read("map.canvas")).nodes).toEqual([{ ...CARD, y: 120 }]);

      await agent.call("file_patch", { path: "plan.md", edits: [{ old: "Book", new: "Cancel" }] });
      const verdict = agent.call("review_request");
      await tab.find(".changes-line", "Cancel the hall today");
      await tab.click('[aria-label^="Review of"] button', "Approve");
      expect((await verdict).text).toMatch(/^Approved/);
      expect(await tab.run(() => Object(window).errors)).toEqual([]);
    } catch (error) {
      console.error(programs.output, await tab?.run(() => document.body.textContent).catch(String));
      throw error;
    } finally {
      await programs.end();
    }
  });
