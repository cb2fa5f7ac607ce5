import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { planIn } from "./codex-plan.ts";

const line = (turn_id: string, type: string, text: string) =>
  `${JSON.stringify({ payload: { turn_id, item: { type, id: text, text } } })}\n`;

test("a turn's plan is its last, in a long record with cut lines, and never another turn's or a mention", async () => {
  const folder = mkdtempSync(join(tmpdir(), "onlythis-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "record.jsonl");
  const lines = [
    line("one", "Plan", "Long ".repeat(500_000)),
    line("two", "Plan", "First"),
    line("two", "Plan", "योजना"),
    line("three", "Message", "Plan"),
    line("three", "Plan", "Half written").slice(0, -9),
  ];
  writeFileSync(file, lines.join(""));
  expect((await planIn(file, "two"))?.text).toBe("योजना");
  expect(await planIn(file, "three")).toBeUndefined();
});
