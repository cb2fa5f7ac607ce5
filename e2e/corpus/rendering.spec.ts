import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { build } from "rolldown";
import { examplesIn, filesIn } from "./examples.ts";

/** Where we mean to differ, and the examples that show it. */
const DEPARTURES: Record<string, string> = {
  "A tag that is unknown, unfinished or unsafe stays text, where a browser would drop or run it": `
    commonmark 150 156 157 158 164 172 173 174 175 178 180 182 183 184 203 493 526 538 615 616 617 619 625 629 630 631;
    gfm 120 126 127 128 133 140 141 142 145 147 149 150 151 170 500 532 544 632 633 634 636 642 647 648 649`,
  "A bare address is a link, as on GitHub": "commonmark 604 610 613 614; gfm 610 616 619 620",
  "Double brackets are a wikilink": "commonmark 550 561 592; gfm 556 567 598",
  "Two rules at the top are empty front matter": "commonmark 98; gfm 68",
  "A row keeps the cells that it has beyond its header's": "gfm 204",
  "The sanitiser trims a title": "commonmark 198; gfm 165",
  "Comments are as the newer CommonMark has them": "gfm 645 646",
};

const specifications = filesIn("specs", ".txt");

test("the renderer and its sanitiser give what the specifications' examples do, but for listed departures", async ({
  page,
}) => {
  test.skip(specifications.length === 0, "The corpus has no specs folder.");
  const input = join(import.meta.dirname, "rendering-in-browser.ts");
  const { output } = await build({ input, write: false, output: { format: "iife", name: "rendering" } });
  await page.addScriptTag({ content: output[0].code });
  const examples = specifications.flatMap(examplesIn);
  expect(examples.length).toBeGreaterThan(600);
  const differences = await page.evaluate((all) => rendering.differences(all), examples);

  const listed = new Set(Object.values(DEPARTURES).flatMap(namesIn));
  expect(differences.filter(({ name }) => !listed.has(name))).toEqual([]);
  const passing = examples.filter(([name]) => listed.has(name) && !differences.some((each) => each.name === name));
  expect(passing, "These no longer differ").toEqual([]);
});

/** `gfm 1 2; commonmark 3` as three names. */
function namesIn(list: string): string[] {
  return list.split(/;\s*/).flatMap((part) => {
    const [specification, ...numbers] = part.trim().split(/\s+/);
    return numbers.map((number) => `${specification} ${number}`);
  });
}
