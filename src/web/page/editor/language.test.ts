import { expect, test } from "vitest";
import { leavesOf, treeOf } from "../../../model/markdown/structure.ts";
import { pageLanguage } from "./language.ts";

test("the editor and the daemon find the same blocks", () => {
  const text = "---\na: 1\n---\n- ## B\n\n%%\n# no\n%%\n$$\nx\n=\n$$\n```\n# no\n```\n";
  for (const tree of [pageLanguage.parser.parse(text), treeOf(text)])
    expect(leavesOf(tree).map(({ name }) => name)).toEqual([
      "FrontMatter",
      "ATXHeading2",
      "CommentBlock",
      "MathsBlock",
      "FencedCode",
    ]);
});
