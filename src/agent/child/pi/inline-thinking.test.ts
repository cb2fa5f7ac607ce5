import { expect, test } from "vitest";
import { InlineThinking } from "./inline-thinking.ts";

test.each([
  ["\n<think>a < b</think>Yes.", "a < b", "Yes."],
  ["<think>Never closed", "Never closed", ""],
  ["Write <think> and </think>.", "", "Write <think> and </think>."],
  ["<thi", "", "<thi"],
  ["<table>", "", "<table>"],
])("%j is parted in the same way wherever the stream cuts it", (reply, thinking, answer) => {
  for (let size = 1; size <= reply.length; size++) {
    const parts = { thinking: "", answer: "" };
    const inline = new InlineThinking((kind, text) => {
      parts[kind] += text;
    });
    for (let at = 0; at < reply.length; at += size) inline.write(reply.slice(at, at + size));
    inline.end();
    expect(parts).toEqual({ thinking, answer });
  }
});
