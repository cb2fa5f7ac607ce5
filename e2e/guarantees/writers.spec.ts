import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "../harness/index.ts";

const append = (line, path = "log.md") => ["file_patch", { path, edits: [{ new: line, append: true }] }];
const wordsIn = (text) => text.match(/w\d+-\d+x/g) ?? [];

test("W5: two MCP clients append 100 lines each to one page", async ({ desk }) => {
  desk.write("log.md", "");
  const clients = await Promise.all([desk.mcp(), desk.mcp()]);
  await Promise.all(
    clients.flatMap((client, writer) =>
      Array.from({ length: 100 }, (_, line) => client.call(...append(`w${writer}-${line}x`))),
    ),
  );
  expect(desk.read("log.md").split("\n")).toHaveLength(201);
  expect(new Set(wordsIn(desk.read("log.md"))).size).toBe(200);
});

test("W1, W2, W6, R1: 200 kills under three writers lose nothing and repeat nothing", async ({ desk }) => {
  test.setTimeout(600_000);
  desk.write("log.md", "# Log\n");
  desk.write("log.ts", "// Log\n");
  const clients = await Promise.all([desk.mcp(), desk.mcp(), desk.mcp()]);
  // Only what the person points at lets an agent write a source file.
  await desk.request("queue.add", {
    pointers: [{ kind: "whole", path: "log.ts" }],
    note: "Add to this",
    callId: "note",
  });
  const remark = Number(/remark=(\d+)/.exec((await clients[0].call("canvas_pull")).text)[1]);
  const sorts = [(word) => ["canvas_add_text", { content: word }], append];
  const sortsOfFirst = [
    (word) => append(word, "log.ts"),
    (word) => ["remark_reply", { replies: [{ id: remark, text: word }] }],
  ];
  await clients[1].call("canvas_add_text", { content: "w9-0x" });
  const acknowledged = ["w9-0x"];
  const replied = [];
  let isOver = false;
  const writers = clients.map(async (client, writer) => {
    for (let count = 0; !isOver; count++) {
      const word = `w${writer}-${count}x`;
      const [tool, args] = (writer === 0 ? sortsOfFirst : sorts)[count % 2](word);
      const { isError } = await client.call(tool, args);
      if (!isError) (tool === "remark_reply" ? replied : acknowledged).push(word);
    }
  });
  const onDisk = () => {
    const { nodes } = JSON.parse(desk.read("board.canvas"));
    expect(desk.read("log.md")).toMatch(/^# Log\n(w\d+-\d+x\n)*$/);
    return [...nodes.map(({ text }) => text), ...wordsIn(desk.read("log.md") + desk.read("log.ts"))];
  };
  const expectEachOnce = (promised) => {
    const words = onDisk();
    const distinct = new Set(words);
    expect([words.length, promised.filter((word) => !distinct.has(word))]).toEqual([distinct.size, []]);
  };

  try {
    for (const pause of await fc.sample(fc.nat(15), { seed: 41, numRuns: 200 })) {
      // Each daemon gets to work before it dies, so that the kill falls among writes.
      const before = acknowledged.length;
      await expect.poll(() => acknowledged.length, { intervals: [2], timeout: 60_000 }).toBeGreaterThan(before + 1);
      await delay(pause);
      const [{ pid } = {}] = desk.daemons();
      if (pid) process.kill(pid, "SIGKILL");
      await expect.poll(() => desk.daemons().some((daemon) => daemon.pid === pid), { intervals: [2] }).toBe(false);
      expectEachOnce([...acknowledged]);
    }
  } finally {
    isOver = true;
    await Promise.all(writers);
  }

  expectEachOnce(acknowledged);
  expect(desk.read("log.ts")).toMatch(/^\/\/ Log\n(w0-\d+x\n)+$/);
  const replies = (await desk.request("queue.get", {})).pulled[0].replies.map(({ text }) => text);
  expect(replied.length).toBeGreaterThan(0);
  expect([replies.length, replied.filter((word) => !replies.includes(word))]).toEqual([new Set(replies).size, []]);
  const receipts = await desk.request("history.list", { kind: "change", limit: 1_000_000 });
  expect(receipts.filter(({ conversation }) => conversation.kind !== "mcp")).toEqual([]);
  expect(receipts).toHaveLength(onDisk().length);
  expect(readdirSync(desk.project).sort()).toEqual(["board.canvas", "log.md", "log.ts"]);
  const { undone } = await desk.request("history.undo", {
    target: { receipts: receipts.map(({ id }) => id) },
    callId: "all",
  });
  expect([undone, readdirSync(desk.project).sort()]).toEqual([true, ["log.md", "log.ts"]]);
  expect([desk.read("log.md"), desk.read("log.ts")]).toEqual(["# Log\n", "// Log\n"]);
});

test("history grows with the change: 1,000 moves on a 10,000-card board add under 2 MB", async ({ desk }) => {
  test.setTimeout(300_000);
  const nodes = Array.from({ length: 10_000 }, (_, index) => ({
    id: `c${index}`,
    type: "text",
    text: `Card ${index}`,
    x: (index % 100) * 300,
    y: Math.floor(index / 100) * 200,
    width: 250,
    height: 120,
  }));
  desk.write("board.canvas", JSON.stringify({ nodes, edges: [] }, null, "\t"));
  await desk.request("document.open", { path: "board.canvas" });
  const before = await desk.request("history.usage", {});
  for (let move = 0; move < 1000; move++) {
    const ops = [{ op: "move", ids: [`c${move * 7}`], dx: 10, dy: 10 }];
    await desk.request("board.edit", { path: "board.canvas", ops, callId: crypto.randomUUID() });
  }
  const after = await desk.request("history.usage", {});
  expect(after.receipts - before.receipts).toBe(1000);
  expect(after.bytes - before.bytes).toBeLessThan(2_000_000);
});
