import { linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { editorOf, openPage } from "../page/editor.ts";

test("W7: a save that the system does not report shows when the tab gets the focus, or a turn ends", async ({
  desk,
  page,
}) => {
  // A watch on a folder hears nothing of a write through a file's name in another folder.
  const otherName = join(desk.folder, "other-name.md");
  linkSync(desk.write("plan.md", ""), otherName);
  await openPage(desk, page, "First\n");
  const agent = await desk.mcp({ name: "claude-code" });
  const triggers = {
    Focused: () => page.evaluate(() => window.dispatchEvent(new Event("focus"))),
    Ended: () => agent.call("turn_ended", { session: "one", cwd: desk.project }),
  };
  for (const [word, trigger] of Object.entries(triggers)) {
    writeFileSync(otherName, `${word}\n`);
    await trigger();
    await expect(editorOf(page)).toHaveText(word);
  }
});
