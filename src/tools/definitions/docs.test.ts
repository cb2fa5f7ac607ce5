import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { catalog } from "./index.ts";

test("the manual lists every tool with its arguments, and no other", () => {
  const manual = readFileSync(new URL("../../../docs/tools.md", import.meta.url), "utf8");
  const listed = Array.from(
    manual.matchAll(/^\| `([a-z]+_[a-z_]+)` +\|\s*(?:`(.*?)`)?/gm),
    ([, name, fields = ""]) => `${name}(${fields})`,
  );
  const fieldsOf = ({ shape }) =>
    Object.entries(shape).map(([name, field]) => name + (field.safeParse(undefined).success ? "?" : ""));
  expect(listed.sort()).toEqual(catalog.map(({ name, input }) => `${name}(${fieldsOf(input).join(", ")})`).sort());
});
