import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandFor } from "./command.ts";

test.for([
  ["/usr/lib/node_modules/onlythis", "onlythis"],
  ["/src/onlythis", "node /src/onlythis/bin/onlythis.js"],
  ["/it's $a/b", "node '/it'\\''s $a/b/bin/onlythis.js'"],
])("the command for a copy in %s is %s", ([folder = "", command]) => {
  expect(commandFor(folder, false)).toBe(command);
});

test("a copy that a project or npx installed is not on the path", ({ onTestFinished }) => {
  const folder = mkdtempSync(join(tmpdir(), "onlythis-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "package.json"), "{}");
  expect(commandFor(join(folder, "node_modules/onlythis"))).toMatch(/^node .*onlythis\.js/);
});

test("no advice names a bare onlythis, which a clone does not have", () => {
  const cwd = join(import.meta.dirname, "..");
  const bare = globSync("**/*.{ts,tsx}", { cwd })
    .filter((file) => !/\.test\.|testing/.test(file))
    .flatMap((file) => readFileSync(join(cwd, file), "utf8").split("\n"))
    .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && !/in a clone|writes this/i.test(line))
    .filter((line) => /"[^"]*`onlythis[ `]|\\`onlythis[ \\]|<Code>onlythis/.test(line.replace(/"[^"`]*"/g, "")));
  expect(bare).toEqual([]);
});
