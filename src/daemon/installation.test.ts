import { expect, test } from "vitest";
import { commandFor } from "./installation.ts";

test.for([
  ["/usr/lib/node_modules/onlythis", "onlythis"],
  ["/src/onlythis", "node /src/onlythis/bin/onlythis.js"],
  ["/it's $a/b", "node '/it'\\''s $a/b/bin/onlythis.js'"],
])("the command for a copy in %s is %s", ([folder = "", command]) => {
  expect(commandFor(folder, false)).toBe(command);
});
