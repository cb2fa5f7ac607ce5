import { expect, test } from "vitest";
import { finish } from "../../model/work.ts";
import { netFiles } from "./net-files.ts";

/** Each word is a receipt that takes the file from one version to another. A dash is no file. */
function isLeftChanged(story: string, last = {}): boolean {
  const all = story.split(" ").map(([before, after], id) => {
    const ends = { before: before === "-" ? null : before, after: after === "-" ? null : after };
    return { id, receipt: id, path: "a.md", moved_from: null, mode_before: 0o644, mode_after: 0o644, ...ends };
  });
  Object.assign(all.at(-1), last);
  function* reading(receipt: number) {
    yield;
    return [all[receipt]];
  }
  return finish(netFiles({ reading }, [...all.keys()].reverse())).paths.length > 0;
}

test.for([
  ["ab ba", false],
  ["a- -a", false],
  ["ab ba cb bc", false],
  ["ab", true],
  ["ab ba ac", true],
  // The person's edit from b to c is gone.
  ["ab ca", true],
])("after %s, that the file is left changed is %s", ([story, isChanged]) => {
  expect(isLeftChanged(story)).toBe(isChanged);
});

test("a file that came back with other permissions is left changed", () => {
  expect(isLeftChanged("ab ba", { mode_after: 0o755 })).toBe(true);
});

test.for([
  ["binary", false],
  ["not-utf8", false],
  ["too-large", true],
])("that a %s file which came back at its version is left changed is %s", ([obstacle, isChanged]) => {
  expect(isLeftChanged("a- -a", { obstacle })).toBe(isChanged);
});
