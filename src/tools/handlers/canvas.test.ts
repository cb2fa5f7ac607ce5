import { expect, test } from "vitest";
import { LIMITS } from "../../model/limits.ts";
import { openTestDesk } from "../testing/desk.ts";

test("P5 an edit that adds more cards than a result can name says how many are left", async () => {
  const ops = Array.from({ length: 1000 }, (_, at) => ({ op: "add", text: `Card number ${at}`, x: at * 300, y: 0 }));
  const { text } = await openTestDesk({}).call("canvas_edit", { ops });
  const [, left] = /\nAnd (\d+) more cards; canvas_list gives their ids\.\nreceipt=/.exec(text) ?? [];
  expect(text.match(/\bid=/g).length + Number(left)).toBe(ops.length);
  expect(Buffer.byteLength(text)).toBeLessThan(LIMITS.resultBytes);
});
