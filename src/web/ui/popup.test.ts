import { expect, test } from "vitest";
import { type Align, placeBeside, type Side } from "./popup.ts";

const WINDOW = { width: 400, height: 300 };

test.each<[string, number, number, Side, Align, number, number[]]>([
  ["below, from its start", 100, 100, "bottom", "start", 50, [100, 124, 50]],
  ["above, in the middle", 100, 100, "top", "center", 50, [70, 46, 50]],
  ["to the left, at its end", 100, 100, "left", "end", 50, [16, 70, 50]],
  ["above, when there is no room below", 100, 250, "bottom", "start", 50, [100, 196, 50]],
  ["to the left, when there is no room on the right", 340, 100, "right", "start", 50, [256, 100, 50]],
  ["pushed in from the edge", 380, 100, "bottom", "start", 50, [312, 124, 50]],
  ["cut to the roomier side", 100, 200, "bottom", "start", 900, [100, 8, 188]],
  ["cut to the window, at the side", 100, 200, "right", "start", 900, [124, 8, 284]],
])("a popup goes %s", (_, left, top, side, align, tall, expected) => {
  const anchor = { x: left, y: top, width: 20, height: 20 };
  const { x, y, height } = placeBeside(anchor, { width: 80, height: tall }, WINDOW, { side, align, gap: 4 });
  expect([x, y, height]).toEqual(expected);
});
