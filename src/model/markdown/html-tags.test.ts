import { expect, test } from "vitest";
import { pairTags, tagsIn } from "./html-tags.ts";

test.each([
  ["<div>|<div>|</div>|</div>|<img>", ["0-3", "4-4"], true],
  ["<div><p>|</p><b>|</div>|</b>", ["0-3"], true],
  ["<p>|<p></p>|</details>", ["1-1"], false],
  ['<DIV title="a>b">|<!-- </div> -->|<T>|</div>', ["0-3"], true],
])("the tags in %s", (html, expected, isBalanced) => {
  const parts = html.split("|");
  const paired = pairTags([...parts.keys()], (index) => tagsIn(parts[index] ?? ""));
  expect([paired.groups.map((group) => group.join("-")), paired.isBalanced]).toEqual([expected, isBalanced]);
});
