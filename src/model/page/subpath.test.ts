import { expect, test } from "vitest";
import { findSubpath } from "./subpath.ts";

/** The part is written between « and ». */
test.each([
  ["#B", "# A\na\n«## B\nb\n### C\nc\n»## D\n"],
  ["#A#Notes", "# A\n«## Notes\na\n»# B\n## Notes\nb\n"],
  ["#next-steps", "intro\n«## Next steps!\ngo\n»"],
  ["#^p", "# A\n«one\ntwo ^p»\n\nafter"],
  ["#^item", "- one\n«- two ^item»\n- three"],
  ["#^t", "before\n\n«| a |\n| - |\n\n^t»\n"],
  ["#Notes", "# A\n## Notes\n# B\n## Notes\n"],
  ["#Gone", "# A\n"],
  ["#^twice", "a ^twice\n\nb ^twice"],
  ["#^.*", "a ^p"],
])("P1, P2: %s in %j", (subpath, marked) => {
  const plain = marked.replace(/[«»]/g, "");
  const range = marked.includes("«") ? { from: marked.indexOf("«"), to: marked.indexOf("»") - 1 } : undefined;
  expect(findSubpath(plain, subpath)).toEqual(range);
});
