import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTestDesk } from "./testing/desk.ts";

const section = (...heading) => `onlythis://project/a.md#heading=${heading.join("/")}`;

test.each([
  ["dollar signs", "a X b", { old: "X", new: "$$ $& $'" }, "a $$ $& $' b"],
  ["CRLF", "a\r\nb\r\nc\r\n", { old: "a\nb", new: "a\nB" }, "a\r\nB\r\nc\r\n"],
  ["new lines in CRLF", "a\r\nc\r\n", { old: "a", new: "a\nb" }, "a\r\nb\r\nc\r\n"],
  ["a BOM", "\uFEFFone two\n", { old: "one", new: "1" }, "\uFEFF1 two\n"],
  ["mixed endings", "a\r\nb\nc\r\nd", { old: "a\nb\nc\nd", new: "a\nB\nc\nd" }, "a\r\nB\nc\r\nd"],
  ["no final newline", "one two", { old: "two", new: "2" }, "one 2"],
  [
    "front matter",
    "---\ndue: 2027-02-01 # firm\n---\nx\n",
    { old: "x", new: "y" },
    "---\ndue: 2027-02-01 # firm\n---\ny\n",
  ],
  ["trailing spaces", "x\n", { old: "x", new: "one  \ntwo" }, "one  \ntwo\n"],
  ["an append", "one", { new: "two", append: true }, "one\ntwo"],
])("W3: a patch changes only what it names: %s", async (_, before, edit, after) => {
  const desk = openTestDesk({ "a.md": before });
  const { text } = await desk.call("file_patch", { path: "a.md", edits: [edit] });
  expect(desk.read("a.md")).toBe(after);
  expect(text).toMatch(/^a\.md: \+\d+ −\d+ lines.*\nreceipt=\d+ version=\w+ link=onlythis:\/\/project\/a\.md$/);
});

test.each([
  ["# A\n\n## B\nb\n\n## C\n", "B", { new: "more", append: true }, "# A\n\n## B\nb\nmore\n\n## C\n"],
  ["# A\n## B", "B", { new: "## B\nmore", append: true }, "# A\n## B\nmore"],
  ["## A\nx\n### a\ny\n\n## B\nz\n", "A", { new: "new\n" }, "## A\nnew\n\n## B\nz\n"],
  ["## A\n\n## B\nold\n", "B", { new: "## B\n\nnew\n" }, "## A\n\n## B\n\nnew\n"],
  ["## A\n```sh\n# comment\n```\n## B\n", "A", { new: "gone" }, "## A\ngone\n## B\n"],
  ["## A\nx\n## B\nx\n", "B", { old: "x", new: "y" }, "## A\nx\n## B\ny\n"],
])("P1: a section of %j is edited through its link", async (before, heading, edit, after) => {
  const desk = openTestDesk({ "a.md": before });
  await desk.call("file_patch", { path: section(heading), edits: [edit] });
  expect(desk.read("a.md")).toBe(after);
});

test("W4: a page with a stray byte is refused with its line, and left untouched", async () => {
  const bytes = Buffer.from([...Buffer.from("one\ncaf"), 0xe9, 10]);
  const desk = openTestDesk({ "a.md": bytes });
  const { text } = await desk.call("file_patch", { path: "a.md", edits: [{ old: "one", new: "1" }] });
  expect(text).toMatch(/^UNREADABLE: .*line 2/);
  expect(readFileSync(join(desk.projectRoot, "a.md"))).toEqual(bytes);
});

test("a near miss is shown and never applied, and one bad edit stops them all", async () => {
  const desk = openTestDesk({ "a.md": "first\nthe due\u00A0date\nx x\n" });
  const patch = (edit) => desk.call("file_patch", { path: "a.md", edits: [{ old: "first", new: "1" }, edit] });
  expect((await patch({ old: "due date", new: "" })).text).toMatch(/^NO_MATCH: .*line 2.*due\\u00A0date/);
  expect((await patch({ old: "x", new: "y" })).code).toBe("AMBIGUOUS");
  expect((await patch({ new: "all" })).code).toBe("INVALID");
  expect(desk.read("a.md")).toBe("first\nthe due\u00A0date\nx x\n");
});

test("W5: replacing a page needs its current version", async () => {
  const desk = openTestDesk();
  const { text } = await desk.call("file_write", { path: "new/a.md", content: "one\n" });
  const [, version] = /version=(\w+)/.exec(text);
  expect((await desk.call("file_write", { path: "new/a.md", content: "two\n" })).code).toBe("CONFLICT");
  desk.write("new/a.md", "one\r\nmore\r\n");
  expect((await desk.call("file_write", { path: "new/a.md", content: "two\n", version })).code).toBe("CONFLICT");
  const read = await desk.call("file_read", { path: "new/a.md" });
  await desk.call("file_write", { path: "new/a.md", content: "two\nmore\n", version: read.details.version });
  expect(desk.read("new/a.md")).toBe("two\r\nmore\r\n");
});

