import { expect, test } from "vitest";
import { findSubpath, findTagNamed } from "./subpath.ts";

/** The part is written between « and ». */
test.each([
  ["#B", "# A\na\n«## B\nb\n### C\nc\n»## D\n"],
  ["#A#Notes", "# A\n«## Notes\na\n»# B\n## Notes\nb\n"],
  ["#next-steps", "intro\n«## Next steps!\ngo\n»"],
  ["#^p", "# A\n«one\ntwo ^p»\n\nafter"],
  ["#^item", "- one\n«- two ^item»\n- three"],
  ["#^t", "before\n\n«| a |\n| - |\n\n^t»\n"],
  ["#^l", "before\n\n«- one\n- two\n\n^l»\n"],
  ["#^l", "before\n\n«- one\n- two\n^l»\n"],
  ["#^q", "«> one\n>\n> two\n\n^q»\n"],
  ["#^c", "«```\na ^c\n\nb\n```\n^c»\n"],
  ["#docs-page", "«## [Docs](url) page\n»## B\n"],
  ["#Docs page", "«## [Docs](url) page\n»## B\n"],
  ["#setup-1", "## Setup\n«## Setup\n»## Setup\n"],
  ["#a--b_c", "## ABC\n«## A &amp; `b_c`\n»"],
  ["#C#", "## C\n«## C#\n»"],
  ["#risks", "«## Risks <!-- check -->\n»"],
  ["#setup", "## Setup\n## Setup\n"],
  ["#Notes", "# A\n## Notes\n# B\n## Notes\n"],
  ["#Gone", "# A\n"],
  ["#^twice", "a ^twice\n\nb ^twice"],
  ["#^.*", "a ^p"],
])("P1, P2: %s in %j", (subpath, marked) => {
  const plain = marked.replace(/[«»]/g, "");
  const range = marked.includes("«") ? { from: marked.indexOf("«"), to: marked.indexOf("»") - 1 } : undefined;
  expect(findSubpath(plain, subpath)).toEqual(range);
});

test("in a Markdown link, an anchor is GitHub's: the plain one names the first of its kind", () => {
  expect(findSubpath("## Setup\n## Setup\n## Setup 1\n", "#setup", true)).toEqual({ from: 0, to: 9 });
  expect(findSubpath("## Setup\n## Setup\n## Setup 1\n", "#setup-1", true)).toEqual({ from: 9, to: 18 });
});

test("P9: a link finds the one tag of its name, outside code", () => {
  const page = '<a name="a"></a>\n\n<p id=b> <p id=b>\n\n```\n<a name="a">\n```\n';
  expect(["#a", "#b", "#c"].map((name) => findTagNamed(page, name))).toEqual([
    { from: 0, to: 12 },
    undefined,
    undefined,
  ]);
});
