import fs, { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const KEY = "sk-0123456789abcdefghijklmnop";
const FILES = {
  "a.md": `A typpo.\n\nThe key is ${KEY}\n`,
  "both.md": `We print [withheld] for ${KEY}\n`,
  "board.canvas": { nodes: [card("c", 0, 0, { text: `key ${KEY}` }), card("d", 200, 0), frame("f", 0, 200, 300, 300)] },
};

function openWithKey() {
  const desk = openTestDesk(FILES);
  desk.workspace.secrets.add(KEY);
  return desk;
}

const edit = (op) => ["canvas_edit", { board: "board.canvas", ops: [op] }];

test.each([
  ["a page written back", "file_write", { path: "a.md", content: "A typo.\n\nThe key is [withheld]\n" }],
  ["a page that also names the marker", "file_write", { path: "both.md", content: "The key is [withheld]\n" }],
  ["a copy", "file_write", { path: "copy.md", content: "The key is [withheld]\n" }],
  ["a patch", "file_patch", { path: "a.md", edits: [{ old: "typpo", new: "[withheld]" }] }],
  ["a card", ...edit({ op: "update", id: "c", text: "Key [withheld]" })],
  ["a frame's label", ...edit({ op: "update", id: "f", label: "[withheld]" })],
  ["an edge's label", ...edit({ op: "connect", from: "c", to: "d", label: "[withheld]" })],
  ["a new card's title", "canvas_add_text", { content: "text", title: "[withheld]" }],
])("A6: the marker for a secret cannot be written: %s", async (_, tool, args) => {
  const desk = openWithKey();
  const contents = () => readdirSync(desk.projectRoot).map(desk.read);
  const before = contents();
  const version = tool === "file_write" ? desk.workspace.documents.find(args.path)?.version : undefined;
  const { code, text } = await desk.call(tool, { ...args, ...(version && { version }) });
  expect([code, text]).toEqual(["INVALID", expect.stringMatching(/stands for a secret.*file_patch/s)]);
  expect(contents()).toEqual(before);
});

test("A6: the text around a secret, or around a marker that is really there, can be changed", async () => {
  const desk = openWithKey();
  await desk.call("file_patch", { path: "both.md", edits: [{ old: "print [withheld]", new: "show [withheld]" }] });
  expect(desk.read("both.md")).toBe(`We show [withheld] for ${KEY}\n`);
  expect((await desk.call(...edit({ op: "update", id: "c", color: "1" }))).code).toBeUndefined();
});

const full = () => {
  throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall: "rename" });
};

test.each([
  ["names no card", "NOT_FOUND", [{ op: "remove", id: "nothing" }], {}],
  ["names no file", "NOT_FOUND", [{ op: "add", file: "nothing.png" }], {}],
  ["is stale", "CONFLICT", [], { version: "000000000000" }],
  ["is in Plan mode", "READ_ONLY", [], {}, { plan: true }],
  ["cannot be saved", "SAVE_FAILED", [], {}, {}, { ...fs, renameSync: full }],
])(
  "A3: an edit of a board that %s leaves no attachment, folder or grant",
  async (_, expected, more, args, caller, fileCalls) => {
    const desk = openTestDesk({ "../outside.txt": "text" }, { fileCalls });
    const outside = join(desk.folder, "outside.txt");
    const ops = [
      { op: "add", url: "data:audio/mpeg;base64,AAAA" },
      { op: "add", file: outside },
    ];
    const board = "new/folder/b.canvas";
    const { code } = await desk.agent("other", caller)("canvas_edit", { board, ops: [...ops, ...more], ...args });
    expect(code).toBe(expected);
    expect([readdirSync(desk.projectRoot), desk.workspace.media.isGranted(outside)]).toEqual([[], false]);
    if (fileCalls) return;
    expect((await desk.call("canvas_edit", { board, ops })).code).toBeUndefined();
    expect(desk.workspace.media.isGranted(outside)).toBe(true);
    // An attachment that a card already shows is not this call's to remove.
    await desk.call("canvas_edit", { board, ops: [...ops, { op: "remove", id: "nothing" }] });
    expect(readdirSync(desk.projectRoot, { recursive: true }).filter((name) => name.endsWith(".mp3"))).toHaveLength(1);
  },
);
