import { expect, test } from "vitest";
import { linksIn } from "./links.ts";

/** Each case marks the targets that are links with «». */
test.each([
  "[[«Plan»]] ![[«a b.png»|300]] [[ «Plan» #Risks|risks]] [[#Here]]",
  "| [[«Plan»\\|alias]] |",
  '[a](«plan.md»#risks) ![b](«../a%20b.png» "Title") [c](<«a b.md»>) [d](«a_(1).md»)',
  "[![alt](«a.png»)](«b.md»)",
  '[ref]: «docs/a.md» "Title"\n[^note]: text\n[Note]: is not a definition',
  '<img width="3" src="«a b.png»"> <a data-href="no" href=\'«b.md»\'>',
  "See «onlythis://p/a%20b.md»#L1-L2, [x](«onlythis://p/b.md»?v=1#L1) and «onlythis://p/c.md».",
  "[a](https://example.com/a.md) [b](//example.com/b.md) [c](mailto:x) [d](#here)",
  "`[[a]]` ``[b](b.md) ` `` \\[[c]] [[«d»]]",
  "```\n[[a]]\n\n[[b]]\n```\n[[«c»]]\n> ~~~\n> [[d]]\n> ~~~",
  "- a `\n- [[«b»]] `\n\n# H\n    [[c]]\n\n>     [[d]]\n\n- > ```\n  > [[e]]\n\n[[«f»]]",
  "$[[a]]$ $5 [[«b»]] $6\n\n$$\n[[c]]\n$$\n\n> [d]: «d.md»",
  "```\r\n[[a]]\r\n```\r\n[[«b»]]",
  "text\n\n    [[a]]\n\n- item\n\n    [[«b»]]\n  ```\n  [[c]]\n  ```",
])("the links of %j", (marked) => {
  const text = marked.replace(/[«»]/g, "");
  const found = linksIn(text).reduceRight(
    (rest, { at, target }) => `${rest.slice(0, at)}«${target}»${rest.slice(at + target.length)}`,
    text,
  );
  expect(found).toBe(marked);
});
