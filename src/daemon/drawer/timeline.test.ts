import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Timeline } from "./timeline.ts";

function open() {
  const folder = mkdtempSync(join(tmpdir(), "onlythis-timeline-"));
  vi.useFakeTimers();
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const file = join(folder, "timeline.jsonl");
  const wire = { bytes: 0, text: "" };
  const reopen = () =>
    new Timeline(file, {
      entry() {},
      text(id, text, state) {
        wire.bytes += JSON.stringify({
          event: "drawer.text",
          data: { chat: crypto.randomUUID(), id, text, state },
        }).length;
        wire.text += text;
      },
      unsaved: (error) => expect.unreachable(String(error)),
    });
  return { file, wire, timeline: reopen(), reopen };
}

test.each([20, 60, 500])("at %i tokens a second, a 100 kB answer costs under 3 times its size", (rate) => {
  const { timeline, wire } = open();
  for (let token = 0; token < 25_000; token++) {
    timeline.stream("answer", "word");
    vi.advanceTimersByTime(1_000 / rate);
  }
  timeline.endStream("done");
  expect(wire.bytes).toBeLessThan(300_000);
});

test("a snapshot in mid-answer and the events after it make up the whole text", () => {
  const { timeline, wire } = open();
  for (const text of ["one ", "two "]) timeline.stream("answer", text);
  vi.advanceTimersByTime(100);
  timeline.stream("answer", "three ");
  const [seen] = timeline.snapshot();
  wire.text = "";
  timeline.stream("answer", "four");
  timeline.endStream("done");
  expect(seen?.kind === "answer" && seen.text + wire.text).toBe("one two three four");
});

test("after a crash nothing is still open, and a torn line costs no other entry", () => {
  const { file, timeline, reopen } = open();
  timeline.add({ kind: "message", text: "Hi", chips: [], state: "waiting" });
  timeline.add({ kind: "question", question: { type: "input", title: "Name?" }, state: "open" });
  timeline.stream("answer", "Hel");
  appendFileSync(file, '\n[3,{"kind":"noti');
  reopen().add({ kind: "notice", level: "info", text: "Later" });
  expect(reopen().snapshot()).toMatchObject([
    { state: "unsent" },
    { state: "cancelled" },
    { text: "Hel", state: "stopped" },
    { text: "Later" },
  ]);
});

test("a crash in mid-answer keeps all the text that was shown, and an answer that ended is kept once", () => {
  const { timeline, reopen } = open();
  for (const text of ["one ", "two ", "three"]) {
    timeline.stream("answer", text);
    vi.advanceTimersByTime(100);
  }
  expect(reopen().snapshot()).toEqual([{ kind: "answer", text: "one two three", state: "stopped" }]);
  timeline.stream("answer", " four");
  timeline.endStream("done");
  expect(reopen().snapshot()).toEqual([{ kind: "answer", text: "one two three four", state: "done" }]);
});

test("a chat that 0.1.0 wrote opens with its pointers to whole files, and goes on", () => {
  const { file, reopen } = open();
  const text = '{"kind":"page"}';
  const entries = (kind) => [
    { kind: "message", text, chips: [{ pointer: { kind, path: "plan.md" }, label: "page" }], state: "sent" },
    { kind: "tool", name: "knowledge_query", input: text, state: "done", citations: [{ kind, path: "plan.md" }] },
  ];
  for (const line of entries("page").entries()) appendFileSync(file, `\n${JSON.stringify(line)}`);
  const notice = { kind: "notice", level: "info", text: "Stopped" } as const;
  reopen().add(notice);
  expect(reopen().snapshot()).toEqual([...entries("whole"), notice]);
});
