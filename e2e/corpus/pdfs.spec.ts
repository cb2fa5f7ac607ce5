import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";

const WHY_NOT = /locked with a password|is damaged|more than [\d,]+ pages/;

test("every PDF of the corpus opens or says why not, alike for the person and for an agent", async ({ desk, page }) => {
  const folder = join(process.env.CORPUS ?? "", "pdf");
  const names = readdirSync(folder).filter((name) => /\.pdf$/i.test(name));
  expect(names).not.toEqual([]);
  test.setTimeout(names.length * 30_000);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));

  for (const name of names)
    await test.step(name, async () => {
      desk.write(name, readFileSync(join(folder, name)));
      const whole = await desk.call("file_read", { path: name });
      await desk.open(page, name);
      const view = page.locator("[data-document]");
      if (whole.isError) {
        expect(whole.text).toMatch(WHY_NOT);
        return expect(view).toContainText(WHY_NOT.exec(whole.text)?.[0] ?? "");
      }
      await expect(view.getByRole("toolbar", { name: "PDF" })).toContainText(
        `of ${/of (\d+) page/.exec(whole.text)?.[1]}`,
      );
      await expect(view.locator(".page[data-loaded] canvas").first()).toBeVisible();

      const first = await desk.call("link_read", { link: `onlythis://project/${encodeURIComponent(name)}#page=1` });
      expect(first.content.filter(({ type }) => type === "image")).toHaveLength(1);
      // The two libraries must agree on what a region's points measure.
      const [, width, height] = /is (\d+) × (\d+) points/.exec(first.text) ?? [];
      const shown = await view.locator('[data-sheet="1"] svg[viewBox]').first().getAttribute("viewBox");
      expect(shown?.split(" ").map((side) => String(Math.round(Number(side))))).toEqual(["0", "0", width, height]);
      const word = /\)\n.*?([a-z]{5,})/s.exec(first.text.replace(/\nAudit:.*/s, ""))?.[1];
      if (first.text.includes("has no text")) await expect(view).toContainText("No text");
      else if (word) await expect(view.locator(".textLayer").first()).toContainText(word);
      expect(errors).toEqual([]);
    });
});
