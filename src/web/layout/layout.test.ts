import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  closeTabs,
  EMPTY_LAYOUT,
  followMove,
  type Layout,
  type PaneId,
  parseLayout,
  placeTab,
  printLayout,
  show,
} from "./layout.ts";

/** `a [b] | [c]` is two panes, showing b and c. */
const draw = ({ panes }: Layout) =>
  panes.map(({ tabs, current }) => tabs.map((tab) => (tab === current ? `[${tab}]` : tab)).join(" ")).join(" | ");

const opened = (...paths: string[]) => paths.reduce((layout, path) => show(layout, "a", path), EMPTY_LAYOUT);

test("a new tab opens after the current one, and closing it goes back there", () => {
  const layout = opened("a", "b", "a", "c");
  expect(draw(layout)).toBe("a [c] b");
  expect(draw(closeTabs(layout, (tab) => tab === "c"))).toBe("[a] b");
});

test("a pane goes with its last tab, and the other becomes active", () => {
  const layout = placeTab(show(opened("a"), "b", "b"), "a", { from: "a", to: "b", before: "b" });
  expect([draw(layout), layout.active]).toEqual(["[a] b", "b"]);
});

test("tabs follow a moved folder, but not one whose name only starts the same", () => {
  expect(draw(followMove(opened("notes-old/a", "notes/a"), "notes", "x/n"))).toBe("notes-old/a [x/n/a]");
});

test.each([null, "", "{", "null", '{"panes":[{}]}'])("a stored layout of %j is an empty one", (text) => {
  expect(parseLayout(text)).toEqual(EMPTY_LAYOUT);
});

test("after any steps each pane shows one of its own tabs, and the layout survives storage", async () => {
  const path = fc.constantFrom("a", "b", "c", "d");
  const pane = fc.constantFrom<PaneId>("a", "b");
  const step = fc.tuple(fc.constantFrom("show", "close", "place", "move"), pane, pane, path, path);
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      let layout = EMPTY_LAYOUT;
      for (const [kind, from, to, one, other] of steps) {
        if (kind === "show") layout = show(layout, to, one);
        if (kind === "close") layout = closeTabs(layout, (tab, id) => tab === one && id === to);
        if (kind === "place") layout = placeTab(layout, one, { from, to, before: other });
        if (kind === "move") layout = followMove(layout, one, other);
        for (const { tabs, current } of layout.panes) expect(tabs.filter((tab) => tab === current)).toHaveLength(1);
        if (layout.panes.length > 0) expect(layout.panes.filter(({ id }) => id === layout.active)).toHaveLength(1);
      }
      expect(printLayout(parseLayout(printLayout(layout)))).toBe(printLayout(layout));
    }),
    { seed: 3 },
  );
});