test("W5: a passage, section or card that changed since it was served is not replaced", async () => {
  const desk = openTestDesk({ "a.md": "# A\nmeet on Monday at noon\n# B\nrest\n" });
  const link = desk.link(desk.passage("a.md", "meet on Monday at noon"));
  const replace = (path) => desk.call("file_patch", { path, edits: [{ new: "cancelled" }] });
  await desk.call("link_read", { link: section("A") });
  desk.type("a.md", "Monday", "Friday");
  expect([(await replace(link)).code, (await replace(section("A"))).code]).toEqual(["CONFLICT", "CONFLICT"]);
  await desk.call("link_read", { link });
  desk.type("a.md", "rest", "elsewhere");
  await replace(link);
  expect(desk.read("a.md")).toBe("# A\ncancelled\n# B\nelsewhere\n");

  const update = (text) => desk.call("canvas_edit", { ops: [{ op: "update", id: "c", text }] });
  await desk.call("canvas_edit", { ops: [{ op: "add", id: "c", text: "draft" }] });
  desk.edit("board.canvas", { op: "move", ids: ["c"], dx: 5, dy: 5 });
  expect((await update("second draft")).isError).toBeUndefined();
  desk.edit("board.canvas", { op: "update", id: "c", text: "mine" });
  expect((await update("third draft")).code).toBe("CONFLICT");
  await desk.call("link_read", { link: "onlythis://project/board.canvas#c" });
  expect((await update("third draft")).isError).toBeUndefined();
});

test("W6: a retry is not a second write, even after a restart", async () => {
  const desk = openTestDesk({ "a.md": "" });
  const append = () => desk.call("file_patch", { path: "a.md", edits: [{ new: "line", append: true }] }, "same");
  const add = () => desk.call("canvas_add_text", { content: "once" }, "other");
  const [first, card] = [await append(), await add()];
  await desk.restart();
  expect((await append()).text.split("\n").at(-1)).toBe(first.text.split("\n").at(-1));
  expect((await add()).text).toContain(/id=\S+/.exec(card.text)[0]);
  expect([desk.read("a.md"), JSON.parse(desk.read("board.canvas")).nodes.length]).toEqual(["line\n", 1]);
});

test.runIf(process.platform !== "win32")("W3: the file's mode and a symlink to it survive an edit", async () => {
  const desk = openTestDesk({ "real.md": "one\n" });
  const [real, link] = ["real.md", "link.md"].map((name) => join(desk.projectRoot, name));
  chmodSync(real, 0o640);
  symlinkSync("real.md", link);
  await desk.call("file_patch", { path: "link.md", edits: [{ old: "one", new: "two" }] });
  expect([desk.read("real.md"), statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
    "two\n",
    0o640,
    true,
  ]);
});

test.each([
  ["English", "a line of words\n".repeat(5000)],
  ["Chinese", "发布计划已定😀".repeat(5000)],
])("P5: a long %s page comes whole through its cursors", async (_, content) => {
  const desk = openTestDesk({ "a.md": content });
  let joined = "";
  let cursor = "";
  do {
    const { text } = await desk.call("file_read", { path: "a.md", cursor });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(24_000);
    cursor = /cursor=(\S+)$/.exec(text)?.[1];
    joined += text.replace(/\n\[Cut here.*$/, "");
  } while (cursor);
  expect(joined.slice(joined.indexOf("\n") + 1)).toBe(content);
});

test("a page past the limit is refused", async () => {
  const desk = openTestDesk({ "big.md": "x".repeat(16 * 2 ** 20 + 1) });
  expect((await desk.call("file_read", { path: "big.md" })).code).toBe("TOO_LARGE");
  expect((await desk.call("file_write", { path: "b.md", content: "计".repeat(6 * 2 ** 20) })).code).toBe("TOO_LARGE");
});

test("a patch with too many edits is refused before any is tried", async () => {
  const desk = openTestDesk({ "a.md": "one\n" });
  const edits = Array.from({ length: 5001 }, () => ({ new: "more", append: true }));
  expect((await desk.call("file_patch", { path: "a.md", edits })).code).toBe("TOO_LARGE");
});

test("P9: a near heading is only a hint, and none under a fence", async () => {
  const desk = openTestDesk({ "a.md": "## C#\nsecret\n## D\nd\n" });
  const section = (name) => ({ kind: "section", path: "a.md", heading: [name] });
  const link = desk.link(section("C"));
  expect(await desk.call("link_read", { link })).toMatchObject({
    code: "POINTER_GONE",
    text: expect.stringContaining("“C#”"),
  });
  const fenced = await desk.agent("fenced", { fence: [section("D")] })("link_read", { link });
  expect(fenced.code).toBe("OUTSIDE_FENCE");
  expect(fenced.text).not.toContain("C#");
});
