import { expect, test } from "vitest";
import { splitModule } from "./set-apart.ts";

const LIBRARY = `import { outer } from "outer";
export { passed } from "other";
const shared = 1, Both = class {};
function helper() { return outer(shared); }
/** Not for a tooltip. */
function view() { return shared; }
function tooltip() { return helper(); }
function usedTooltip() {}
const registered = [usedTooltip];
outer(registered);
export { tooltip, usedTooltip, view };`;

test("a part set apart takes what only it uses, and leaves what the rest or an effect needs", () => {
  const { index, core, apart } = splitModule(LIBRARY, "lib.js", /tooltip/i);
  expect(index.split("\n")).toEqual([
    'export { passed } from "other";',
    'export { view,usedTooltip } from "lib.js?core";',
    'export { tooltip } from "lib.js?apart";',
  ]);
  expect(core).toContain("outer(registered);");
  expect(core).not.toContain("helper");
  expect(apart.split("\n")).toEqual([
    'import { shared,Both,view,usedTooltip,registered } from "lib.js?core";',
    'import { outer } from "outer";',
    "function helper() { return outer(shared); }",
    "function tooltip() { return helper(); }",
    "export { helper,tooltip };",
  ]);
});

test.each(["export default 1;", "const a = 1; export { a as b };", "export const a = 1;"])(
  "a library with %s stops the build",
  (code) => expect(() => splitModule(code, "lib.js", /a/)).toThrow("lib.js cannot be split"),
);
