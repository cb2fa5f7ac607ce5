import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { editorOf, saveMark } from "../page/editor.ts";

const WORD = "Zyzzyva";

test("W3: every page of the corpus, with one word typed, differs on disk by that word alone", async ({
  desk,
  page,
}) => {
  const folder = join(process.env.CORPUS ?? "", "markdown");
  const names = readdirSync(folder).filter((name) => name.endsWith(".md"));
  expect(names).not.toEqual([]);
  test.setTimeout(names.length * 20_000);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("CodeMirror") && errors.push(message.text()));

  for (const [index, name] of names.entries())
    await test.step(name, async () => {
      const original = readFileSync(join(folder, name));
      const file = desk.write(name, original);
      await desk.open(page, name);
      await expect(editorOf(page)).toBeFocused();
      // A different place in each page, reached as a person would.
      await page.keyboard.press(index % 3 === 0 ? "ControlOrMeta+End" : "ControlOrMeta+Home");
      for (let line = 0; line < index % 12; line++)
        await page.keyboard.press(index % 3 === 0 ? "ArrowUp" : "ArrowDown");
      await page.keyboard.type(WORD);
      await expect.poll(() => desk.read(name)).toContain(WORD);
      await expect(saveMark(page)).toHaveText("Saved");
      expect(readFileSync(file, "latin1").replace(WORD, "")).toBe(original.toString("latin1"));
      expect(errors).toEqual([]);
    });
});
